import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { Rolled } from "../sdk/index.ts";
import { rollData } from "./rolls.ts";

const done = { options: {}, evaluated: true };

test("a sum becomes terms, with each die in its own term", () => {
  const dice = [
    { sides: 20, face: 4, dropped: true },
    { sides: 20, face: 17 },
    { sides: "F" as const, face: -1, term: 1 },
  ];
  assert.deepEqual(rollData({ formula: "2d20kh1-1dF", total: 18, dice }), {
    ...done,
    class: "Roll",
    formula: "2d20kh1 - 1dF",
    total: 18,
    dice: [],
    terms: [
      {
        ...done,
        class: "Die",
        number: 2,
        faces: 20,
        modifiers: ["kh1"],
        results: [
          { result: 4, active: false, discarded: true },
          { result: 17, active: true },
        ],
      },
      { ...done, class: "OperatorTerm", operator: "-" },
      {
        ...done,
        class: "FateDie",
        number: 1,
        faces: 3,
        modifiers: [],
        results: [{ result: -1, active: true }],
      },
    ],
  });
});

test("modifiers are split where Foundry splits them", () => {
  const dice = [{ sides: 6, face: 2, value: 0 }];
  const [term] = rollData({ formula: "1d6rx2>=5max4xocs>=3", total: 0, dice })?.terms ?? [];
  assert.ok(term && "modifiers" in term);
  assert.deepEqual(term.modifiers, ["r", "x2>=5", "max4", "xo", "cs>=3"]);
});

test("a label reaches neither the formula nor the terms", () => {
  const dice = [{ sides: 4, face: 3 }];
  const data = rollData({ formula: "-1d4[9d9 + <b>@x]+2[)]", total: -1, dice });
  assert.equal(data?.formula, "0 - 1d4 + 2");
  assert.doesNotMatch(JSON.stringify(data), /9d9|<b>/);
});

test("dice inside brackets are kept as inner dice", () => {
  const data = rollData({ formula: "floor(1d6/2)", total: 2, dice: [{ sides: 6, face: 5 }] });
  assert.equal(data?.formula, "floor(1d6/2)");
  assert.deepEqual(data?.terms, [{ ...done, class: "NumericTerm", number: 2 }]);
  assert.equal(data?.dice.length, 1);
});

test("a void roll has no Foundry roll", () => {
  assert.equal(rollData({ formula: "6/(1d4-1)", total: null, dice: [] }), null);
});

const VECTORS: Rolled[] = JSON.parse(
  readFileSync(new URL("../../tests/dice/notation_vectors.json", import.meta.url), "utf8"),
);
const dataOf = (formula: string) => rollData(VECTORS.find((v) => v.formula === formula) as Rolled);

test("every die of every vector reaches Foundry once", () => {
  for (const roll of VECTORS.filter(({ total }) => total !== null)) {
    const { dice = [], terms = [], total } = rollData(roll) ?? {};
    const results = [...dice, ...terms].flatMap((term) => ("results" in term ? term.results : []));
    assert.deepEqual(
      [total, results.map(({ result }) => result).sort()],
      [roll.total, roll.dice.map(({ face }) => face).sort()],
    );
  }
});

for (const [formula, shown, terms, inner] of [
  ["(2+1)d8", "3d8", "Die", 0],
  ["(1d2)d(1d8)+1d4", "2d6 + 1d4", "Die OperatorTerm Die", 2],
  ["(1d4-3)d6", "(-2)d6", "Die", 1],
  ["3dcc1", "3dcc1", "Coin", 0],
  ["1d20%3", "1d20 % 3", "Die OperatorTerm NumericTerm", 0],
  ["{1d8x,1d6x}kh1+2", "{1d8x,1d6x}kh1+2", "NumericTerm", 2],
  ["max(1d6,1d8,3)", "max(1d6,1d8,3)", "NumericTerm", 2],
] as const) {
  test(`${formula} reaches Foundry as ${shown}`, () => {
    const data = dataOf(formula);
    const classes = data?.terms.map((term) => term.class).join(" ");
    assert.deepEqual([data?.formula, classes, data?.dice.length], [shown, terms, inner]);
  });
}

test("a margin goes where Foundry's die reads it", () => {
  assert.deepEqual(dataOf("3d6ms>10")?.terms[0]?.options, { marginSuccess: 10 });
  assert.deepEqual(dataOf("3d6ms<=10")?.terms[0]?.options, { marginFailure: 10 });
});
