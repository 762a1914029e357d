// Opening tables, seating their clients, and checking that all of them heard the same.
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "./client.mjs";

const AT_ONCE = 50;
const DELIVERY_SECONDS = 60;

/** A few at a time, so that no server's backlog of connections overflows. */
export async function mapGently(items, work) {
  const results = [];
  for (let start = 0; start < items.length; start += AT_ONCE) {
    results.push(...(await Promise.all(items.slice(start, start + AT_ONCE).map(work))));
  }
  return results;
}

export function range(length) {
  return Array.from({ length }, (_, index) => index);
}

/** The tokens of new tables. A peer has no host, and takes a table's name as every token. */
export async function createTables(server, load) {
  const host = server.hostCode && (await Client.join(server, server.hostCode, "host_hello"));
  return mapGently(range(load.tables), async (number) => {
    const name = `table-${number}`;
    if (!host) return { gm: name, players: Array(load.players).fill(name), spectator: name };
    const { tokens } = await host.ask({ type: "create_table", name, system: load.system });
    const gm = await Client.join(server, tokens.gm);
    const players = [tokens.player];
    while (players.length < load.players) {
      players.push((await gm.ask({ type: "invite", name: "Player" })).token);
    }
    await gm.close();
    return { gm: tokens.gm, players, spectator: tokens.spectator };
  });
}

export class Table {
  /** The last event that a command's sender has heard. */
  head = 0;
  players = [];
  spectators = [];

  static async open(server, tokens) {
    const table = new Table();
    table.tokens = tokens;
    table.gm = await Client.join(server, tokens.gm);
    for (const token of tokens.players) table.players.push(await Client.join(server, token));
    return table;
  }

  get clients() {
    return [this.gm, ...this.players, ...this.spectators];
  }

  async command(client, message) {
    const event = await client.command(message);
    this.head = Math.max(this.head, event.seq);
    return event;
  }
}

/** Add clients to every table. `tokenOf` chooses each one's seat. */
export async function addCrowd(server, tables, size, tokenOf) {
  const places = tables.flatMap((table) => range(size).map((number) => [table, number]));
  await mapGently(places, async ([table, number]) => {
    table.spectators.push(await Client.join(server, tokenOf(table.tokens, number)));
  });
}

/** Wait until every client has every event, and count the deliveries since the last call. */
export async function delivered(tables) {
  const deadline = Date.now() + DELIVERY_SECONDS * 1000;
  let deliveries = 0;
  for (const table of tables) {
    for (const client of table.clients) {
      while (client.seq < table.head) {
        if (Date.now() > deadline) throw new Error(`Event ${client.seq + 1} never came.`);
        await sleep(2);
      }
    }
    const { heard, digest } = table.gm;
    for (const client of table.clients) {
      // One that has only just joined has heard fewer.
      if (client.heard === heard && client.digest !== digest) {
        throw new Error("Two clients of one table heard different events.");
      }
      deliveries += client.heard;
      client.forget();
    }
  }
  return deliveries;
}
