import assert from "node:assert/strict";
import { test } from "node:test";
import { newField } from "../schema.ts";
import { merge } from "./merge.ts";
import { pasted } from "./paste.ts";
import { passes, read } from "./values.ts";

const cost = newField("cost", "number", { required: true, whole: true, min: -5, max: 9000 });
const name = newField("name", "text");

test("numbers are read as people type them", () => {
  const typed = { " 12 ": 12, "+3": 3, "−2": -2, "1,500": 1500 };
  for (const [text, number] of Object.entries(typed)) assert.equal(read(cost, text), number);
});

test("a number that could mean two things, or is out of bounds, is refused by name", () => {
  for (const text of ["1,5", "1.500", "2.000", "1 500", "12 gp", "1e3", "", "-6", "9,001"]) {
    assert.throws(() => read(cost, text), /Cost/, text);
  }
});

const terms = newField("terms", "struct", { fields: [name, cost] });
const owners = newField("owners", "list", { fields: [newField("owners", "ref")] });

test("an edit changes only what was typed, and keeps parts that its form does not show", () => {
  const opened = { name: "Rope", terms: { name: "Loan", cost: 4 }, owners: ["a", "b"] };
  const now = { name: "Cord", terms: { name: "Debt", cost: 4, paid: 1 }, owners: ["a", "b", "c"] };
  const draft = { ...opened, terms: { name: "Loan", cost: "5" }, owners: ["b", "d"] };
  assert.deepEqual(merge([name, terms, owners], opened, draft, now), {
    changes: { terms: { name: "Debt", cost: 5, paid: 1 }, owners: ["b", "c", "d"] },
    clashes: [],
  });
});

test("two edits clash only if they give one field different values", () => {
  const clashes = (typed: string) =>
    merge([cost], { cost: 4 }, { cost: typed }, { cost: 6 }).clashes;
  assert.deepEqual(["4", "6", "5"].map(clashes), [[], [], [{ field: cost, now: 6 }]]);
});

test("a hint's test reads a field's default where the value is left out", () => {
  const price = newField("price", "struct", { fields: [{ ...name, default: "Rope" }, cost] });
  assert.equal(passes({ field: "name", one_of: ["Rope"] }, price, {}), true);
  assert.equal(passes({ field: "name", one_of: ["Rope"] }, price, { name: "Cord" }), false);
  const costs = [undefined, -1, 0].map((n) =>
    passes({ field: "cost", at_least: 0 }, price, { cost: n }),
  );
  assert.deepEqual(costs, [false, false, true]);
});

const rows = ["a", "b", "c"].map((word) => ({ name: word, cost: 1 }));

test("a table pasted at the top replaces every row, and its header is dropped", () => {
  assert.deepEqual(pasted([name, cost], rows, "Name\tPrice\r\nx\t7\r\ny\t8\r\n", [0, 0]), [
    { name: "x", cost: "7" },
    { name: "y", cost: "8" },
  ]);
});

test("a column pasted further in changes only its own cells", () => {
  assert.deepEqual(pasted([name, cost], rows, "7\n8", [1, 1]), [
    { name: "a", cost: 1 },
    { name: "b", cost: "7" },
    { name: "c", cost: "8" },
  ]);
});

test("a book's random table gives one text for each face", () => {
  const tables = [
    "d4\tHook\n1\tA fire\n2\t2 thieves\n3\tA debt\n4\tA debt\n",
    "1\tA fire\r\n2\t2 thieves\r\n3–4\tA debt",
    "1d4 What happened\n1. A fire\n2. 2 thieves\n3-4 A debt",
    "d4\tHook\td4\tHook\n1\tA fire\t3\tA debt\n2\t2 thieves\t4\tA debt",
    "A fire\n2 thieves\nA debt\nA debt",
  ];
  for (const table of tables) {
    const texts = pasted([name], rows, table, [0, 0]).map((row) => row.name);
    assert.deepEqual(texts, ["A fire", "2 thieves", "A debt", "A debt"], table);
  }
});

test("part of a random table changes only the rows that it is pasted on", () => {
  const texts = pasted([name], rows, "2\tA fire\n3\tA debt", [1, 0]).map((row) => row.name);
  assert.deepEqual(texts, ["a", "A fire", "A debt"]);
});
