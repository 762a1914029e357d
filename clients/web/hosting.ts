import type { ComponentChildren } from "preact";
import type { Host } from "../sdk/index.ts";
import type { Editing } from "./route.ts";

/** What the host page gives its sections and dialogs. */
export interface Hosting {
  host: Host;
  /** Take the seat that this token opens. */
  open(token: string): void;
  /** Open the editor on a game for a new table. */
  edit(editing: Editing): void;
  show(dialog: ComponentChildren): void;
  /** Say how something went, and read the tables again. */
  report(notice: string, problem?: string): void;
}

/** The part that a table's own page can give too. */
export type HostDialogs = Pick<Hosting, "host" | "show" | "report">;

export interface Report {
  notice: string;
  problem?: string;
}
