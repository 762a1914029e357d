/** What a schema cannot say about a game's forms. A system works with no hints at all. */
import type { Item, Pending, TableState } from "../../sdk/index.ts";
import { alternity } from "./alternity.ts";
import { potestas } from "./potestas.ts";
import { solarBlades } from "./solar-blades.ts";
import { stardrive } from "./stardrive.ts";
import { virginExpanse } from "./virgin-expanse.ts";

export interface Hints {
  /** Names for commands, for the values of a choice, and for "no FIELD" being chosen. */
  labels: Record<string, string>;
  /** Optional fields that are too useful to fold away. */
  upFront: string[];
  /** Those that matter only when buying at this price. */
  upFrontAt(price: Record<string, unknown>): string[];
  /** Fields of a sheet that only keep the books, and are not worth showing. */
  bookkeeping: string[];
  /** A score drops when a purchase fails, rather than when it succeeds. */
  lostOnFailure: boolean;
  /** What an award is counted in, if not the first score. */
  awardUnit?: string;
  /** The usual values of required fields. */
  start: Record<string, unknown>;
  /** Fields of a command on the Game screen that the table itself answers. */
  implied(type: string, state: TableState): Record<string, unknown>;
  /** For a command that rolls nothing: the words above its quote's notes, which are a warning. */
  warnings: Record<string, string>;
  /** What follows if the GM dismisses this choice, where that is more than nothing. */
  dismissal(choice: Pending, state: TableState): string | undefined;
  /** The form that an item's button opens, when it needs another than its usual one. */
  urgent(item: Item): { label: string; type: string; initial: Record<string, unknown> } | undefined;
  /** Whether a command makes sense under the table's house rules. */
  offered(type: string, state: TableState): boolean;
}

const COMMON: Hints = {
  labels: {
    add_character: "Add a character",
    advance_clock: "Pass time",
    allow_retries: "Allow failed purchases again",
    award: "Give an award",
    buy_list: "Buy one by one",
    configure: "House rules",
    convert: "Convert money",
    edit_character: "Name and players",
    edit_item: "Edit",
    edit_sheet: "Edit sheet",
    give_item: "Give an item",
    remove_character: "Remove",
    remove_item: "Remove",
    transfer_item: "Hand over",
    gm: "GM only",
    "no take": "No, roll the die",
    "no detail": "Ordinary goods",
    overlay: "Stream overlay",
  },
  upFront: ["take", "helpers", "helper", "owners"],
  upFrontAt: () => [],
  bookkeeping: [],
  lostOnFailure: false,
  start: {},
  implied: () => ({}),
  warnings: {},
  dismissal: () => undefined,
  urgent: () => undefined,
  offered: () => true,
};

const SYSTEMS: Record<string, Partial<Hints>> = {
  alternity,
  "d20-modern": stardrive,
  potestas,
  "solar-blades": solarBlades,
  stardrive,
  "virgin-expanse": virginExpanse,
};

export function hintsFor(system: string): Hints {
  const own = SYSTEMS[system] ?? {};
  return {
    ...COMMON,
    ...own,
    labels: { ...COMMON.labels, ...own.labels },
    upFront: [...COMMON.upFront, ...(own.upFront ?? [])],
  };
}
