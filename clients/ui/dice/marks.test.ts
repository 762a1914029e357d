import assert from "node:assert/strict";
import { test } from "node:test";
import type { Die } from "../../sdk/index.ts";
import { marksInWords } from "./marks.ts";

const words = (formula: string, ...dice: Die[]) =>
  marksInWords([{ formula, total: 0, dice }]).map(({ text }) => text);

test("only a d20 that counts is a natural", () => {
  const [high, low] = [20, 1].map((face) => ({ sides: 20, face })) as [Die, Die];
  assert.deepEqual(words("2d20kl1", { ...high, dropped: true }, low), ["Natural 1"]);
  assert.deepEqual(words("2d20+1d6", high, high, { sides: 6, face: 1 }), ["Natural 20 ×2"]);
});

test("a die misses only where hits are counted", () => {
  const nothing = { sides: 6, face: 3, value: 0 };
  const hit = { sides: 6, face: 6, value: 1, success: true };
  const failure = { sides: 6, face: 1, value: 1, failure: true };
  assert.deepEqual(words("3d6cs>=5", hit, nothing, nothing), ["1 hit", "2 misses"]);
  assert.deepEqual(words("2d6cf=1[odds]", failure, nothing), ["1 failure"]);
});
