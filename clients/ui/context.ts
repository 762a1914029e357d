import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Character, Table, TableEvent, TableState } from "../sdk/index.ts";
import type { Form } from "./forms/form.ts";
import type { PendingAction } from "./pending-actions.ts";
import type { AnyCommand, System } from "./schema.ts";

export type Theme = "light" | "dark" | "auto";
/** Holds a seat's choices and half-typed text. See form-state.ts. */
export type FormState = Map<string, string>;
export type Tab = "party" | "shop" | "log" | "chart" | "game" | "people" | "connect";

export interface PanelOptions {
  /** "auto" follows the device. */
  theme?: Theme;
  /** Shown to GMs above the current screen, such as a tabletop's own buttons. */
  gmContent?: ComponentChildren;
  /** Shown at the end of the panel's header, also while it is connecting. */
  headerContent?: ComponentChildren;
  /** Shown beside a join link that works on this computer only: a way to share the server. */
  shareContent?: ComponentChildren;
  /** What waits for the server, where the page knows of more than this connection's commands. */
  pending?: PendingAction[];
  /** The table's system as it last was, to draw with until the server has described it. */
  lastSystem?: System;
  /** Shown below People, for the settings of this device. */
  deviceContent?: ComponentChildren;
  /** Where to keep the seat's choices, if the page that draws the panel may be destroyed. */
  formState?: FormState;
  /** The tabletop blocks downloads, so exports are copied instead. */
  noDownloads?: boolean;
  /** Opens the game's editor, on a page that has room for it. */
  onEditGame?(): void;
}

export interface Panel extends Pick<PanelOptions, "shareContent" | "noDownloads"> {
  table: Table;
  state: TableState;
  system: System;
  gm: boolean;
  /** The character that this seat is acting for. */
  me: Character | undefined;
  /** Changes with every event that could move a price or the odds. */
  revision: number;
  /** The last few events, newest first. */
  newest: TableEvent[];
  pending: PendingAction[];
  formState: FormState;
  redraw(): void;
  actAs(character: string): void;
  goTo(tab: Tab): void;
  /** Open a command's form. */
  ask(form: Form): void;
  /** Open a dialog, or close it with null. */
  show(dialog: ComponentChildren): void;
  /** Send a command that needs no form, and report its refusal. Gives its event if it was done. */
  run(command: AnyCommand): Promise<TableEvent | undefined>;
  showError(error: unknown): void;
}

export const PanelContext = createContext<Panel | null>(null);

export function usePanel(): Panel {
  const panel = useContext(PanelContext);
  if (!panel) throw new Error("This component belongs inside the panel.");
  return panel;
}
