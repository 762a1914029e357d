import assert from "node:assert/strict";
import { test } from "node:test";
import { eventLines, percent } from "./words.ts";

test("only certainty reads as 0% or 100%", () => {
  assert.deepEqual([0, 0.001, 0.85, 0.999, 1].map(percent), ["0%", "<1%", "85%", ">99%", "100%"]);
});

test("a hidden event gives only its visible changes", () => {
  const hidden = { seq: 4, id: "x", type: "hidden", at: 0 };
  const changes = [{ character: "k", name: "Kay", field: "credit_points", before: 6, after: 4 }];
  assert.deepEqual(eventLines(hidden), []);
  assert.deepEqual(eventLines({ ...hidden, changes }), [
    "Behind the scenes",
    "Kay: Credit points 6 → 4",
  ]);
});

test("a purchase with no roll speaks of none", () => {
  const modifiers = [{ name: "Wealth", value: 12 }];
  const bought = { seq: 4, id: "x", type: "buy", at: 0, title: "Kay buys a rope", modifiers };
  const rolls = [{ formula: "10+12", total: 22, dice: [] }];
  assert.deepEqual(eventLines(bought), ["Kay buys a rope", "Check without dice: Wealth +12"]);
  assert.ok(eventLines({ ...bought, rolls }).includes("Roll modifiers: Wealth +12"));
});
