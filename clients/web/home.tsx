/** The page with no seat: the host's tables, or a visitor's way back to theirs. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { connectHost, type Host } from "../sdk/index.ts";
import { sizeOf, useWidth } from "../ui/hooks.ts";
import { Icon } from "../ui/icons.tsx";
import { Actions, Connection, Empty, Problem } from "../ui/widgets.tsx";
import { Friends } from "./friends.tsx";
import { GameEditor } from "./game-editor.tsx";
import type { Report } from "./hosting.ts";
import { forgetSeat, knownSeats } from "./known-links.ts";
import { LeftUnsent } from "./left-unsent.tsx";
import type { Editing } from "./route.ts";
import { ADDRESS, loadSettings, saveSettings } from "./storage.ts";
import { Tables } from "./tables.tsx";

/** Tries a link's code, which may be spent, and then the token from an earlier visit. */
export function useHost(code: string | undefined) {
  const [spent, setSpent] = useState(false);
  const [current, setCurrent] = useState<{ host?: Host }>({});
  const token = (!spent && code) || loadSettings().host;
  useLayoutEffect(() => {
    if (!token) return setCurrent({});
    const host = connectHost({ address: ADDRESS, token });
    const stop = host.on("change", () => {
      // Only a code's trade is stored, so nothing here can undo a sign-out.
      if (token === code && host.welcome) saveSettings({ host: host.token });
      const over = host.welcome || (host.status.state === "closed" && loadSettings().host);
      if (token === code && over) setSpent(true);
      else setCurrent({ host });
    });
    setCurrent({ host });
    return () => {
      stop();
      host.close();
    };
  }, [token]);
  return current.host;
}

function KnownSeats({ hosting, open }: { hosting: boolean; open(token: string): void }) {
  const shown = knownSeats().filter(({ opens }) => !hosting || opens.role !== "gm");
  if (shown.length === 0) return null;
  return (
    <section class="box" aria-label="Your seats">
      <h2>Your seats</h2>
      <ul class="lines">
        {shown.map((link) => (
          <li key={link.id} class="line">
            <div class="what">
              <span class="strong">{link.opens.tableName}</span>
              <p class="help">As {link.opens.name}</p>
            </div>
            <Actions
              of={`${link.opens.name} at ${link.opens.tableName}`}
              shown={[{ label: "Rejoin", act: () => open(link.token), primary: true }]}
              folded={[{ label: "Forget on this device", act: () => forgetSeat(link) }]}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}

interface HomeProps {
  code?: string;
  theme: string;
  editing?: Editing;
  open(token: string): void;
  edit(editing: Editing): void;
  children: ComponentChildren;
}

export function Home({ code, theme, editing, open, edit, children }: HomeProps) {
  const host = useHost(code);
  const [dialog, show] = useState<ComponentChildren>(null);
  const [latest, setLatest] = useState<Report>({ notice: "" });
  const report = (notice: string, problem?: string) => setLatest({ notice, problem });
  const root = useRef<HTMLDivElement>(null);
  const size = sizeOf(useWidth(root));
  useLayoutEffect(() => show(null), [host]);
  const refused = host?.status.state === "closed";
  const hosting = host?.welcome && !refused && { host, open, edit, show, report };
  const page = (
    <div class="vb home" data-theme={theme} data-size={size} ref={root}>
      <div class="frame">
        <header class="bar">
          <span class="mark">
            <Icon name="die" />
          </span>
          <div class="what">
            <h1>vttbridge</h1>
            <p class="help">Wealth, dice and shops for your table</p>
          </div>
          {host && !refused && <Connection status={host.status} />}
          {children}
        </header>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
        <div class="screen" tabIndex={0}>
          {host?.status.message && <Problem>{host.status.message}</Problem>}
          <LeftUnsent />
          {hosting && <Tables {...{ hosting, latest }} />}
          <KnownSeats hosting={Boolean(hosting)} open={open} />
          {hosting && <Friends hosting={hosting} />}
          {(!host || refused) && (
            <Empty title="To join a table, open the link from your GM">
              <p>
                Is this your server? Double-click Start vttbridge again, or open the host link that
                it printed when it started.
              </p>
            </Empty>
          )}
          <a class="help licences" href="licences.txt" target="_blank" rel="noopener">
            Software licences
          </a>
        </div>
      </div>
      {hosting && dialog}
    </div>
  );
  const subject = hosting && editing && { host, ...editing, onCreated: open };
  return (
    <GameEditor theme={theme} subject={subject} draftName={editing?.preset ?? "own"}>
      {page}
    </GameEditor>
  );
}
