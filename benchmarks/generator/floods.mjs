// The tables that floods are aimed at, and the thread that sends them.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { browse, furnish } from "./plays.mjs";
import { createTables, range, Table } from "./tables.mjs";

const WARES = 10_000;
const CART = 8;
const LARGE_ROLLS = 740;
/** As many as the server's limit on a replay's bytes allows. */
const REPLAYED_ROLLS = 160;
const ITEMS = 9_000;
const LONGEST_LIST = 50;

async function furnished(server, tokens, wares) {
  const table = await Table.open(server, tokens);
  await furnish(table, wares);
  const { gm, players, shop, characters } = table.tokens;
  const shelf = await browse(table.gm, shop);
  const priced = (dc) => shelf.filter((ware) => ware.price.dc === dc).map((ware) => ware.id);
  return { table, priced, about: { gm, player: players[0], shop, character: characters[0] } };
}

/** A large shop, and a log that ends in large rolls. */
async function busyTable(server, tokens) {
  const { table, priced, about } = await furnished(server, tokens, WARES);
  const cursors = [];
  for (const _ of range(LARGE_ROLLS + 1)) {
    const { seq, id } = await table.command(table.players[0], { type: "roll", formula: "1000d6" });
    cursors.push(`${seq}-${id}`);
  }
  const cart = range(CART).map((n) => priced(18 + n)[0]);
  return { ...about, cart, beforeRolls: cursors[0], withinReplay: cursors.at(-REPLAYED_ROLLS) };
}

/** A character with nearly all the items that one can hold. */
async function hoardTable(server, tokens) {
  const { table, priced, about } = await furnished(server, tokens, LONGEST_LIST);
  const cart = Array(LONGEST_LIST).fill(priced(1)[0]);
  for (const _ of range(ITEMS / LONGEST_LIST)) {
    const list = { type: "buy_list", character: about.character, wares: cart };
    await table.command(table.players[0], list);
  }
  return about;
}

/** The quiet table's tokens, with all that a flood needs to know of the other two. */
export async function seedFloods({ server, load }) {
  const [quiet, busy, hoard] = await createTables(server, { ...load, tables: 3, players: 1 });
  return { ...quiet, busy: await busyTable(server, busy), hoard: await hoardTable(server, hoard) };
}

/** Resolves to a function that runs the flood for as long as some other work takes. */
export async function prepareFlood({ server, load, seeded, workbook }) {
  const workerData = { port: server.port, flood: load.flood, seeded, workbook };
  const pest = new Worker(new URL("./pest.mjs", import.meta.url), { workerData });
  await once(pest, "message");
  return async (work) => {
    pest.postMessage("start");
    const result = await work();
    pest.postMessage("stop");
    const [mix] = await once(pest, "message");
    await pest.terminate();
    return { ...result, mix };
  };
}
