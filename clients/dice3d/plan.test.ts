import assert from "node:assert/strict";
import { test } from "node:test";
import type { Die } from "../sdk/index.ts";
import { fitsTray, handfulsOf, timesOf } from "./plan.ts";

const roll = (...dice: Die[]) => ({ formula: "", total: 0, dice });
const many = (count: number, sides: Die["sides"]) => roll(...Array(count).fill({ sides, face: 1 }));
const d6 = (face: number, flags: Partial<Die> = {}): Die => ({ sides: 6, face, ...flags });

/** Each handful as its times and its dice, such as "0-1800: 6 exploded at 1800, 2". */
function planned(type: string, ...rolls: ReturnType<typeof roll>[]): string[] {
  const [first, rest] = timesOf({ type, rolls });
  return handfulsOf({ type, rolls }, 0, first, first + rest).map(({ from, to, pieces }) => {
    const dice = pieces.map(({ label, mark, markedAt }) =>
      mark === "plain" ? label : `${label} ${mark} at ${markedAt}`,
    );
    return `${from}-${to}: ${dice.join(", ")}`;
  });
}

test("odd sizes, large handfuls and rolls with no dice stay flat", () => {
  assert.ok(fitsTray([many(10, 20), many(4, "F"), many(2, "C")]) && fitsTray([many(8, 100)]));
  for (const rolls of [[many(1, 6), many(1, 7)], [many(17, 6)], [many(9, 100)], [roll()], []]) {
    assert.equal(fitsTray(rolls), false);
  }
});

test("an extra die follows the one that caused it, and dice are dropped once all are down", () => {
  const [exploded, dropped] = [{ exploded: true }, { dropped: true }];
  const dice = [d6(6, exploded), d6(2, dropped), d6(6, exploded), d6(3), d6(4, { term: 1 })];
  assert.deepEqual(planned("roll", roll(...dice)), [
    "0-1800: 6 exploded at 1800, 2 dropped at 4200, 4",
    "1800-3000: 6 exploded at 3000",
    "3000-4200: 3",
  ]);
  assert.deepEqual(planned("roll", roll(d6(1, { rerolled: true }), d6(5), d6(2))), [
    "0-1800: 1 rerolled at 1800, 5",
    "1800-3000: 2",
  ]);
});

test("a list is thrown at once, but a purchase's second roll waits for its first", () => {
  assert.deepEqual(planned("roll", roll(d6(4)), roll(d6(2))), ["0-1800: 4, 2"]);
  assert.deepEqual(planned("buy", roll(d6(4)), roll(d6(2))), ["0-1800: 4", "1800-3060: 2"]);
});

test("a grade goes to the natural that counts, or else to all of the check's dice that do", () => {
  const graded = (...dice: Die[]) =>
    handfulsOf({ type: "buy", grade: "fumble", rolls: [roll(...dice), roll(d6(3))] }, 0, 1, 2)
      .flatMap(({ pieces }) => pieces)
      .flatMap(({ label, grade }) => (grade ? [`${label} ${grade}`] : []));
  const d20s = [
    { sides: 20, face: 1, dropped: true },
    { sides: 20, face: 20 },
  ];
  assert.deepEqual(graded(...d20s, d6(4)), ["20 fumble"]);
  assert.deepEqual(graded(d6(1), d6(2), d6(6, { dropped: true })), ["1 fumble", "2 fumble"]);
});
