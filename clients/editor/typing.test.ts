/** Ids, names, pasted tables and files. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { textOfFile } from "./file.ts";
import { COINS, TABLES } from "./format/fields.ts";
import { idFrom } from "./ids.ts";
import { inserted, inWords, namesAt } from "./names.ts";
import { pasted } from "./paste.ts";
import type { Row } from "./rows.ts";
import { type Setting, settingsAt } from "./setting.ts";

test("an id is made from any label, and is free", () => {
  const labels = ["Débts & Favours", "Crew's coin", "2nd wind", "d20", "Class", "富", "Luck"];
  assert.deepEqual(
    labels.map((label) => idFrom(label, ["luck", "luck_2"])),
    ["debts_favours", "crews_coin", "n2nd_wind", "nd20", "class_2", "entry", "luck_3"],
  );
  assert.equal(idFrom("9".repeat(99), [idFrom("9".repeat(99), [])]).length, 29);
});

const GAME = {
  sheet: [
    { id: "wealth", label: "Wealth", public: true },
    { id: "debt", label: "Debt" },
  ],
  price: [{ id: "rank", label: "Rank", kind: "choice", options: [{ id: "dear", label: "Dear" }] }],
  conditions: [{}],
  buy: {
    rolls: [{ id: "roll", label: "Haggling" }],
    outcomes: [{ choices: ["beg"] }],
  },
  actions: [{ id: "beg", on: "choice" }, { on: "party" }],
};
const offered = (path: string) =>
  namesAt(GAME, path).flatMap(({ names }) => names.map(({ text }) => text));

test("a formula is offered only the names that it can use", () => {
  assert.deepEqual(offered("conditions[0].when"), ["sheet.wealth"]);
  assert.deepEqual(offered("actions[1].gates[0].when"), ["clock.hour", "clock.period"]);
  assert.ok(!offered("buy.gates[0].when").includes("roll"));
  assert.ok(offered("buy.outcomes[0].when").includes("roll"));
  assert.ok(!offered("buy.outcomes[0].when").includes("success"));
  assert.ok(offered("buy.outcomes[0].effects[0].when").includes("success"));
  assert.ok(offered("actions[0].when").includes("earlier.roll"));
});

test("a formula reads back in words", () => {
  assert.equal(
    inWords('roll-1>=sheet.debt and price.rank != "dear"', GAME, "buy.outcomes[0].when"),
    "Haggling−1 is at least Debt and Rank is not Dear",
  );
});

test("a name goes in at the caret, apart from its neighbours", () => {
  assert.deepEqual(inserted("roll", [4, 4], ">="), { text: "roll >=", caret: 7 });
  assert.deepEqual(inserted("-", [1, 1], "max(, )"), { text: "-max(, )", caret: 5 });
  assert.deepEqual(inserted("max(9, 1)", [4, 5], "roll"), { text: "max(roll, 1)", caret: 8 });
});

function paste(grid: Setting, rows: Row[], text: string, at = [0, 0]) {
  const columns = settingsAt(grid.parts, { root: {}, row: {}, path: "" });
  return pasted(grid, columns, rows, text, at);
}

test("a book's table of ranges is pasted with its heading", () => {
  const grid = settingsAt(TABLES.parts, { root: {}, row: {}, path: "" })[3] as Setting;
  const rows = [
    { at_most: "0", value: "0" },
    { at_least: "1", at_most: "10", value: "1" },
    { at_least: "11", at_most: "11", value: "2" },
    { at_least: "12", value: "3" },
  ];
  const book = "Over by\tLoss\r\n0 or less\t0\r\n1–10\t1\r\n11\t2\r\n12+\t3\r\n";
  assert.deepEqual(paste(grid, [{}, {}, {}, {}, {}], book), rows);
  assert.deepEqual(paste(grid, [{}], book.replaceAll("\t", " ")), rows);
});

test("pasted rows get ids, and those that were there keep theirs", () => {
  const old = [{ label: "Mark", id: "m", value: 10, change: false }];
  assert.deepEqual(paste(COINS, old, "Mark\tm\t12\nHalf Penny\t\t1"), [
    { label: "Mark", id: "m", value: "12", change: false },
    { label: "Half Penny", id: "half_penny", value: "1" },
  ]);
  assert.deepEqual(paste(COINS, old, "20\n1", [0, 2]), [
    { ...old[0], value: "20" },
    { value: "1" },
  ]);
});

test("a file is read however Windows saved it", () => {
  const text = 'name = "Écus"';
  const utf16 = (from: string) => Buffer.from(from, "utf16le");
  const files = [text, `\uFEFF${text}`].flatMap((one) => [
    Buffer.from(one),
    utf16(one),
    utf16(one).swap16(),
  ]);
  assert.deepEqual(files.map(textOfFile), Array(6).fill(text));
  assert.throws(() => textOfFile(Buffer.from(text, "latin1")), /save it as UTF-8/);
});
