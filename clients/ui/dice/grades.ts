// Which rolls are critical hits and fumbles.

import { followSchema } from "../../sdk/follow-schema.ts";
import type { Rolled, Table, TableEvent } from "../../sdk/index.ts";

export type Grade = NonNullable<TableEvent["grade"]>;
/** What the table's game makes of a natural 20 and a natural 1. */
export type Naturals = Partial<Record<number, Grade | null>>;

export const isPlain = ({ type }: TableEvent) => type === "roll" || type === "reveal";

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

/** Returns a function that stops following. */
export const followNaturals = (table: Table, changed: (naturals: Naturals) => void) =>
  followSchema(table, ({ schema }) => {
    const about = schema["x-system"] as Partial<Record<`natural_${1 | 20}`, Grade | null>>;
    changed({ 1: about.natural_1, 20: about.natural_20 });
  });
