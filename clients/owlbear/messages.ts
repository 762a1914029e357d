// How the popover and the background page talk: over BroadcastChannels, which only this server's
// pages in this browser can hear. So no token crosses Owlbear, and no storage is needed.
import OBR from "@owlbear-rodeo/sdk";
import type {
  RefusedError,
  Table,
  TableEvent,
  TableListeners,
  TableState,
  Unanswered,
  Verdict,
} from "../sdk/index.ts";
import { ADDRESS, type Step, type View } from "./bridge.ts";

/** Heard by every tab that has this room open. Owlbear's `connection` tells one from another. */
export type Greeting =
  { type: "background_started" } | { type: "popover_opened"; connection: string; popover: string };

export type Call = { to: "bridge" | "table"; method: string; args: unknown[] };

export type ToBackground =
  /** With `aborted`, the last argument had a signal, which cannot be sent. */
  | (Call & { type: "call"; id: number; aborted?: boolean })
  | { type: "abort"; id: number }
  | { type: "cancel"; command: string }
  | { type: "form"; key: string; text: string }
  | { type: "gone" };

/** What has changed since the last update. The rest of the state keeps its identity. */
export interface TableUpdate extends Pick<Table, "address" | "unconfirmed"> {
  status?: Table["status"];
  state: Partial<TableState> | null;
  unanswered: Pick<Unanswered, "command" | "label" | "tried">[];
  /** For the events in the same message. Only the background page has followed the dice. */
  verdicts: [TableEvent, Verdict | null][];
}

export type Failure = Partial<RefusedError>;

export type ToPopover = { update?: TableUpdate } & (
  | { type: "welcome"; formState: Map<string, string> }
  /** With an `update` if it is about a new table. */
  | { type: "view"; view: Omit<View, "step">; step: { at: Step["at"]; why?: string } }
  | { type: "emit"; name: keyof TableListeners; args: unknown[] }
  | { type: "answer"; id: number; value?: unknown; failure?: Failure }
  | { type: "gone" }
);

function open<Sent, Heard>(name: string, hear: (message: Heard) => void) {
  const channel = new BroadcastChannel(`vttbridge ${ADDRESS} ${name}`);
  channel.onmessage = ({ data }) => hear(data);
  return { post: (message: Sent) => channel.postMessage(message), close: () => channel.close() };
}

export const roomChannel = (hear: (greeting: Greeting) => void) =>
  open<Greeting, Greeting>(`room ${OBR.room.id}`, hear);

/** Between one popover and its tab's background page. */
export const popoverChannel = <Sent, Heard>(popover: string, hear: (message: Heard) => void) =>
  open<Sent, Heard>(`popover ${popover}`, hear);

/** Owlbear may destroy either page at any time. */
export const onDestroyed = (act: () => void) =>
  addEventListener("pagehide", ({ persisted }) => persisted || act());
