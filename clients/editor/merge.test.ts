import assert from "node:assert/strict";
import { test } from "node:test";
import { merged } from "./merge.ts";

const [wealth, luck, debt] = [{ id: "wealth", max: 9 }, { id: "luck" }, { id: "debt" }];
const base = { name: "Old", sheet: [wealth, luck] };

test("changes to different parts are all kept", () => {
  const mine = { name: "Old", sheet: [{ ...wealth, max: 12 }, luck, debt], party: [luck] };
  const theirs = { name: "New", sheet: [{ ...wealth, min: 1 }], party: [debt] };
  assert.deepEqual(merged(base, mine, theirs), {
    game: { name: "New", sheet: [{ id: "wealth", min: 1, max: 12 }, debt], party: [luck, debt] },
    clashes: [],
  });
});

test("where both changed the same thing, mine is kept and named", () => {
  const mine = { name: "Old", sheet: [luck, { ...wealth, max: 12 }] };
  const theirs = { name: "Old", sheet: [{ ...wealth, max: 20 }, luck] };
  assert.deepEqual(merged(base, mine, theirs), { game: mine, clashes: ["sheet[1].max"] });
});

test("a row that one removed and the other changed is a clash", () => {
  const removed = { name: "Old", sheet: [luck] };
  const changed = { name: "Old", sheet: [{ ...wealth, max: 20 }, luck] };
  assert.deepEqual(merged(base, removed, changed), { game: removed, clashes: ["sheet"] });
  assert.deepEqual(merged(base, changed, removed), { game: changed, clashes: ["sheet[0]"] });
});
