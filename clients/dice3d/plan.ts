// What is thrown, and when. It imports no three, so every page can afford it.
import type { Die, Rolled, TableEvent } from "../sdk/index.ts";
import type { Grade } from "../ui/dice/grades.ts";
import { markOf } from "../ui/dice/marks.ts";

/** How long a handful takes to come to rest. */
const THROW_MS = 1800;
/** How long a die takes that follows an exploding or rerolled one. */
const FOLLOW_MS = 1200;
/** A later roll, such as Wealth lost, takes this share of the usual time. */
const LATER_PACE = 0.7;
/** Any further extra dice are thrown with the last of these. */
const MAX_FOLLOWS = 3;
/** A d100 counts as two. */
const MAX_DICE = 16;

const KINDS = ["4", "6", "8", "10", "12", "20", "tens", "units", "F", "C"] as const;
export type Kind = (typeof KINDS)[number];
export type DieMark = ReturnType<typeof markOf> | "rerolled";

/** One solid die, and what must be written on top of it. */
export interface Piece {
  kind: Kind;
  label: string;
  mark: DieMark;
  /** Set on the dice that made a critical hit or a fumble. */
  grade?: Grade | undefined;
  /** When its mark shows. */
  markedAt: number;
}

/** Dice that leave the hand together at `from`, and are at rest by `to`. */
export interface Handful {
  pieces: Piece[];
  from: number;
  to: number;
}

function solidsOf({ sides, face }: Die): [string, string][] {
  if (sides === "F") return [["F", ["-", "", "+"][face + 1] ?? ""]];
  if (sides === "C") return [["C", face ? "H" : "T"]];
  if (sides !== 100) return [[String(sides), String(face)]];
  return [
    ["tens", `${Math.floor(face / 10) % 10}0`],
    ["units", String(face % 10)],
  ];
}

/** Whether these rolls can be thrown in 3D: some dice, not too many, and none of an odd size. */
export function fitsTray(rolls: readonly Rolled[]): boolean {
  const solids = rolls.flatMap((roll) => roll.dice.flatMap(solidsOf));
  const known = solids.every(([kind]) => KINDS.includes(kind as Kind));
  return known && solids.length > 0 && solids.length <= MAX_DICE;
}

/** Each die with the handful that it is in. A term's extra dice come last, in their causes' order. */
function turnsOf(roll: Rolled) {
  const turns = roll.dice.map((die) => ({ die, roll, turn: 0 }));
  for (const term of new Set(roll.dice.map((die) => die.term))) {
    const own = turns.filter(({ die }) => die.term === term);
    const causes = own.flatMap((one) =>
      [one.die.exploded, one.die.rerolled].filter(Boolean).map(() => one),
    );
    for (const [at, cause] of causes.entries()) {
      const extra = own[own.length - causes.length + at];
      if (extra) extra.turn = Math.min(cause.turn + 1, MAX_FOLLOWS);
    }
  }
  return turns;
}

const lastTurn = (rolls: readonly Rolled[]) =>
  Math.max(0, ...rolls.flatMap(turnsOf).map(({ turn }) => turn));

/** How long these rolls take, with the dice that follow explosions and rerolls. */
const throwMs = (rolls: readonly Rolled[]) =>
  rolls.some(({ dice }) => dice.length) ? THROW_MS + lastTurn(rolls) * FOLLOW_MS : 0;

type Thrown = Pick<TableEvent, "type" | "rolls" | "grade">;

/** A list of rolls is thrown at once. After a check, the rest wait, or they would give it away. */
function partsOf({ type, rolls: all }: Thrown): [Rolled[], Rolled[]] {
  const rolls = all ?? [];
  return type === "roll" || type === "reveal" ? [rolls, []] : [rolls.slice(0, 1), rolls.slice(1)];
}

/** How long an event's first dice take, and how long the rest take after them. */
export function timesOf(event: Thrown): [number, number] {
  const [first, rest] = partsOf(event);
  return [throwMs(first), throwMs(rest) * LATER_PACE];
}

function handfulsBetween(rolls: readonly Rolled[], from: number, to: number): Handful[] {
  const lands = (turn: number) =>
    turn < 0 ? from : from + ((to - from) * (THROW_MS + turn * FOLLOW_MS)) / throwMs(rolls);
  const handfuls: Handful[] = [];
  for (const { die, roll, turn } of rolls.flatMap(turnsOf)) {
    const mark = die.rerolled ? "rerolled" : markOf(die, roll);
    // What is dropped is known only once every die is down.
    const markedAt = mark === "dropped" ? to : lands(turn);
    handfuls[turn] ??= { pieces: [], from: lands(turn - 1), to: lands(turn) };
    for (const [kind, label] of solidsOf(die)) {
      handfuls[turn].pieces.push({ kind: kind as Kind, label, mark, markedAt });
    }
  }
  return handfuls.filter(Boolean);
}

/** An event's handfuls, sped up or slowed so that they land at these times. */
export function handfulsOf(event: Thrown, from: number, firstLands: number, allLand: number) {
  const [first, rest] = partsOf(event);
  const handfuls = handfulsBetween(first, from, firstLands);
  // A grade belongs to a natural 1 or 20 if there is one, and else to every die that counts.
  const counted = handfuls
    .flatMap(({ pieces }) => pieces)
    .filter(({ mark }) => mark !== "dropped" && mark !== "rerolled");
  const naturals = counted.filter(({ mark }) => mark.startsWith("natural"));
  for (const piece of naturals.length ? naturals : counted) piece.grade = event.grade ?? undefined;
  return [...handfuls, ...handfulsBetween(rest, firstLands, allLand)];
}
