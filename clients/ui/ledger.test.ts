import assert from "node:assert/strict";
import { test } from "node:test";
import type { LedgerLine, TableEvent } from "../sdk/index.ts";
import { ledgerCsv } from "./ledger.ts";

const TABLE = { undone: new Set<number>(), characters: new Map([["k", { name: "Kay" }]]) };
const change = { character: "k", name: "Kay", field: "wealth", before: 9, after: 8 };
const line = (name: string, result: LedgerLine["result"] = "bought"): LedgerLine => ({
  result,
  name,
  holder: "k",
  whose: "Kay",
  quantity: 1,
  price: "DC 13",
});

function columns(event: Partial<TableEvent>, ...headings: string[]) {
  const whole = { seq: 1, id: "e", type: "buy", at: 0, title: "Title", ...event };
  const text = ledgerCsv([whole], TABLE, { wealth: "Wealth" }).trim();
  const [header = [], ...rows] = text.split("\r\n").map((row) => row.split(","));
  return rows.map((row) => headings.map((heading) => row[header.indexOf(heading)]).join("|"));
}

test("one purchase is one row, and a cart has a row for each ware and its total", () => {
  const wanted = ["Whose", "Item", "Price", "Result", "After"];
  assert.deepEqual(columns({ goods: [line("Rifle")], changes: [change] }, ...wanted), [
    "Kay|Rifle|DC 13|Bought|8",
  ]);
  const goods = [line("Rifle"), line("Tank", "missed")];
  assert.deepEqual(columns({ goods, changes: [change] }, ...wanted), [
    "Kay|Rifle|DC 13|Bought|",
    "Kay|Tank|DC 13|Not bought|",
    "Kay||||8",
  ]);
});

test("an old event with no goods and no change still has its owner and notes", () => {
  const event = { character: "k", notes: [{ text: "Tank: No deal" }] };
  assert.deepEqual(columns(event, "Whose", "Notes"), ["Kay|Tank: No deal"]);
});

test("only what could run gets an apostrophe", () => {
  const goods = ["+1 sword", "=1+1", "+1+cmd(1)", "@x"].map((name) => line(name));
  assert.deepEqual(columns({ goods }, "Item"), ["\u00a0+1 sword", "'=1+1", "'+1+cmd(1)", "'@x"]);
  assert.deepEqual(columns({ outcome: "+2 in all" }, "Outcome"), ["Gained 2 in all"]);
});
