// What a browser sees until it has a seat.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Actions, Empty, Problem } from "../../ui/widgets.tsx";
import type { Bridge, View } from "../bridge.ts";
import { useAttempt } from "./attempt.tsx";

export interface ScreenProps {
  bridge: Bridge;
  view: View;
  theme: "light" | "dark";
}

export function Page({ theme, children }: { theme: string; children: ComponentChildren }) {
  return (
    <main class="vb" data-theme={theme} data-size="narrow">
      <div class="frame">
        <header class="bar">
          <h1>Wealth</h1>
        </header>
        <div class="screen">{children}</div>
      </div>
    </main>
  );
}

export function TableChanged({ bridge }: { bridge: Bridge }) {
  return (
    <section class="box" aria-label="Another table">
      <h3>This room now points to another table</h3>
      <p class="muted">Anyone in the room could have changed that. Check with your GM first.</p>
      <Actions
        of=""
        shown={[
          { label: "Ask to join it", act: bridge.askToJoin, primary: true },
          { label: "Stay", act: bridge.stay },
        ]}
      />
    </section>
  );
}

export const NoStorageNote = ({ view }: { view: View }) =>
  view.canStore ? null : (
    <p class="help">
      This browser lets extensions store nothing.{" "}
      {view.isRoomGm
        ? "You will need a new code, or your GM link, each time the room loads."
        : "After a reload, you need the GM in the room, or your link."}
    </p>
  );

function Entry({ bridge, view }: ScreenProps) {
  const [typed, setTyped] = useState("");
  const { busy, attempt, problem } = useAttempt();
  const submit = (event: Event) => {
    event.preventDefault();
    attempt(() => bridge.enter(typed));
  };
  return (
    <form class="box" onSubmit={submit}>
      <h2>{view.isRoomGm ? "Pair this browser" : "Already have a seat?"}</h2>
      <p class="muted">
        {view.isRoomGm
          ? "Open your table's web page as its GM. On the Connect tab, get a pairing code and paste it here."
          : "Paste your seat's link, or a pairing code from the People tab of your table's web page."}
      </p>
      <div class="row entry">
        <input
          type="text"
          aria-label="Pairing code or link"
          placeholder="Pairing code or link"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <button type="submit" class={view.isRoomGm ? "primary" : ""} disabled={busy}>
          Connect
        </button>
      </div>
      {problem}
      <NoStorageNote view={view} />
    </form>
  );
}

function JoinStatus({ bridge, view }: ScreenProps) {
  if (view.step.at === "asking") {
    return (
      <Empty title="Waiting for the GM">
        <p>You have asked to join. The table opens here when the GM lets you in.</p>
      </Empty>
    );
  }
  if (view.roomHasTable) {
    const label = view.isRoomGm ? "Ask to join as a player" : "Ask to join";
    return (
      <Empty title="This room has a table">
        <Actions of="" shown={[{ label, act: bridge.askToJoin, primary: !view.isRoomGm }]} />
      </Empty>
    );
  }
  return view.isRoomGm ? null : (
    <Empty title="No table yet">
      <p>The GM has not connected this room to a table.</p>
    </Empty>
  );
}

export function JoinScreen(props: ScreenProps) {
  const { bridge, view, theme } = props;
  const why = view.step.at !== "seated" && view.step.why;
  return (
    <Page theme={theme}>
      {why && <Problem>{why}</Problem>}
      {view.tableMismatch && <TableChanged bridge={bridge} />}
      {!view.isRoomGm && <JoinStatus {...props} />}
      <Entry {...props} />
      {view.isRoomGm && <JoinStatus {...props} />}
    </Page>
  );
}
