import assert from "node:assert/strict";
import { test } from "node:test";
import type { TableEvent } from "../sdk/index.ts";
import { parseOptions } from "./options.ts";
import { type Party, Scheduler } from "./scheduler.ts";

const party = (wealth: number): Party =>
  new Map([["k", { kind: "character", id: "k", name: "Kay", scores: { wealth } }]]);
const d20 = { formula: "1d20", total: 4, dice: [{ sides: 20, face: 4 }] };

function scheduling(fragment = "") {
  const scheduler = new Scheduler(parseOptions(fragment));
  scheduler.add(-1e6, party(0));
  let now = 0;
  return {
    scheduler,
    /** An event that makes Kay's Wealth the same as its `seq`. */
    hear(seq: number, more: Partial<TableEvent> = {}) {
      const event = { seq, id: "", type: "buy", at: 0, rolls: [d20], ...more };
      scheduler.add(now, party(seq), { event, verdict: null });
      scheduler.tick(now);
    },
    /** The cards and the score once time has run on to `until`. */
    at(until: number, step = 50) {
      while (now < until) {
        now = Math.min(now + step, until);
        scheduler.tick(now);
      }
      const cards = scheduler.cards.map(({ event, phase }) => `${event.seq} ${phase}`);
      return [...cards, scheduler.party?.get("k")?.scores.wealth];
    },
  };
}

test("the bar waits for every die, and the card leaves after its duration", () => {
  const { hear, at, scheduler } = scheduling("duration=5");
  hear(1, { rolls: [d20, d20] });
  hear(2, { type: "hidden", rolls: null });
  assert.deepEqual(at(1000), ["1 rolling", 0]);
  assert.deepEqual(at(1500), ["1 following", 0]);
  assert.deepEqual(at(2000), ["1 landed", 2]);
  assert.deepEqual(at(8000), [2]);
  assert.ok(!scheduler.busy);
});

test("the delay holds back cards and scores, and loses none of a long queue", () => {
  const { hear, at } = scheduling("delay=60&motion=0&cards=1");
  for (let seq = 1; seq <= 12; seq++) {
    hear(seq);
    at(seq * 4000);
  }
  assert.deepEqual(at(59_900), [0]);
  for (let seq = 1; seq <= 12; seq++)
    assert.deepEqual(at(56_100 + seq * 4000), [`${seq} landed`, seq]);
});

test("a filtered event moves the bar with no card", () => {
  const { hear, at } = scheduling("purchases=0");
  hear(1);
  hear(2, { type: "edit_shop", title: "A shop opens", rolls: null });
  assert.deepEqual(at(100), [2]);
});

test("a burst ends on its newest results within seconds", () => {
  const { hear, at } = scheduling();
  for (let seq = 1; seq <= 500; seq++) hear(seq);
  assert.deepEqual(at(10_000), ["500 landed", "499 landed", "498 landed", 500]);
});

test("a pause holds results however long it lasts, and clear drops them", () => {
  const { hear, at, scheduler } = scheduling();
  scheduler.pause();
  hear(1);
  assert.deepEqual(at(100_000), [0]);
  scheduler.resume(100_000);
  assert.deepEqual(at(100_100), ["1 rolling", 0]);
  hear(2);
  scheduler.clear();
  assert.deepEqual(at(100_200), [2]);
});

test("results that are undone within the delay get no cards and never move the bar", () => {
  const { hear, at, scheduler } = scheduling("delay=60&motion=0&other=1");
  const undo = (now: number, seq: number, undoes: number) => {
    const event = { seq, id: "", type: "undo", at: 0, title: "Undone", undoes };
    scheduler.add(now, party(undoes - 1), { event, verdict: null });
  };
  hear(1);
  at(1000);
  hear(2);
  at(2000);
  hear(3);
  undo(10_000, 4, 3);
  undo(20_000, 5, 2);
  for (const now of [61_500, 62_500]) assert.deepEqual(at(now), ["1 landed", 1]);
  for (const now of [70_500, 80_500]) assert.deepEqual(at(now), [1]);
});

test("an undo of what has aired is news, and one that only a snapshot tells of is in time", () => {
  const { hear, at, scheduler } = scheduling("delay=10&motion=0&cards=1");
  hear(1);
  at(20_000);
  hear(2, { type: "undo", undoes: 1 });
  hear(3);
  scheduler.snapshot(25_000, { seq: 4, characters: party(2), undone: new Set([1, 3]) });
  assert.deepEqual(at(34_000), ["2 landed", 2]);
});

test("a page that slept does not show what is no longer news", () => {
  const { hear, at } = scheduling("delay=1");
  hear(1);
  assert.deepEqual(at(60_000, 60_000), [1]);
});

test("a longer delay holds what is waiting, and a shorter one hurries nothing", () => {
  const { hear, at, scheduler } = scheduling("delay=5&motion=0&duration=60");
  hear(1);
  scheduler.options = { ...scheduler.options, delay: 20 };
  assert.deepEqual(at(19_950), [0]);
  assert.deepEqual(at(20_000), ["1 landed", 1]);
  hear(2);
  scheduler.options = { ...scheduler.options, delay: 0 };
  hear(3);
  assert.deepEqual(at(39_950), ["1 landed", 1]);
  assert.deepEqual(at(42_000), ["3 landed", "2 landed", "1 landed", 3]);
});

test("a delay that was set by mistake, and corrected, holds nothing up", () => {
  const { hear, at, scheduler } = scheduling("motion=0");
  scheduler.options = { ...scheduler.options, delay: 600 };
  hear(0, { type: "hidden" });
  scheduler.options = { ...scheduler.options, delay: 6 };
  hear(1);
  assert.deepEqual(at(6000), ["1 landed", 1]);
});

test("a roll taken off the stream leaves at once or never shows, and its score still moves", () => {
  const { hear, at, scheduler } = scheduling("delay=5&motion=0");
  hear(1);
  at(4000);
  hear(2);
  hear(3, { type: "reveal" });
  assert.deepEqual(at(6000), ["1 landed", 1]);
  scheduler.takeOff(new Set([1, 2]));
  assert.deepEqual(at(6050), [1]);
  assert.deepEqual(at(10_000), ["3 landed", 3]);
});

const settled = () => new Promise((resolve) => setImmediate(resolve));
const goods = [
  { result: "bought" as const, name: "Rope", holder: "k", whose: "Kay", quantity: 1, price: "" },
];

test("odds are asked for once a card is due, and a slow answer holds it only a moment", async () => {
  const { hear, at, scheduler } = scheduling("delay=10");
  const answers: (() => void)[] = [];
  const success = { exact: "1/2", value: 0.5 };
  scheduler.oddsOf = () =>
    new Promise((resolve) => answers.push(() => resolve({ type: "public_odds", success })));
  hear(1, { goods });
  assert.deepEqual([at(9900), answers.length], [[0], 0]);
  assert.deepEqual([at(10_300), answers.length], [[0], 1]);
  assert.deepEqual(at(10_700), ["1 rolling", 0]);
  answers[0]?.();
  await settled();
  assert.equal(scheduler.cards[0]?.odds?.success, success);
});

test("a ware outlasts other cards, but not its shop, and one that was hidden never shows", async () => {
  const { hear, at, scheduler } = scheduling("cards=1&motion=0&purchases=0");
  const ware = { name: "Rope", shop: "docks", price_text: "" };
  scheduler.oddsOf = async ({ seq }) => ({ type: "public_odds", ware: seq === 1 ? ware : null });
  for (const seq of [1, 2]) {
    hear(seq, { type: "show_ware", rolls: null });
    await settled();
    at(seq * 1000);
  }
  hear(3, { type: "roll" });
  assert.deepEqual(at(3000), ["3 landed", "1 landed", 3]);
  assert.deepEqual(at(19_000), ["1 landed", 3]);
  scheduler.keepShops(new Map());
  assert.deepEqual(at(19_050), [3]);
});

test("a call is one card, which loses no answer to a burst and comes back for a late one", () => {
  const { hear, at, scheduler } = scheduling("cards=1");
  const called = Array.from({ length: 12 }, (_, n) => ({ pending: `${n}`, name: `${n}` }));
  const answer = (seq: number) => hear(seq, { type: "roll", call: 1, called: called.slice(0, 1) });
  hear(1, { type: "call_roll", rolls: null, called });
  for (let seq = 2; seq <= 12; seq++) answer(seq);
  at(20_000);
  assert.deepEqual([scheduler.drawn.length, scheduler.partsOf(1).length], [1, 12]);
  assert.deepEqual(at(40_000), [12]);
  hear(13, { type: "undo", rolls: null, undoes: 12 });
  answer(14);
  const seqs = scheduler.partsOf(1).map(({ event }) => event.seq);
  assert.deepEqual([scheduler.drawn.length, seqs.slice(-2)], [1, [11, 14]]);
});
