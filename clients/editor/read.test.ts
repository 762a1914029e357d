import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { GAME } from "./format/game.ts";
import { nearest, read } from "./read.ts";
import { isRow, type Row, rowOf, valueAt } from "./rows.ts";

const game = (more: Row) => read(GAME, { name: "Mine", ...more });
const WEALTH = { id: "wealth", label: "Wealth" };
const BUY = { outcomes: [{ label: "Bought", success: true }] };

test("what was typed becomes numbers, sums and formulas", () => {
  const { value, mistakes } = game({
    coins: [
      { id: "cr", label: "Crown", value: "240" },
      { id: "d", label: "Penny", value: 1 },
    ],
    sheet: [{ ...WEALTH, min: "−3", max: " 1,500 " }],
    price: [{ id: "cost", label: "Cost", kind: "money" }],
    buy: { ...BUY, gates: [{ when: "true", refuse: " No " }] },
    shop: [{ name: "Hat", price: { cost: "2 cr 6 d", removed: 4 } }],
  });
  assert.deepEqual(mistakes, []);
  assert.deepEqual(value.sheet, [{ ...WEALTH, min: -3, max: 1500 }]);
  assert.deepEqual(value.shop, [{ name: "Hat", price: { cost: 486 } }]);
  assert.deepEqual(valueAt(value, "buy.gates"), [{ when: true, refuse: "No" }]);
});

test("a sum's bounds are told in coins", () => {
  const coins = [
    { id: "cr", label: "Crown", value: 240 },
    { id: "d", label: "Penny", value: 1 },
  ];
  const sheet = [{ ...WEALTH, kind: "money", max: "2 cr", default: 481 }];
  assert.deepEqual(game({ coins, sheet }).mistakes, [
    { path: "sheet[0].default", message: "This can be at most 2 cr." },
  ]);
});

test("settings that no longer apply stay out of the game", () => {
  const sheet = [{ ...WEALTH, kind: "yes_no", max: "x", options: [{}] }];
  assert.deepEqual(game({ sheet, shops: false, buy: BUY, shop: [{}] }).value, {
    format: 1,
    name: "Mine",
    sheet: [{ ...WEALTH, kind: "yes_no" }],
  });
});

test("every mistake is found at once, at its field", () => {
  const { mistakes, trails } = game({ sheet: [{ ...WEALTH, max: "1.5" }, {}], award: "luck" });
  assert.deepEqual(mistakes, [
    { path: "sheet[0].max", message: "Type a whole number." },
    { path: "sheet[1].label", message: "Fill this in.", missing: true },
    { path: "award", message: "“luck” is not one of the choices. Choose another." },
  ]);
  assert.deepEqual(trails.get("sheet[0].max"), ["Characters", "Wealth", "Highest"]);
});

test("a server's mistake goes to the nearest setting that is on the screen", () => {
  const { trails } = game({ buy: BUY, shop: [{ name: "Hat" }] });
  assert.equal(nearest("shop[0].price[...]", trails), "shop[0]");
  assert.equal(nearest("buy.outcomes[0].label", trails), "buy.outcomes[0].label");
  assert.equal(nearest("format", trails), "");
});

test("the editor has a setting for every part of the format", () => {
  const schema = JSON.parse(readFileSync("../schemas/game.json", "utf8"));
  const fields = [WEALTH, { id: "rank", label: "Rank", kind: "choice", options: [{}] }];
  const steps = {
    ...{ inputs: fields, values: [{}], gates: [{}], modifiers: [{}], notes: [{}] },
    effects: [{ to: 1 }, { by: 1 }],
    outcomes: [{}, {}],
    rolls: ["count", "highest"].map((read) => ({
      read,
      dice: [{}, { faces: [1] }, { fate: true }],
      readings: [{ id: "skulls", read }],
    })),
  };
  const whole = {
    ...{ sheet: fields, price: fields, coins: [{}], conditions: [{}], shop: [{}], buy: steps },
    shift: { field: "wealth" },
    tables: [{ rows: [{}] }, { rows: [{ key: "a" }] }],
    actions: ["item", "choice", "everyone"].map((on) => ({ on, ...steps })),
    party: fields,
  };
  const { trails, value } = read(GAME, whole);
  const reached = (path: string) =>
    [...trails.keys()].some((one) => one.startsWith(path)) || valueAt(value, path) !== undefined;

  const unreached = new Set<string>();
  const found = new Set<string>();
  function walk(node: Row, path: string) {
    const inner = [node, node.items, ...((node.anyOf as Row[]) ?? [])].map(rowOf);
    const name = `${inner.find((one) => one.$ref)?.$ref}`.split("/").at(-1) ?? "";
    const { properties } = schema.$defs[name] ?? {};
    if (!isRow(properties)) return;
    for (const at of node.items ? [0, 1, 2].map((n) => `${path}[${n}].`) : [path && `${path}.`]) {
      for (const [key, property] of Object.entries(properties)) {
        (reached(at + key) ? found : unreached).add(`${name}.${key}`);
        if (reached(at + key)) walk(rowOf(property), at + key);
      }
    }
  }
  walk(schema, "");
  assert.ok(found.size > 120);
  assert.deepEqual(
    [...unreached].filter((setting) => !found.has(setting)),
    [],
  );
});
