/** How the editor describes a form. One description both draws it and reads it. */
import type { Row } from "./rows.ts";

/** A `row` of settings, at `path` within `root`. */
export interface Place {
  root: Row;
  row: Row;
  path: string;
}

/** The settings that apply to a row as it now is. Others are kept in the draft, and not saved. */
export type Parts = (at: Place) => (Setting | false)[];

export interface Choice {
  value: string | boolean;
  label: string;
  help?: string;
}

export interface Setting {
  /**
   * A `template` is text with formulas in braces, `cards` a choice with each answer explained, and
   * `picks` any number of choices. A `list` folds each row, and a `grid` has one line for each.
   * A `group` is drawn in place, and a `section` in a box. What is `hidden` is saved as its default.
   */
  kind:
    | ("text" | "id" | "number" | "numbers" | "words" | "money" | "flag" | "formula" | "template")
    | ("choice" | "cards" | "picks" | "list" | "grid" | "group" | "section" | "hidden");
  /** Its path within the row. A section has none. */
  key: string;
  label: string;
  help?: string;
  required?: boolean;
  /** Folded away until it has a value. */
  rare?: boolean;
  /** What leaving it out means. */
  default?: unknown;
  /** What to call leaving it out, if not its default. */
  blank?: string;
  /** Bounds on a number, or on the length of a text or a list. */
  min?: number;
  max?: number;
  choices?: Choice[];
  /** It only decides which other settings apply, and is not saved. */
  unsaved?: boolean;
  /** What else changes in the row along with it. */
  brings?(value: unknown): Row;
  /** Typing this label gives a row with no id one that is none of these. */
  takenIds?: string[];

  parts?: Parts;
  /** What one row is called, after "Add": "an outcome". */
  noun?: string;
  /** A new row. */
  start?: Row;
  /** A new row goes before the last, which takes whatever is left. */
  lastStays?: boolean;
  /** What a folded row or section says of itself. A section without one never folds. */
  summary?(at: Place): string;
  /** Turns a pasted line into one cell for each column. */
  cellsOf?(line: string[]): string[];
}

export const setting = (
  kind: Setting["kind"],
  key: string,
  label: string,
  more: Partial<Setting> = {},
): Setting => ({ kind, key, label, ...more });

export const choices = (labels: Record<string, string>): Choice[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

export const settingsAt = (parts: Parts | undefined, at: Place): Setting[] =>
  parts?.(at).filter((part) => part !== false) ?? [];
