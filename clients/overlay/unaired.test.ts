import assert from "node:assert/strict";
import { test } from "node:test";
import type { Table, TableState } from "../sdk/index.ts";
import { unaired } from "./unaired.ts";

test("the opening scores are those from before the delay, without anyone who joined since", async () => {
  const member = (id: string, wealth: number) =>
    [id, { id, name: id, scores: { wealth } }] as const;
  const state = { seq: 9, characters: new Map([member("kay", 18), member("rook", 7)]) };
  const events = [
    { seq: 9, character: "rook", created: "rook" },
    { seq: 8, changes: [{ character: "kay", field: "wealth", before: 15, after: 18 }] },
  ];
  const table = { ask: async () => ({ events, ages: [1000, 2000], before: null }) };
  const { opening, steps } = await unaired(
    table as unknown as Table,
    state as unknown as TableState,
    600,
  );
  const wealth = (party: typeof opening) => [...party.values()].map((one) => one.scores.wealth);
  assert.deepEqual([opening, ...steps.map(({ party }) => party)].map(wealth), [
    [15],
    [18],
    [18, 7],
  ]);
});
