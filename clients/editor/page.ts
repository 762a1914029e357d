/** What the web page and the editor know of each other. Types only. */
import type { Host, Table } from "../sdk/index.ts";
import type { Row } from "./rows.ts";

/** Work in progress, as it was typed. */
export interface Draft {
  game: Row;
  /** The answers that the game was made from, and the sample buyer that they last gave. */
  answers?: Row;
  usualSample?: unknown;
  /** The game has changed since, so it no longer follows the answers. */
  byHand?: boolean;
  /** At a table: its game when this edit began. */
  base?: Row;
}

export interface Page {
  /** The unsaved work, which at first is an earlier visit's. */
  stored: Draft | undefined;
  /** With nothing, it is forgotten. */
  store(draft?: Draft): void;
  close(): void;
}

export interface NewGameSubject {
  host: Host;
  preset?: string;
  table?: Row;
  onCreated(token: string): void;
}

export type Subject = NewGameSubject | { table: Table };
