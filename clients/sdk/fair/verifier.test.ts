// A server that cheats with real links, which no change to an honest server's frames could do.
import assert from "node:assert/strict";
import { createHash, createHmac } from "node:crypto";
import { test } from "node:test";
import { applied, fromSnapshot } from "../state.ts";
import type { Pending, TableEvent, Verdict, Welcome } from "../types.ts";
import { Verifier } from "./verifier.ts";

function link(chain: string, n: number): string {
  let hash = createHash("sha256").update(chain).digest();
  for (let at = 1024; at > n; at--) hash = createHash("sha256").update(hash).digest();
  return hash.toString("hex");
}

const anchors = (...chains: string[]) => chains.map((chain) => ({ chain, anchor: link(chain, 0) }));
let events = 0;
const event = (fields: Partial<TableEvent>): TableEvent => ({
  seq: ++events,
  id: `e${events}`,
  type: "roll",
  at: 0,
  ...fields,
});

/** A d8, since eight divides 2^32 and no word is rejected. */
function roll(chain: string, n: number, more: Partial<TableEvent> = {}): TableEvent {
  const { command = "theirs", asked } = more;
  const key = Buffer.from(link(chain, n), "hex");
  const face =
    (createHmac("sha256", key)
      .update(`${asked ?? command}:0`)
      .digest()
      .readUInt32BE() %
      8) +
    1;
  const rolls = [{ formula: "1d8", total: face, dice: [{ sides: 8, face }] }];
  return event({ command, rolls, fair: { chain, n, link: link(chain, n) }, ...more });
}

function watching(used = 0, role = "player") {
  const verifier = new Verifier();
  let state = fromSnapshot({ seat: { id: "me", role } } as Welcome, [], new Set());
  const snapshot = (at: number) =>
    verifier.snapshot({ anchors: anchors("a", "b"), used: at, last: link("a", at) });
  snapshot(used);
  return {
    verifier,
    snapshot,
    send: (type: string, more = {}) => verifier.sending({ type, id: "mine", ...more }, state),
    hear(heard: TableEvent) {
      verifier.follow(heard, state);
      state = applied(state, heard);
      return verifier.verdict(heard);
    },
  };
}

function expect(verdict: Verdict | null, pattern: RegExp) {
  assert.match(`${verdict?.state}: ${verdict?.reason}`, pattern);
}

test("a skipped link fails once, and is remembered for that event in history", () => {
  const { hear, verifier } = watching(4);
  const skipping = roll("a", 6);
  expect(hear(skipping), /^failed.*skipped/);
  expect(hear(roll("a", 7)), /^verified/);
  expect(verifier.verdict(structuredClone(skipping)), /^failed.*skipped/);
});

test("a link spent on a hidden event counts as skipped", () => {
  const { hear } = watching();
  assert.equal(hear(roll("a", 1, { type: "hidden", rolls: null })), null);
  expect(hear(roll("a", 2)), /^failed.*skipped/);
});

test("a link cannot serve twice, even after a snapshot that winds the chain back", () => {
  const { hear, snapshot } = watching();
  expect(hear(roll("a", 1)), /^verified/);
  expect(hear(roll("a", 1)), /^failed.*reuses/);
  expect(hear(roll("a", 2)), /^verified/);
  snapshot(1);
  expect(hear(roll("a", 2)), /^failed.*reuses/);
});

test("the spare chain takes over only when the first is spent", () => {
  expect(watching(1023).hear(roll("b", 1)), /^failed.*skipped/);
  const { hear } = watching(1023);
  expect(hear(roll("a", 1024)), /^verified/);
  expect(hear(roll("b", 1, { anchors: anchors("c") })), /^verified/);
  expect(hear(roll("b", 2)), /^verified/);
});

test("a chain must be announced by an earlier event, and not retired", () => {
  const { hear } = watching();
  expect(hear(roll("x", 1, { anchors: anchors("x") })), /^failed.*never announced/);
  hear(event({ type: "new_dice", epoch: "2", anchors: anchors("c", "d") }));
  expect(hear(roll("a", 1)), /^failed.*retired/);
  expect(hear(roll("c", 1)), /^verified/);
});

test("a later snapshot cannot swap a chain's anchor", () => {
  const { hear, verifier } = watching();
  verifier.snapshot({ anchors: [{ chain: "a", anchor: link("x", 0) }] });
  const swapped = roll("x", 1);
  expect(
    hear({ ...swapped, fair: { chain: "a", n: 1, link: link("x", 1) } }),
    /^failed.*committed/,
  );
});

test("a roll asked for before its anchor came is unverified for the asker", () => {
  const { hear, send } = watching();
  send("roll");
  hear(event({ type: "new_dice", epoch: "2", anchors: anchors("c", "d") }));
  send("roll");
  expect(hear(roll("c", 1, { command: "mine" })), /^unverified.*before the server had committed/);
});

test("the server cannot seed a command's dice with an id of its own", () => {
  const { hear, send } = watching();
  send("roll");
  expect(hear(roll("a", 1, { command: "mine", asked: "chosen" })), /^failed.*another request/);
});

for (const [asked, expected] of [
  ["mine", /^verified/],
  ["chosen", /^failed.*another request/],
  [undefined, /^failed.*another request/],
] as const) {
  test(`a held purchase that rolls with ${asked ?? "the approval's id"}`, () => {
    const { hear, send } = watching();
    send("buy");
    const command = { type: "buy", id: "chosen" };
    const after: Pending = { kind: "pending", id: "p", stage: "aid", title: "", command };
    const patch = { kind: "pending", id: "p" };
    hear(event({ type: "pending", command: "mine", created: "p", patches: [{ ...patch, after }] }));
    expect(hear(roll("a", 1, { type: "buy", asked, patches: [patch] })), expected);
  });
}

test("an offer is taken with a new id, not with that of the request", () => {
  const { hear, send } = watching();
  send("buy");
  const command = { type: "buy", id: "mine" };
  const after: Pending = { kind: "pending", id: "p", stage: "offer", title: "", command };
  const patch = { kind: "pending", id: "p" };
  hear(event({ type: "pending", command: "mine", created: "p", patches: [{ ...patch, after }] }));
  expect(hear(roll("a", 1, { type: "buy", command: "later", patches: [patch] })), /^verified/);
});

test("a purchase that comes back secret unasked says so", () => {
  const { hear, send } = watching();
  send("buy", { character: "kay" });
  const rolls = [{ formula: "1d8", total: 2, dice: [{ sides: 8, face: 2 }], secret: true }];
  expect(
    hear(event({ type: "buy", command: "mine", rolls })),
    /^unverified.*did not ask for secrecy/,
  );
});

test("history is checked against the chains held, and is honest about the rest", () => {
  const { verifier } = watching(900);
  expect(verifier.verdict(roll("a", 3)), /^verified/);
  expect(verifier.verdict(roll("a", 3)), /^failed.*reuses/);
  expect(verifier.verdict(roll("old", 3)), /^unverified.*did not send its record/);
  expect(verifier.verdict({ ...roll("a", 4), fair: { chain: "a", n: 4, link: "zz" } }), /^failed/);
});

test("an anchor from history checks old rolls, and revives no chain", () => {
  const { hear, verifier } = watching();
  verifier.addPastAnchors([...anchors("old"), { chain: "a", anchor: link("x", 0) }]);
  expect(verifier.verdict(roll("old", 1000)), /^verified.*server's word/);
  expect(verifier.verdict(roll("old", 1000)), /^failed.*reuses/);
  const fair = { chain: "old", n: 3, link: link("x", 3) };
  expect(verifier.verdict({ ...roll("x", 3), fair }), /^failed.*committed/);
  expect(hear(roll("old", 1001)), /^failed.*retired/);
  expect(hear(roll("a", 1)), /^verified/);
});

test("an anchor from history does not vouch for a roll that this page had asked for", () => {
  const { send, verifier } = watching();
  send("roll");
  verifier.addPastAnchors(anchors("late"));
  expect(verifier.verdict(roll("late", 1, { command: "mine" })), /^unverified.*before the server/);
});

test("where no die fell there is nothing to verify, though a wrong sum still fails", () => {
  const { hear } = watching();
  assert.equal(hear(event({ rolls: [{ formula: "4", total: 4, dice: [] }] })), null);
  assert.equal(hear(event({ rolls: [{ formula: "0d6", total: 0, dice: [] }] })), null);
  expect(hear(event({ rolls: [{ formula: "2+2", total: 5, dice: [] }] })), /^failed/);
});

test("a verdict says whether this page saw the server commit to the dice", () => {
  const { hear, verifier } = watching(4);
  expect(verifier.verdict(roll("a", 4)), /^verified.*server's word/);
  assert.doesNotMatch(`${hear(roll("a", 5))?.reason}`, /server's word/);
});

const seedOf = (name: string) => createHash("sha256").update(name).digest();
const hashOf = (name: string) => createHash("sha256").update(seedOf(name)).digest("hex");

/** A secret d8 from the seed that event `seq` spent. */
function secretRoll(name: string, seq: number, nonce = "theirs") {
  const face =
    (createHmac("sha256", seedOf(name)).update(`${nonce}:0`).digest().readUInt32BE() % 8) + 1;
  return {
    rolls: [{ formula: "1d8", total: face, dice: [{ sides: 8, face }], secret: true }],
    seeds: [{ seq, seed: seedOf(name).toString("hex"), nonce, dice: 1 }],
  };
}

function seeded() {
  const page = watching();
  const rewind = () =>
    page.verifier.snapshot({ seeds: ["s", "t"].map((name) => ({ name, hash: hashOf(name) })) });
  rewind();
  const spending = (more: Partial<TableEvent>) =>
    event({ command: "theirs", seed_hashes: [hashOf(`u${events}`)], ...more });
  return {
    ...page,
    rewind,
    roll: (name: string, command = "theirs", nonce = command) =>
      page.hear(spending({ command, ...secretRoll(name, events + 1, nonce) })),
    hide(command = "theirs") {
      page.hear(spending({ type: "hidden", command }));
      return events;
    },
    reveal: (seq: number, more: Partial<TableEvent>) =>
      page.hear(event({ type: "reveal", reveals: seq, ...more })),
  };
}

test("a secret roll must use the seed that is due, once, with the asker's id", () => {
  const { roll, rewind } = seeded();
  expect(roll("s"), /^verified.*already locked in/);
  expect(roll("s"), /^failed.*committed/);
  rewind();
  expect(roll("s"), /^failed.*reuses/);
  expect(seeded().roll("s", "theirs", "chosen"), /^failed.*another request/);
});

test("a secret roll stays verified behind others, until its seed is one announced since", () => {
  const early = seeded();
  early.send("roll", { visibility: "gm" });
  early.hide();
  expect(early.roll("t", "mine"), /^verified/);
  const late = seeded();
  late.send("roll", { visibility: "gm" });
  const next = `u${events}`;
  late.hide();
  late.hide();
  expect(late.roll(next, "mine"), /^unverified.*before the server had committed/);
});

test("an outsider checks a reveal against what the hidden event spent", () => {
  const { hide, reveal } = seeded();
  const [waited, seq] = [hide("waited"), hide()];
  const honest = secretRoll("t", seq);
  expect(reveal(seq, honest), /^verified.*already locked in/);
  expect(reveal(seq, secretRoll("t", seq, "waited")), /^verified/);
  expect(reveal(waited, secretRoll("s", waited, "theirs")), /^unverified.*never saw/);
  expect(reveal(seq, secretRoll("s", seq)), /^failed.*committed/);
  expect(reveal(seq, { rolls: honest.rolls }), /^failed.*left out/);
  expect(reveal(seq, { ...honest, rolls: [...honest.rolls, ...honest.rolls] }), /^failed.*faces/);
  const face = ((honest.rolls[0]?.total ?? 0) % 8) + 1;
  const rolls = [{ formula: "1d8", total: face, dice: [{ sides: 8, face }], secret: true }];
  expect(reveal(seq, { ...honest, rolls }), /^failed.*faces/);
  expect(reveal(waited - 1, secretRoll("old", waited - 1)), /^verified.*server's word/);
  expect(reveal(waited - 1, { rolls }), /^unverified.*no proof/);
});

test("only a spectator accepts a link whose roll is off the stream", () => {
  const withheld = { type: "hidden", rolls: null, off_stream: true };
  for (const role of ["spectator", "player"]) {
    const { hear } = watching(0, role);
    hear(roll("a", 1, withheld));
    expect(hear(roll("a", 2)), role === "spectator" ? /^verified/ : /^failed.*skipped/);
  }
});
