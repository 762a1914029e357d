/** What a screen asks for when it opens a command's dialog. */
import type { ComponentChildren } from "preact";
import type { Link, Quote, TableEvent } from "../../sdk/index.ts";
import type { Field, Values } from "../schema.ts";

export interface Form {
  type: string;
  title?: string;
  /** Shown in place of the command's own description. */
  lead?: ComponentChildren;
  submit?: string;
  /** Sent without being asked for. */
  fixed?: Values;
  initial?: Values;
  /** What was typed into another form for the same thing. */
  carried?: Values;
  /** For a form that edits something, whose values are `initial` as it opens. */
  edits?: Edited;
  /** A link that puts these values in the form. */
  reset?: { label: string; values: Values };
  /** The price that was on screen when the form opened. */
  quoted?: unknown;
  /** Put no field under "More options". */
  unfolded?: boolean;
  noOdds?: boolean;
  /** Shown in place of the odds. */
  preview?(quote: Quote, command: Values): ComponentChildren;
  /** Shown below the fields, once they make a whole command. */
  after?(command: Values): ComponentChildren;
  /** As `preview`, but also shown while there are no odds. */
  body?(quote?: Quote): ComponentChildren;
  /** What must be done before the form can be sent. It takes the place of the button. */
  first?: { label: string; act(): void };
  danger?: boolean;
  /** Ask for other fields than the command's, and turn their values into the command's. */
  fields?(own: Field[]): Field[];
  build?(values: Values): Values;
  /** Other ways to do the same thing. */
  instead?: { label: string; form(): Form }[];
  onDone?(event: TableEvent): void;
  /** For a command that issues a link. */
  onLink?(link: Link, values: Values): void;
}

interface Edited {
  /** Its values at this moment, or nothing if it is gone. */
  now(): object | undefined | Promise<object | undefined>;
  /** The command's `expected`, where that is not the old values of the fields being changed. */
  expected?(now: Values): unknown;
}
