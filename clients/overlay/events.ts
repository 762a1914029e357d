// What an event means to the overlay.
import type { Character, Rolled, TableEvent } from "../sdk/index.ts";

export type Grade = NonNullable<TableEvent["grade"]>;
/** What the table's game makes of a natural 20 and a natural 1. */
export type Naturals = Partial<Record<number, Grade | null>>;

export const isPlain = ({ type }: TableEvent) => type === "roll" || type === "reveal";
export const isWare = ({ type }: TableEvent) => type === "show_ware";

/** The `seq` of the call for a roll that it is, or answers. */
export const callOf = ({ seq, call, called }: TableEvent) => call ?? (called ? seq : null);

export const ordered = ({ goods }: TableEvent) =>
  (goods ?? []).filter(({ result }) => result === "bought" || result === "missed");

export const mayHaveOdds = (event: TableEvent) =>
  isWare(event) || (ordered(event).length > 0 && !!event.rolls?.length);

/** The option that decides whether an event gets a card, or else whether it does. */
export function filterOf(event: TableEvent) {
  const { type, title, rolls, changes, epoch } = event;
  if (type === "hidden" || epoch) return false;
  if (isWare(event)) return true;
  if (isPlain(event) || callOf(event)) return "rolls";
  // A sale or an application that fails has no goods to know it by.
  if (ordered(event).length > 0 || /^(buy|sell)/.test(type)) return "purchases";
  if (rolls?.length || changes?.length) return "wealth";
  return title ? "other" : false;
}

/** The event's own character, or else the only one of a seat that acted under its own name. */
export function characterOf(
  { character, seat, by, roller = by }: TableEvent,
  party: ReadonlyMap<string, Character>,
): Character | undefined {
  if (character) return party.get(character);
  const played = [...party.values()].filter(({ owners }) => seat && owners?.includes(seat));
  return played.length === 1 && roller === by ? played[0] : undefined;
}

/** The face of the one d20 that a check rests on, unless it is counted, changed or subtracted. */
function naturalOf({ dice, formula, total }: Rolled): number | undefined {
  const [die, another] = dice.filter((one) => one.sides === 20 && !one.dropped && !one.rerolled);
  if (!die || another || die.term || total === null || /-[\s(]*\d*d20/.test(formula)) return;
  return die.success || die.failure || die.value != null ? undefined : die.face;
}

/** The rules grade their own checks, whose rolls have labels. A call may want low rolls. */
export function gradeOf(event: TableEvent, naturals: Naturals): Grade | undefined {
  const [roll, another] = event.rolls ?? [];
  if (!isPlain(event)) return event.grade ?? undefined;
  if (!roll || another || event.call || (event.reveals && roll.label)) return;
  return naturals[naturalOf(roll) ?? 0] ?? undefined;
}

/** "Kay buys a rifle" would tell how the dice will fall. */
export function titleBeforeDice({ title = "", success }: TableEvent, name = ""): string {
  const verb = ["buy", "sell"].find((word) => success && title.startsWith(`${name} ${word}s `));
  return verb ? `${name} tries to ${verb}${title.slice(`${name} ${verb}s`.length)}` : title;
}
