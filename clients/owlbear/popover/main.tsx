// The action popover. It only draws: Owlbear may destroy it at any time.
import { render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useTheme } from "../../ui/hooks.ts";
import { Empty } from "../../ui/widgets.tsx";
import { ADDRESS, type Bridge, type View } from "../bridge.ts";
import { followBackground } from "./background.ts";
import { JoinScreen, Page } from "./join-screen.tsx";
import { Seated } from "./seated.tsx";
import "./popover.css";

const TIMEOUT_MS = 10_000;

function Starting() {
  const [late, setLate] = useState(false);
  useLayoutEffect(() => {
    const timer = setTimeout(setLate, TIMEOUT_MS, true);
    return () => clearTimeout(timer);
  }, []);
  return (
    <Page theme={useTheme("auto")}>
      <Empty title="Starting…">
        {late && <p>The extension's background page has not started. Reload the room.</p>}
      </Empty>
    </Page>
  );
}

function Outside() {
  return (
    <Page theme={useTheme("auto")}>
      <Empty title="This page belongs inside Owlbear Rodeo">
        <p>In your Owlbear profile, add a custom extension with this address:</p>
        <code>{ADDRESS}/owlbear/manifest.json</code>
        {location.protocol === "http:" && (
          <p>
            Owlbear uses https, so browsers block this http address. Put the server behind https.
          </p>
        )}
      </Empty>
    </Page>
  );
}

function Connected({ bridge }: { bridge: Bridge }) {
  const [view, setView] = useState<View>();
  useLayoutEffect(() => bridge.watch(setView), [bridge]);
  useLayoutEffect(() => {
    if (!view) return;
    const { style, classList } = document.documentElement;
    classList.add("hosted");
    style.setProperty("--host-ground", view.theme.background.default);
    style.setProperty("--host-surface", view.theme.background.paper);
    style.setProperty("--host-ink", view.theme.text.primary);
    return () => classList.remove("hosted");
  }, [view?.theme]);
  if (!view) return null;
  const shared = { bridge, view, theme: view.theme.mode === "DARK" ? "dark" : "light" } as const;
  return view.step.at === "seated" ? (
    <Seated key={view.step.table} {...shared} table={view.step.table} />
  ) : (
    <JoinScreen {...shared} />
  );
}

function Popover() {
  const [bridge, setBridge] = useState<Bridge>();
  useLayoutEffect(() => followBackground(setBridge), []);
  return bridge ? <Connected key={bridge} bridge={bridge} /> : <Starting />;
}

// A sandbox without allow-forms swallows the submit event. Enter in a field also comes as a click.
document.addEventListener("click", (event) => {
  const button = (event.target as Element).closest("button");
  if (button?.type !== "submit" || !button.form) return;
  event.preventDefault();
  button.form.dispatchEvent(new SubmitEvent("submit", { cancelable: true, submitter: button }));
});

render(window.top === window ? <Outside /> : <Popover />, document.body);
