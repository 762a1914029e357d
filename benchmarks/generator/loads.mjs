// The loads. Each sets itself up, and does each turn that counts inside `measured`.
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "./client.mjs";
import { prepareFlood, seedFloods } from "./floods.mjs";
import { browse, furnish, outcomeOf, rolling, shopping } from "./plays.mjs";
import { buyingInPreset } from "./presets.mjs";
import { addCrowd, createTables, delivered, mapGently, range, Table } from "./tables.mjs";

const PLAYS = { rolling, shopping, preset: buyingInPreset };
const SEEDED_PURCHASES = 200;

function percentile(values, fraction) {
  return Float64Array.from(values).sort()[Math.ceil(values.length * fraction) - 1];
}

class Tally {
  #waits = [];
  #mix = {};
  #eventBytes = 0;

  async play(table, { client, message }) {
    const sent = performance.now();
    const event = await table.command(client, message);
    this.#waits.push(performance.now() - sent);
    table.lastEvent = event;
    const outcome = outcomeOf(event);
    this.#mix[outcome] = (this.#mix[outcome] ?? 0) + 1;
    this.#eventBytes += JSON.stringify(event).length;
  }

  async close(tables) {
    const operations = this.#waits.length;
    const deliveries = await delivered(tables);
    return {
      operations,
      deliveries,
      p50_ms: percentile(this.#waits, 0.5),
      p99_ms: percentile(this.#waits, 0.99),
      max_ms: percentile(this.#waits, 1),
      event_bytes: this.#eventBytes / operations,
      mix: this.#mix,
    };
  }
}

/** Each table sends its next command as soon as the last sender has its event. */
async function saturate(tables, more) {
  const tally = new Tally();
  await Promise.all(
    tables.map(async (table) => {
      for (let sent = 0; more(sent); sent++) {
        const order = table.next(table.lastEvent);
        if (!order) break;
        await tally.play(table, order);
      }
    }),
  );
  return tally.close(tables);
}

function forSeconds(seconds) {
  const end = performance.now() + seconds * 1000;
  return () => performance.now() < end;
}

/** Commands go out on time, whether or not the earlier ones have been answered. */
async function pace(tables, rate, seconds) {
  const [tally, start, plays] = [new Tally(), performance.now(), []];
  for (const number of range(Math.ceil(rate * seconds))) {
    const due = start + (number * 1000) / rate;
    while (performance.now() < due) await sleep(due - performance.now());
    const table = tables[number % tables.length];
    plays.push(tally.play(table, table.next()));
  }
  await Promise.all(plays);
  return tally.close(tables);
}

async function openTables({ server, load, seeded }) {
  const tokens = seeded ? [seeded] : await createTables(server, load);
  const tables = await mapGently(tokens, (each) => Table.open(server, each));
  if (load.wares && !seeded) await mapGently(tables, (table) => furnish(table, load.wares));
  await mapGently([...tables.entries()], async ([number, table]) => {
    table.next = await PLAYS[load.play](table, number, load.system);
  });
  await addCrowd(server, tables, load.spectators, (each) => each.spectator);
  await delivered(tables);
  return tables;
}

async function commands(plan, measured) {
  const { rate, count } = plan.load;
  const tables = await openTables(plan);
  const run = (seconds) => {
    if (rate) return pace(tables, rate, seconds);
    return saturate(tables, count ? (sent) => sent < count * seconds : forSeconds(seconds));
  };
  const tidyUp = async () => {
    await mapGently(tables, (table) => table.tidyUp?.());
    await delivered(tables);
  };
  for (const _ of range(plan.warmUp)) await tidyUp().then(() => run(1));
  for (const _ of range(plan.turns)) await tidyUp().then(() => measured(() => run(plan.seconds)));
}

/** The tables are loaded beforehand, so that only the connections are counted. */
async function idle(plan, measured) {
  const tables = await openTables(plan);
  const each = plan.load.count / tables.length;
  await measured(async () => {
    await addCrowd(plan.server, tables, each, ({ players }, n) => players[n % players.length]);
    await sleep(plan.warmUp * 1000);
    return { operations: plan.load.count };
  });
  // An event proves that they were all still seated.
  await saturate(tables, (sent) => sent < 1);
}

/** Make a table with a long log: a shop, a few purchases, and then rolls. */
async function seed(plan, measured) {
  const [table] = await openTables(plan);
  await saturate([table], (sent) => sent < SEEDED_PURCHASES);
  table.next = await rolling(table);
  await saturate([table], () => table.head < plan.load.events);
  await measured(() => ({ tokens: table.tokens }));
}

/** Join over and over. `between` runs before each one, and is not part of its time. */
async function joinRepeatedly({ server, seeded, warmUp, turns, seconds }, measured, between) {
  const reader = await Client.join(server, seeded.players[0]);
  await browse(reader, seeded.shop);
  await reader.close();
  const run = async (more) => {
    const waits = [];
    do {
      await between();
      const start = performance.now();
      const client = await Client.join(server, seeded.players[0]);
      waits.push(performance.now() - start);
      await client.close();
    } while (more());
    return {
      operations: waits.length,
      p50_ms: percentile(waits, 0.5),
      visible_bytes: reader.bytes,
    };
  };
  await run(forSeconds(warmUp));
  for (const _ of range(turns)) await measured(() => run(forSeconds(seconds)));
}

async function joins(plan, measured) {
  await Client.join(plan.server, plan.seeded.gm);
  return joinRepeatedly(plan, measured, () => {});
}

function coldLoads(plan, measured) {
  const metrics = async () => (await fetch(`http://127.0.0.1:${plan.server.port}/metrics`)).text();
  return joinRepeatedly(plan, measured, async () => {
    while (!/^vttbridge_tables\S* 0/m.test(await metrics())) await sleep(50);
  });
}

/** A table rolls at a steady pace, while a seat at another floods the server. */
async function flood(plan, measured) {
  const tables = await openTables(plan);
  // The flood's tables are loaded beforehand, so that only what it adds is counted.
  for (const { gm } of [plan.seeded.busy, plan.seeded.hoard]) {
    await (await Client.join(plan.server, gm)).close();
  }
  const during = await prepareFlood(plan);
  await pace(tables, plan.load.rate, plan.warmUp);
  return measured(() => during(() => pace(tables, plan.load.rate, plan.seconds)));
}

export const LOADS = {
  commands,
  idle,
  seed,
  joins,
  cold_loads: coldLoads,
  flood,
  seed_floods: (plan, measured) => measured(async () => ({ tokens: await seedFloods(plan) })),
};
