import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { Die, Rolled } from "../types.ts";
import { Chain, fairDraw } from "./chain.ts";
import { addsUp } from "./total.ts";

const VECTORS = new URL("../../../tests/dice/fair_vectors.json", import.meta.url);

for (const { name, link, previous, nonce, sides, faces } of JSON.parse(
  readFileSync(VECTORS, "utf8"),
)) {
  test(`the server's vector: ${name}`, () => {
    assert.ok(new Chain(previous).has(1, link));
    assert.ok(!new Chain(previous).has(2, link));
    assert.ok(!new Chain(link).has(1, previous));
    assert.deepEqual(sides.map(fairDraw(link, nonce)), faces);
  });
}

const d6 = (face: number, marks = {}): Die => ({ sides: 6, face, ...marks });

const TOTALS: [string, Die[], number | null, boolean | null][] = [
  ["1d6+2[luck+9]", [d6(3)], 5, true],
  ["1d6+2", [d6(3)], 6, false],
  ["1d20", [d6(3)], 3, false],
  ["1d6", [d6(3), d6(4)], 3, false],
  ["2d6", [d6(3)], 3, false],
  ["2d6kh1", [d6(3, { dropped: true }), d6(4)], 4, true],
  ["2d6kh1", [d6(3), d6(4, { dropped: true })], 3, false],
  ["2d6kh1", [d6(3), d6(4, { dropped: true })], 4, false],
  ["1d6x", [d6(6)], 6, false],
  ["floor(1d6/49*49)", [d6(1)], 1, true],
  ["round(-1d6/2)", [d6(5)], -2, true],
  ["6/(1d6-1)", [d6(1)], null, true],
  ["6/(1d6-1)", [d6(2)], null, false],
  // Mistakes that the server refuses, and that old logs hold.
  ["1d6dl4", [d6(3, { dropped: true })], 0, true],
  ["2d6kh5", [d6(4), d6(2)], 6, true],
  ["1d6rx=4", [d6(1, { rerolled: true }), d6(4), d6(2)], 6, true],
  ["1d6r0<3", [d6(1)], 1, true],
  ["1d6min7", [d6(1, { value: 7 })], 7, true],
  ["sqrt(1d6)", [d6(4)], 2, null],
];

for (const [formula, dice, total, expected] of TOTALS) {
  test(`${formula} with ${JSON.stringify(dice)} as ${total} is ${expected}`, () => {
    assert.equal(addsUp({ formula, dice, total }), expected);
  });
}

const NOTATION = new URL("../../../tests/dice/notation_vectors.json", import.meta.url);

for (const roll of JSON.parse(readFileSync(NOTATION, "utf8")) as Rolled[]) {
  test(`${roll.formula} gives ${roll.total}, with these dice and marks alone`, () => {
    assert.equal(addsUp(roll), true);
    assert.equal(addsUp({ ...roll, total: (roll.total ?? 0) + 1 }), false);
    assert.equal(addsUp({ ...roll, dice: [...roll.dice, d6(1)] }), false);
    for (const mark of roll.total === null ? [] : (["success", "failure"] as const)) {
      const dice = roll.dice.map((die, at) => (at ? die : { ...die, [mark]: !die[mark] }));
      assert.equal(addsUp({ ...roll, dice }), false);
    }
  });
}
