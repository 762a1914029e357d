import assert from "node:assert/strict";
import { test } from "node:test";
import { withDie } from "./formula.ts";

test("a tapped die joins the dice, and never the comment", () => {
  const tapped = {
    "": "1d4",
    "1d4": "2d4",
    "1d20 +": "1d20 + 1d4",
    "1d20 + 2d4 ": "1d20 + 3d4",
    "1d20 - 1d4": "1d20 - 1d4 + 1d4",
    "1d20+5 # attack": "1d20+5 + 1d4 # attack",
    "1d4 # and 1d4": "2d4 # and 1d4",
    "# attack": "1d4 # attack",
    "1d20[#1] # attack": "1d20[#1] + 1d4 # attack",
    "3 # wounds": "3 + 1d4 # wounds",
    "4#": "4#1d4",
    "4#1d4": "4#2d4",
    "4#1d20+2": "4#1d20+2 + 1d4",
    "4# d20 # volley": "4#d20 + 1d4 # volley",
  };
  for (const [before, after] of Object.entries(tapped)) assert.equal(withDie(before, 4), after);
});

test("a tapped die goes before words that follow the roll", () => {
  assert.equal(withDie("1d20+5 sneak attack", 4), "1d20+5 + 1d4 sneak attack");
});
