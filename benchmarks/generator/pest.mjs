// One seat that floods a server. It runs in a thread of its own, so as not to delay the timed GM.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import WebSocket from "ws";
import { range } from "./tables.mjs";

const { port, flood, seeded, workbook } = workerData;
const { busy, hoard } = seeded;
const SOCKETS = 50;
const PIECE_BYTES = 150_000;
const newId = () => randomUUID().slice(-22);

/** How often each kind of answer came, which shows that the flood reached what it aimed at. */
const mix = {};
function count(outcome) {
  mix[outcome] = (mix[outcome] ?? 0) + 1;
}

/** A socket that expects to be refused and cut off. */
class Pest {
  #waiting = new Map();

  constructor() {
    this.socket = new WebSocket(`ws://127.0.0.1:${port}/ws`).on("error", () => {});
    const first = (name) => new Promise((resolve) => this.socket.once(name, resolve));
    this.closed = first("close");
    this.opened = Promise.race([first("open"), this.closed]);
    this.greeted = Promise.race([first("message"), this.closed]);
    this.socket.on("message", (data) => this.#receive(data));
  }

  get open() {
    return this.socket.readyState === WebSocket.OPEN;
  }

  async hello(token, resume) {
    await this.opened;
    if (this.open) this.socket.send(JSON.stringify({ type: "hello", protocol: 1, token, resume }));
    return this;
  }

  /** Resolves with the kind of answer. A string is sent as it is. */
  request(message) {
    const id = typeof message === "string" ? null : newId();
    this.socket.send(id ? JSON.stringify({ ...message, id }) : message);
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  /** Only the start of a message is read. Parsing all would take the server's core. */
  #receive(data) {
    const start = data.toString("latin1", 0, 250);
    const outcome = /"code":"(\w+)"/.exec(start)?.[1] ?? /"type":"(\w+)"/.exec(start)[1];
    const command = /"command":(?:null|"([\w-]+)")/.exec(start);
    const id = command ? (command[1] ?? null) : undefined;
    if (this.#waiting.has(id) || outcome === "welcome" || id === null) count(outcome);
    this.#waiting.get(id)?.(outcome);
    this.#waiting.delete(id);
  }
}

async function seated(token) {
  const pest = await new Pest().hello(token);
  await pest.greeted;
  return pest;
}

/** Every socket does this over and over. */
function fromSeat(token, act) {
  return async () => {
    const pests = [];
    for (const _ of range(SOCKETS)) pests.push(await seated(token));
    return () => pests.map((pest) => forever(() => act(pest)));
  };
}

async function forever(act) {
  for (let turn = 0; ; turn++) await act(turn);
}

/** Every socket keeps this many requests in flight. */
function asking(token, message, inFlight = 1) {
  return fromSeat(token, (pest) => Promise.all(range(inFlight).map(() => pest.request(message))));
}

/** Every socket connects, does this, hangs up and comes back. */
function connecting(act) {
  const visit = async () => {
    const pest = new Pest();
    await act(pest);
    if (!pest.open) await sleep(100);
    pest.socket.terminate();
  };
  return () => () => range(SOCKETS).map(() => forever(visit));
}

/** Say hello and read nothing, for a while. */
function resuming(token, cursor) {
  return connecting(async (pest) => {
    (await pest.hello(token, cursor)).socket.pause();
    await sleep(3000);
    pest.socket.resume();
    await pest.greeted;
  });
}

async function upload(pest, size, pieceAt) {
  for (let offset = 0; offset < size; ) {
    const outcome = await pest.request({ type: "upload", offset, data: pieceAt(offset) });
    if (outcome === "reply") offset += PIECE_BYTES;
    else if (outcome !== "rate_limited") return;
  }
}

const cart = { type: "buy_list", character: busy.character, wares: busy.cart };
const filler = Buffer.alloc(PIECE_BYTES, "a").toString("base64");
let shown = true;

const FLOODS = {
  none: () => () => {},
  rolls: asking(busy.player, { type: "roll", formula: "1d20" }),
  large_rolls: asking(busy.player, { type: "roll", formula: "1000d6" }),
  broken_json: asking(busy.player, `{"type":"ping","id":"${"a".repeat(240_000)}`),
  reconnects: connecting(async (pest) => (await pest.hello(busy.player)).greeted),
  pings: connecting(async (pest) => {
    await (await pest.hello(busy.player)).greeted;
    while (pest.open) {
      for (const _ of range(100)) pest.socket.ping();
      await sleep(1);
    }
  }),
  long_replays: resuming(busy.player, busy.beforeRolls),
  replays: resuming(busy.player, busy.withinReplay),
  quotes: asking(busy.player, { type: "quote", command: { ...cart, id: newId() } }),
  stale_prices: asking(busy.player, { ...cart, quoted: busy.cart.map(() => "DC 0") }),
  history: asking(busy.player, { type: "history", limit: 500, changes_only: true }, 8),
  shop_pages: asking(busy.player, {
    type: "browse_shop",
    shop: busy.shop,
    character: busy.character,
    limit: 50,
  }),
  snapshots: resuming(hoard.player),
  hiding: fromSeat(hoard.player, (pest) => {
    shown = !shown;
    const visibility = shown ? "public" : "private";
    return pest.request({ type: "edit_character", character: hoard.character, visibility });
  }),
  uploads: fromSeat(busy.gm, (pest) => upload(pest, 10_000_000, () => filler)),
  workbooks: fromSeat(busy.gm, async (pest) => {
    await upload(pest, 1, () => workbook);
    await pest.request({ type: "preview_import", filename: "shop.xlsx" });
  }),
};

const start = await FLOODS[flood]();
for (const outcome in mix) delete mix[outcome];
parentPort.postMessage("ready");
await once(parentPort, "message");
start();
await once(parentPort, "message");
parentPort.postMessage(mix);
