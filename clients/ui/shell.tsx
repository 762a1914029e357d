/** The header, the tabs, and the strips that report on the connection. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Table, TableState } from "../sdk/index.ts";
import { Cart } from "./cart/cart.tsx";
import { useCart } from "./cart/contents.ts";
import { type PanelOptions, type Tab, usePanel } from "./context.ts";
import { DiceBox, DiceDock } from "./dice/box.tsx";
import { useChoice } from "./form-state.ts";
import { Icon } from "./icons.tsx";
import { Log } from "./log/log.tsx";
import { PendingStrip } from "./pending-strip.tsx";
import type { System } from "./schema.ts";
import { hasScores } from "./scores.ts";
import { Away } from "./screens/away.tsx";
import { Chart } from "./screens/chart.tsx";
import { Connect } from "./screens/connect.tsx";
import { Game } from "./screens/game.tsx";
import { Inbox } from "./screens/inbox.tsx";
import { JoinRequests } from "./screens/join-link.tsx";
import { Party } from "./screens/party.tsx";
import { People } from "./screens/people.tsx";
import { Shops } from "./screens/shop.tsx";
import { Connection } from "./widgets.tsx";
import { clockText, dateText, humanize } from "./words.ts";

const TABS: Record<string, Tab[]> = {
  spectator: ["party", "shop", "log", "chart"],
  player: ["party", "shop", "log", "chart", "people"],
  gm: ["party", "shop", "log", "chart", "game", "people", "connect"],
};

/** At a table with dice only, the log comes first. */
export function tabsFor(state: TableState, system: System, wide: boolean): Tab[] {
  const [shops, scores] = [system.commands.has("buy"), hasScores(system)];
  const left: Partial<Record<Tab, boolean>> = { log: wide, shop: !shops, chart: !scores };
  const tabs = (TABS[state.seat.role] ?? []).filter((one) => !left[one]);
  return shops || scores ? tabs : tabs.sort((a, b) => Number(b === "log") - Number(a === "log"));
}

export function Header(props: { table: Table; about?: string; children?: ComponentChildren }) {
  const { table, about, children } = props;
  return (
    <header class="bar">
      <span class="mark">
        <Icon name="die" />
      </span>
      <div class="what">
        <h1>{table.state?.campaign.name ?? "vttbridge"}</h1>
        {about && <p class="help">{about}</p>}
      </div>
      <Connection status={table.status} />
      {children}
    </header>
  );
}

/** A GM who forgets a pause leaves the stream frozen, so it shows beyond Connect too. */
function Paused() {
  const { state, gm } = usePanel();
  if (!state.paused || state.seat.role === "player") return null;
  return (
    <p class="strip" role="status">
      The stream is paused. {gm ? "Resume it under Connect." : "This page will catch up by itself."}
    </p>
  );
}

const RESTORE_NOTICE_MS = 14 * 24 * 3600 * 1000;

/** It stays until it is read, since whoever was away would find their play gone unexplained. */
function RestoreNotice() {
  const { restore } = usePanel().state;
  const [seen, setSeen] = useChoice("restore seen");
  if (!restore || seen === `${restore.at}` || Date.now() - restore.at > RESTORE_NOTICE_MS) {
    return null;
  }
  return (
    <div class="strip line" role="status">
      <p class="what">
        The host has restored a backup. The table went back to how it was on{" "}
        {dateText(restore.backup_made)}.
      </p>
      <button type="button" class="small" onClick={() => setSeen(`${restore.at}`)}>
        Got it
      </button>
    </div>
  );
}

/** Seen only while it has the focus. */
const Skip = ({ onClick, children }: { onClick(): void; children: string }) => (
  <div class="skip">
    <button type="button" class="primary to" onClick={onClick}>
      {children}
    </button>
  </div>
);

interface ShellProps {
  tab: Tab;
  /** There is room for the log beside the current screen. */
  wide: boolean;
  options: PanelOptions;
  children: ComponentChildren;
}

export function Shell({ tab, wide, options, children }: ShellProps) {
  const { table, state, system, gm, pending, goTo } = usePanel();
  const rolls = state.seat.role !== "spectator";
  const main = useRef<HTMLElement>(null);
  const { wares } = useCart();
  const frame = useRef<HTMLDivElement>(null);
  const [docked, setDocked] = useState(tab === "log");
  const [skip, setSkip] = useState<{ to: string }>();
  const shown = useRef(tab);
  useLayoutEffect(() => {
    const screen = main.current;
    if (!screen || shown.current === tab) return;
    shown.current = tab;
    // Scrolling lays the screen out, which is better done once, after the dice have opened.
    setDocked(tab === "log");
    queueMicrotask(() => screen.scrollTo(0, 0));
    // A button such as Go shopping has left with its screen.
    const { activeElement, body } = screen.ownerDocument;
    if (activeElement === body) screen.focus();
  }, [tab]);
  useLayoutEffect(() => {
    if (skip) frame.current?.querySelector<HTMLElement>(skip.to)?.focus();
  }, [skip]);
  function skipToDice() {
    setDocked(true);
    setSkip({ to: ".dice-box input" });
  }
  const about = [state.seat.name, clockText(state.clock, system), wide && system.name];
  return (
    <div class="frame" ref={frame}>
      <Header table={table} about={about.filter(Boolean).join(" · ")}>
        {options.headerContent}
      </Header>
      <div class="columns">
        <div class="column">
          <nav aria-label="Screens">
            {tabsFor(state, system, wide).map((one) => (
              <button
                key={one}
                type="button"
                aria-current={one === tab ? "page" : undefined}
                onClick={() => goTo(one)}
              >
                <Icon name={one} />
                {humanize(one)}
              </button>
            ))}
          </nav>
          {rolls && <Skip onClick={skipToDice}>Skip to the dice</Skip>}
          {tab === "shop" && wares.length > 0 && (
            <Skip onClick={() => setSkip({ to: ".cart button" })}>Skip to the cart</Skip>
          )}
          {tab !== "connect" && <Paused />}
          <RestoreNotice />
          <PendingStrip table={table} actions={pending} />
          <JoinRequests />
          {state.seat.role === "player" && <Away />}
          <Inbox />
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
          <section class="screen" ref={main} tabIndex={0} aria-label={`${humanize(tab)} screen`}>
            {gm && options.gmContent}
            {tab === "party" && <Party />}
            <Shops active={tab === "shop"} />
            {tab === "log" && <Log />}
            {tab === "chart" && <Chart />}
            {tab === "game" && <Game onEditGame={options.onEditGame} />}
            {tab === "people" && <People />}
            {tab === "people" && options.deviceContent}
            {tab === "connect" && <Connect />}
          </section>
          {children}
          <Cart shown={tab === "shop"} />
          {rolls && (
            <Skip onClick={() => setSkip({ to: "nav [aria-current]" })}>Skip to the tabs</Skip>
          )}
          {rolls && !wide && <DiceDock open={docked} setOpen={setDocked} />}
        </div>
        {wide && (
          <aside class="screen" aria-label="Dice and log">
            {rolls && <DiceBox />}
            <Log />
          </aside>
        )}
      </div>
    </div>
  );
}
