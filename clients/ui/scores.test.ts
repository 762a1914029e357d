import assert from "node:assert/strict";
import { test } from "node:test";
import type { Quote, Spread, TableState } from "../sdk/index.ts";
import { costText, movesText } from "./scores.ts";

const coins = [
  { id: "gp", label: "Gold", value: 10, change: true },
  { id: "sp", label: "Silver", value: 1, change: true },
];
const scales = {
  credits: { label: "Credits" },
  purse: { label: "Purse", coins },
  die: { label: "Wealth", labels: { 0: "Broke", 4: "d4", 6: "d6" } },
};
const state = {
  characters: new Map([["k", { scores: { credits: 3, purse: 100, die: 6 } }]]),
  party: { scores: { credits: 0 } },
} as unknown as TableState;
const game = (lostOnFailure = false) => ({
  state,
  system: { scales, partyScales: { credits: { label: "Heat" } }, lostOnFailure },
});

function spread(field: string, moves: number[], character = "k") {
  const amounts = moves.map((amount) => ({ amount, chance: { value: 1 / moves.length } }));
  return { character, field, amounts } as Spread;
}
const quote = (value: number, ...changes: Spread[]) => ({ success: { value }, changes }) as Quote;

test("at even odds, a loss that comes with failure is still only a risk", () => {
  const even = quote(0.5, spread("credits", [-1, 0]));
  assert.equal(costText(game(true), even), "Risks 1 Credit");
  assert.equal(costText(game(), even), "Costs 1 Credit");
});

test("a cost is put in coins, in a choice's words, or as what the party gains", () => {
  assert.equal(costText(game(), quote(1, spread("purse", [-25]))), "Costs 2 gp 5 sp");
  assert.equal(costText(game(), quote(0.8, spread("die", [-2, 0]))), "Wealth may become d4");
  assert.equal(costText(game(), quote(0.5, spread("credits", [0, 2], "party"))), "Adds 2 Heat");
});

test("so are the ways that a score may move", () => {
  assert.equal(movesText(game(), spread("purse", [-25])), "10 gp → 7 gp 5 sp");
  assert.equal(movesText(game(), spread("purse", [-25, 10])), "−2 gp 5 sp (50%), +1 gp (50%)");
  assert.equal(movesText(game(), spread("die", [-6, 0])), "Broke (50%), no change (50%)");
});
