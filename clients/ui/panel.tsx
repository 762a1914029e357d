import { type ComponentChildren, Fragment, render } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { RefusedError, type Table, type TableEvent, type TableState } from "../sdk/index.ts";
import { type Panel, PanelContext, type PanelOptions } from "./context.ts";
import { keptText, PAGE_FORM_STATE } from "./form-state.ts";
import { CommandDialog } from "./forms/command.tsx";
import { sizeOf, useChanges, useExpiring, useTheme, useWidth } from "./hooks.ts";
import { Icon } from "./icons.tsx";
import { Announcer } from "./log/announcer.tsx";
import { Card } from "./log/card.tsx";
import { useNewest } from "./log/history.ts";
import { RecordDialog } from "./log/record.tsx";
import { actionName, pendingActions } from "./pending-actions.ts";
import { PendingStrip } from "./pending-strip.tsx";
import { PortraitSource } from "./portrait.tsx";
import type { System } from "./schema.ts";
import { PARTY } from "./scores.ts";
import { Header, Shell, tabsFor } from "./shell.tsx";
import { useSystem } from "./use-system.ts";
import { plays } from "./waiting.ts";
import { Empty, Problem } from "./widgets.tsx";
import { isShown, messageOf } from "./words.ts";
import "./styles/index.css";

/** A request to open a record. Each one is a new object, so that the same record can reopen. */
type Wanted = { seq: number } | undefined;

interface SeatedProps {
  table: Table;
  state: TableState;
  system: System;
  wide: boolean;
  options: PanelOptions;
  record: Wanted;
  newest: TableEvent[];
}

function Notice({ onClose, children }: { onClose(): void; children: ComponentChildren }) {
  return (
    <div class="notice">
      {children}
      <button type="button" class="icon" aria-label="Dismiss this notice" onClick={onClose}>
        <Icon name="close" />
      </button>
    </div>
  );
}

/** Whether someone else gave something to the party, or to one of this seat's characters. */
function bringsGoods({ goods, seat }: TableEvent, state?: TableState | null) {
  if (!state || seat === state.seat.id) return false;
  const mine = (holder: string) => state.characters.get(holder)?.owners?.includes(state.seat.id);
  return goods?.some(
    ({ result, holder }) => result === "gained" && (mine(holder) || holder === PARTY.id),
  );
}

function Seated({ table, state, system, wide, options, record, newest }: SeatedProps) {
  const mine = [...state.characters.values()].filter((character) => plays(state, character));
  const [, setDrawn] = useState({});
  const redraw = () => setDrawn({});
  const formState = options.formState ?? PAGE_FORM_STATE;
  const [wantedTab, goTo] = keptText({ state, formState, redraw }, "screen", "tab");
  const [chosen, actAs] = keptText({ state, formState, redraw }, "acting as", "tab");
  const [revision, setRevision] = useState(0);
  const [dialog, setDialog] = useState({ key: 0, content: null as ComponentChildren });
  const [errorText, setErrorText] = useExpiring<string>(12_000);
  const [latest, setLatest] = useExpiring<TableEvent>(8000);
  const [running] = useState(() => new Set<string>());
  const tabs = tabsFor(state, system, wide);
  const tab = tabs.find((one) => one === wantedTab) ?? tabs[0] ?? "party";

  const panel: Panel = {
    table,
    state,
    system,
    revision,
    newest,
    pending: options.pending ?? pendingActions(table),
    formState,
    redraw,
    actAs,
    goTo,
    shareContent: options.shareContent,
    noDownloads: options.noDownloads,
    gm: state.seat.role === "gm",
    me: mine.find(({ id }) => id === chosen) ?? mine[0],
    show: (content) => setDialog(({ key }) => ({ key: key + 1, content })),
    ask: (form) => panel.show(<CommandDialog form={form} />),
    showError: (error) => setErrorText(messageOf(error)),
    async run(command) {
      // A double click is one answer.
      const key = JSON.stringify(command);
      if (running.has(key)) return undefined;
      running.add(key);
      const label = actionName(command, panel);
      const event = await table.send(command, { label }).catch((error) => {
        const waivable = error instanceof RefusedError && error.waivable;
        if (waivable) panel.ask({ type: command.type, fixed: command });
        else panel.showError(error);
        return undefined;
      });
      running.delete(key);
      return event;
    },
  };

  useLayoutEffect(() => {
    const outdate = () => setRevision((old) => old + 1);
    const stops = [
      table.on("snapshot", outdate),
      table.on("event", (event, { live }) => {
        if (event.type !== "roll") outdate();
        const rolled = event.rolls?.length || event.formula;
        const result = rolled || event.changes?.length || event.success != null;
        const refusal = event.type === "decline" && event.seat !== table.state?.seat.id;
        // Time brings things due, such as a loan's next payment.
        const time = event.patches?.some(({ kind }) => kind === "clock");
        // Some of a game's own commands only answer a question.
        const answer = event.seat === table.state?.seat.id && system.commands.get(event.type)?.own;
        const told = result || refusal || time || answer || bringsGoods(event, table.state);
        if (live && isShown(event) && told) setLatest(event);
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [table, system]);

  useLayoutEffect(() => {
    if (record) panel.show(<RecordDialog seq={record.seq} />);
  }, [record]);

  return (
    <PanelContext.Provider value={panel}>
      <Shell {...{ tab, wide, options }}>
        {latest && !wide && tab !== "log" && (
          <Notice onClose={() => setLatest(null)}>
            <Card key={latest.id} event={latest} />
          </Notice>
        )}
        {errorText && (
          <Notice onClose={() => setErrorText(null)}>
            <Problem>{errorText}</Problem>
          </Notice>
        )}
      </Shell>
      <Announcer />
      <Fragment key={dialog.key}>{dialog.content}</Fragment>
    </PanelContext.Provider>
  );
}

/** The whole panel, for a page that is itself drawn with Preact. */
export function TablePanel(props: { table: Table; options: PanelOptions; record?: Wanted }) {
  const { table, options, record } = props;
  useChanges(table);
  const root = useRef<HTMLDivElement>(null);
  const width = useWidth(root);
  const theme = useTheme(options.theme);
  const { state, status } = table;
  const { system = options.lastSystem, error } = useSystem(table);
  const newest = useNewest(table);
  const size = sizeOf(width);
  const wide = size === "wide";
  const closed = status.state === "closed";
  return (
    <div class="vb" data-theme={theme} data-size={size} ref={root}>
      {state && system && !closed ? (
        <PortraitSource.Provider value={table}>
          <Seated {...{ table, state, system, wide, options, record, newest }} />
        </PortraitSource.Provider>
      ) : (
        <div class="frame">
          <Header table={table}>{options.headerContent}</Header>
          {!closed && options.pending?.[0] && (
            <PendingStrip table={table} actions={options.pending} />
          )}
          <div class="screen">
            <Empty title={closed ? "This seat is closed" : "Finding your table…"}>
              <p>{error ? messageOf(error) : status.message}</p>
            </Empty>
          </div>
        </div>
      )}
    </div>
  );
}

export interface MountedPanel {
  /** Unmount the panel. The table stays connected. */
  (): void;
  /** Open the server's record of an event, now or as soon as the table has loaded. */
  openRecord(seq: number): void;
  /** Change some options, such as the theme. */
  update(options: PanelOptions): void;
}

/** Draw a table into `element`, which must have a height: the panel fills it and scrolls inside. */
export function mountPanel(element: Element, table: Table, options: PanelOptions = {}) {
  let props: { options: PanelOptions; record?: Wanted } = { options };
  function draw(changed: Partial<typeof props>) {
    props = { ...props, ...changed };
    render(<TablePanel table={table} {...props} />, element);
  }
  draw({});
  const mounted: MountedPanel = Object.assign(() => render(null, element), {
    openRecord: (seq: number) => draw({ record: { seq } }),
    update: (changed: PanelOptions) => draw({ options: { ...props.options, ...changed } }),
  });
  return mounted;
}
