import assert from "node:assert/strict";
import { test } from "node:test";
import { ownerOf } from "../sdk/looks.ts";
import { gradeOf } from "../ui/dice/grades.ts";
import { titleBeforeDice } from "./events.ts";

test("only the one d20 that counts is a critical or a fumble, and only if the game says so", () => {
  const high = { 20: "critical", 1: "fumble" } as const;
  const grade = (formula: string, faces: object[], naturals: object = high, more = {}) => {
    const dice = faces.map((die) => ({ sides: 20, face: 20, ...die }));
    const rolls = [{ formula, total: 0, dice }];
    return gradeOf({ seq: 1, id: "", at: 0, type: "roll", rolls, ...more }, { ...naturals });
  };
  assert.equal(grade("1d20+1d4", [{}, { sides: 4, face: 1, term: 1 }]), "critical");
  assert.equal(grade("2d20kl", [{ dropped: true }, { face: 1 }]), "fumble");
  assert.equal(grade("1d20", [{}], { 20: "fumble" }), "fumble");
  const ordinary = [
    grade("2d20kl", [{ dropped: true }, { face: 7 }]),
    grade("1d20r1", [{ face: 1, rerolled: true }, { face: 7 }]),
    grade("2d20", [{}, { face: 7 }]),
    grade("1d20cs<=12", [{ face: 1, success: true }]),
    grade("30-1d20", [{}]),
    grade("1d20", [{ face: 1 }], { 20: "fumble" }),
    grade("1d20+9", [{}], high, { type: "buy" }),
    grade("1d20", [{}], high, { call: 1 }),
  ];
  assert.deepEqual(ordinary.filter(Boolean), []);
});

test("a roll takes its seat's only character, and a title waits for the dice", () => {
  const owned = (id: string, seat: string) =>
    [id, { kind: "character", id, name: id, scores: {}, owners: [seat] as string[] }] as const;
  const party = new Map([owned("Kay", "ann"), owned("Ash", "bob"), owned("Rue", "bob")]);
  const event = { seq: 1, id: "", at: 0, type: "roll", seat: "ann", by: "Ann" };
  const others = [{}, { seat: "bob" }, { roller: "Goblin" }, { character: "Rue" }];
  const found = others.map((more) => ownerOf({ ...event, ...more }, party).character?.id);
  assert.deepEqual(found, ["Kay", undefined, undefined, "Rue"]);
  const bought = { ...event, success: true, title: "Kay buys a rope" };
  assert.equal(titleBeforeDice(bought, "Kay"), "Kay tries to buy a rope");
});
