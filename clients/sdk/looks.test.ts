import assert from "node:assert/strict";
import { test } from "node:test";
import { lookOf, PALETTE } from "./looks.ts";
import type { Character } from "./types.ts";

const character = (id: string, more: Partial<Character> = {}): Character => ({
  kind: "character",
  id,
  name: id,
  scores: {},
  ...more,
});

function colours(members: Character[], of = members): string[] {
  const all = new Map(members.map((one) => [one.id, one]));
  return of.map((one) => lookOf(one, "", all).colour);
}

test("twelve players get twelve colours, however many others the GM adds or hides", () => {
  for (let table = 0; table < 100; table++) {
    const named = (prefix: string, more: Partial<Character>) =>
      Array.from({ length: 12 }, (_, n) => character(`${prefix}${table * n * 977}.${n}`, more));
    const party = named("player", { owners: ["ann"] });
    const others = [...named("hidden", { visibility: "gm" }), ...named("extra", {})];
    assert.equal(new Set(colours(party)).size, 12);
    assert.deepEqual(colours([...others, ...party], party), colours(party));
  }
});

test("no default is close to a colour that someone has chosen, or shared with a seat", () => {
  const members = Array.from({ length: 10 }, (_, n) => character(`c${n}`));
  members.push(character("last", { look: { colour: "#d03040" } }));
  assert.ok(!colours(members).includes(PALETTE.Red));
  const seat = lookOf(undefined, "gm", new Map(members.map((one) => [one.id, one])));
  assert.ok(![...colours(members), PALETTE.Red].includes(seat.colour));
});

test("ink is black or white, whichever has the greater contrast", () => {
  // By WCAG, #757575 is the lightest grey on which white does better than black.
  const inks = {
    "#757575": "#ffffff",
    "#767676": "#000000",
    "#0000ff": "#ffffff",
    "#ff0000": "#000000",
  };
  for (const [colour, ink] of Object.entries(inks)) {
    assert.equal(lookOf(character("kay", { look: { colour } }), "").ink, ink);
  }
});
