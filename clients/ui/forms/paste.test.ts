import assert from "node:assert/strict";
import { test } from "node:test";
import { type Field, newField, type Values } from "../schema.ts";
import { faultIn } from "./fault.ts";
import { pastedInto } from "./paste.ts";
import { read, readChanged } from "./values.ts";

const number = (name: string, more: Partial<Field> = {}) =>
  newField(name, "number", { required: true, whole: true, min: -100, ...more });
const optional = { required: false, default: 0 };
const table = (...fields: Field[]) =>
  newField("table", "list", {
    sortedBy: fields[0]?.name,
    fields: [newField("table", "struct", { fields })],
  });

const cash = table(number("dc"), number("dollars", { unit: "$" }));
const bands = table(number("from"), newField("label", "text", { required: true, min: 1 }));
const losses = table(
  number("gap"),
  number("dice", { ...optional, purpose: "dice" }),
  number("points", optional),
);
const choices = ["Common", "Rare", "Very rare"].map((label) => ({
  label,
  value: label.toLowerCase(),
}));
const rarity = table(
  newField("name", "choice", { required: true, choices }),
  number("modifier"),
  number("bulk", optional),
);

function saved(list: Field, text: string, rows: Values[] = [], at: [number, number] = [0, 0]) {
  const result = pastedInto(list, rows, text, at);
  return (read(list, result?.rows) as Values[]).map(Object.values);
}

test("a table is read down the page, across it, in halves or with only spaces", () => {
  const texts = [
    "DC\tCash\n2\t$5\n3\t$12\n4\t$1,200\n5\t$2,000",
    "DC\t2\t3\t4\t5\nCash\t$5\t$12\t$1,200\t$2,000",
    "DC\tCash\tDC\tCash\n2\t$5\t4\t$1,200\n3\t$12\t5\t$2,000",
    "DC Cash DC Cash\r\n2 $5 4 $1,200\r\n3 $12 5 $2,000",
    "DC Cash 2 $5 3 $12 4 $1,200 5 $2,000",
  ];
  for (const text of texts)
    assert.equal(saved(cash, text).join(" "), "2,5 3,12 4,1200 5,2000", text);
});

test("a band starts at the low end of its range, whichever column comes first", () => {
  const texts = [
    "Bonus Called\n−9 or less Destitute\n–8 to –5 Hard up\n+1–10 Getting by\n11+ Rich",
    "Rich\t11 or higher\nGetting by\t+1 to +10\nHard up\t-8 to -5\nDestitute\t−9 or lower",
    "Destitute: -9 or less\nHard up: -8 to -5\nGetting by: 1-10\nRich: 11+",
    "-100+ Destitute\n-8+ Hard up\n1+ Getting by\n11+ Rich",
  ];
  for (const text of texts) {
    assert.equal(
      saved(bands, text).join(" "),
      "-100,Destitute -8,Hard up 1,Getting by 11,Rich",
      text,
    );
  }
});

test("a limit is the high end of its range, also in wrapped lines", () => {
  const steps = table(number("percent", { purpose: "upper_limit" }), number("steps"));
  const texts = [
    "0–25%\t-1\n26–50%\t+1 step",
    "Up to 25% of\nTable G2: -1\n50% or less of\nit: +1",
  ];
  for (const text of texts) assert.equal(saved(steps, text).join(" "), "25,-1 50,1", text);
});

test("a loss is split into dice and points, and a rule among the bands is left out by name", () => {
  const text =
    "Price Loss\n12 or higher 1 point\n1–8 over 1 point\n9-14 over 1d6 + 1\n15+ over 2d6 points";
  assert.equal(saved(losses, text).join(" "), "1,0,1 9,1,1 15,2,0");
  assert.deepEqual(pastedInto(losses, [], text, [0, 0])?.leftOut, ["12 or higher 1 point"]);
});

test("named rows keep what the book does not give, and their names may be cut short", () => {
  const rows = choices.map(({ value }) => ({ name: value, modifier: 0, bulk: 3 }));
  for (const text of [
    "V Rare\tCommon\tUnique\tLost\n−4\t+2\tSpecial\t-",
    "V. Rare -4\nCommon +2",
  ]) {
    assert.equal(saved(rarity, text, rows, [0, 1]).join(" "), "common,2,3 rare,0,3 very rare,-4,3");
  }
  assert.equal(saved(rarity, "7\n8", rows, [0, 1]).join(" "), "common,7,3 rare,8,3 very rare,0,3");
});

test("a figure that would be misread is refused", () => {
  for (const cell of ["20k", "2 million", "1.500", "1 500", "1d6"]) {
    assert.throws(() => saved(cash, `2\t5\n3\t${cell}`), /row 2: Dollars/, cell);
  }
  assert.throws(() => saved(losses, "1\t1 point\n9\t1d8 points"), /row 2: Dice/);
});

test("rows are sent in order, and a unit may be typed only where it belongs", () => {
  const rows = [
    { dc: "3", dollars: "$1,200" },
    { dc: null, dollars: null },
    { dc: 2, dollars: "5 $" },
  ];
  assert.deepEqual(read(cash, rows), [
    { dc: 2, dollars: 5 },
    { dc: 3, dollars: 1200 },
  ]);
  assert.throws(() => read(cash, [{ dc: "$3", dollars: 1 }]), /Dc: “\$3”/);
});

test("a mistake or a refusal is placed at its row, without its path", () => {
  const refusal = { code: "bad_message", message: "rules.table[1].dc: Too low." };
  assert.deepEqual(faultIn([cash], refusal), { path: ["table", "1", "dc"], sentence: "Too low." });
  assert.equal(faultIn([number("other")], refusal), undefined);
  assert.throws(
    () => readChanged([cash], { table: [{ dc: 2, dollars: "" }] }),
    (error) => `${faultIn([cash], error)?.path}` === "table,0,dollars",
  );
});
