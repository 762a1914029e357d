// What the background page offers the popover. messages.ts carries it from one to the other.
import type { Theme } from "@owlbear-rodeo/sdk";
import type { Table } from "../sdk/index.ts";

/** The server that served this page. Nothing in the room can point us at another. */
export const ADDRESS = new URL("..", location.href).href.replace(/\/$/, "");

export type Step = { at: "outside" | "asking"; why?: string } | { at: "seated"; table: Table };

/** An Owlbear player who asks to join, named by the room and never by their own message. */
export interface JoinRequest {
  player: string;
  name: string;
  color: string;
  /** Someone else in the room has this name too. */
  namesake: boolean;
}

export interface View {
  step: Step;
  theme: Theme;
  /** Owlbear's role. It picks a screen, and grants nothing at the table. */
  isRoomGm: boolean;
  roomHasTable: boolean;
  isGm: boolean;
  /** The room names a table other than this browser's, or the GM could not make it name one. */
  tableMismatch: boolean;
  joinRequests: readonly JoinRequest[];
  canStore: boolean;
  muted: boolean;
}

export interface Bridge {
  /** The panel's choices, such as who sees a roll, which must outlast the popover. */
  formState: Map<string, string>;
  watch(listener: (view: View) => void): () => void;
  /** With a pairing code or a seat's link. */
  enter(typed: string): Promise<void>;
  askToJoin(): void;
  stay(): void;
  leave(): void;
  claimRoom(): Promise<void>;
  admit(player: string, seat?: string): Promise<void>;
  turnAway(player: string): void;
  mute(muted: boolean): void;
}
