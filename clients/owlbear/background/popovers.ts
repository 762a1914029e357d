// Answers this tab's popover, and keeps its copy of the table up to date.
import OBR from "@owlbear-rodeo/sdk";
import type { Table, TableEvent, TableState } from "../../sdk/index.ts";
import type { Bridge } from "../bridge.ts";
import {
  type Call,
  onDestroyed,
  popoverChannel,
  roomChannel,
  type TableUpdate,
  type ToBackground,
  type ToPopover,
} from "../messages.ts";
import { warn } from "./room.ts";

/** An answer may be an event, or a page of them. */
const eventsIn = (value: unknown): TableEvent[] =>
  [value, Object(value).events].flat().filter((each) => each?.id && each.seq);

function changedIn(state: TableState, before: TableState | null): Partial<TableState> {
  const entries = Object.entries(state);
  return Object.fromEntries(
    before ? entries.filter(([key, value]) => value !== Reflect.get(before, key)) : entries,
  );
}

class Popover {
  private readonly channel;
  private readonly calls = new Map<number, AbortController>();
  private readonly stopWatching: () => void;
  private stopListening: (() => void)[] = [];
  private table: Table | null = null;
  private sent: Pick<Table, "state" | "status"> | null = null;
  private closed = false;

  constructor(
    readonly id: string,
    private readonly bridge: Bridge,
  ) {
    this.channel = popoverChannel<ToPopover, ToBackground>(id, (message) => this.hear(message));
    this.channel.post({ type: "welcome", formState: bridge.formState });
    this.stopWatching = bridge.watch(({ step, ...view }) => {
      const table = step.at === "seated" ? step.table : null;
      const update = table === this.table ? undefined : this.follow(table);
      const why = step.at === "seated" ? undefined : step.why;
      this.channel.post({ type: "view", view, step: { at: step.at, why }, update });
    });
  }

  /** Commands that it sent still go out. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.stopWatching();
    this.follow(null);
    this.channel.post({ type: "gone" });
    this.channel.close();
  }

  private follow(table: Table | null): TableUpdate | undefined {
    for (const stop of this.stopListening) stop();
    this.table = table;
    this.sent = null;
    this.stopListening = (["change", "event", "snapshot", "cue"] as const).flatMap(
      (name) =>
        table?.on(name, (...args: unknown[]) => {
          if (table !== this.table) return;
          this.channel.post({ type: "emit", name, args, update: this.update(args[0]) });
        }) ?? [],
    );
    return this.update();
  }

  private update(sentWith?: unknown): TableUpdate | undefined {
    const { table, sent } = this;
    if (!table) return undefined;
    const { address, state, status, unconfirmed } = table;
    this.sent = { state, status };
    return {
      address,
      unconfirmed,
      status: status === sent?.status ? undefined : status,
      state: state && changedIn(state, sent?.state ?? null),
      unanswered: table.unanswered.map(({ command, label, tried }) => ({ command, label, tried })),
      verdicts: eventsIn(sentWith).map((event) => [event, table.verdict(event)]),
    };
  }

  private hear(message: ToBackground): void {
    switch (message.type) {
      case "call":
        this.answer(message.id, message, message.aborted);
        break;
      case "abort":
        this.calls.get(message.id)?.abort();
        break;
      case "cancel":
        this.table?.unanswered.find(({ command }) => command.id === message.command)?.cancel();
        break;
      case "form":
        this.bridge.formState.set(message.key, message.text);
        break;
      case "gone":
        this.close();
        break;
    }
  }

  private async answer(id: number, { to, method, args }: Call, aborted?: boolean): Promise<void> {
    const controller = new AbortController();
    this.calls.set(id, controller);
    if (aborted) controller.abort();
    if (aborted !== undefined) Object.assign(Object(args.at(-1)), { signal: controller.signal });
    let outcome: { value?: unknown; failure?: object };
    try {
      const target = to === "bridge" ? this.bridge : this.table;
      if (!target) throw new Error("This browser has left the table.");
      outcome = { value: await Reflect.get(target, method).apply(target, args) };
    } catch (error) {
      const { message = `${error}`, code, waivable, quote, suggestions } = Object(error);
      outcome = { failure: { message, code, waivable, quote, suggestions } };
    }
    this.calls.delete(id);
    if (this.closed) return;
    this.channel.post({ type: "answer", id, ...outcome, update: this.update(outcome.value) });
  }
}

export function servePopovers(bridge: Bridge): void {
  let popover: Popover | undefined;
  const room = roomChannel(async (greeting) => {
    if (greeting.type !== "popover_opened") return;
    // Asked each time, since it may change when Owlbear reconnects.
    const ours = greeting.connection === (await OBR.player.getConnectionId().catch(warn));
    if (!ours || greeting.popover === popover?.id) return;
    popover?.close();
    popover = new Popover(greeting.popover, bridge);
  });
  room.post({ type: "background_started" });
  onDestroyed(() => popover?.close());
}
