// What a table does. A play resolves to a function that gives the next sender and command.
import { range } from "./tables.mjs";

const ROLL = { type: "roll", formula: "4d6+3" };

export async function rolling(table) {
  let turn = 0;
  return () => ({ client: table.players[turn++ % table.players.length], message: ROLL });
}

const WEALTH = 16;
/** How far each ware of a shopping trip is above the buyer's Wealth. Only the 0 needs no roll. */
const GAPS = [2, 9, 5, 10, 7, 12, 0, 8, 4, 11, 6, 9];
const TRIP = GAPS.length;
const DCS = WEALTH + Math.max(...GAPS) + 1;
const NEXT_WEEK = { type: "advance_clock", hours: 7 * 24 };
const PAGE = 500;

/** A shop, and a character for each player. Their ids join the table's tokens. */
export async function furnish(table, size) {
  const order = async (message) => table.command(table.gm, message);
  const shop = (await order({ type: "add_shop", name: "Quartermaster" })).created;
  const wares = range(size).map((n) => ({ name: `Survival kit ${n}`, price: { dc: n % DCS } }));
  for (let start = 0; start < size; start += PAGE) {
    await order({ type: "stock_shop", shop, wares: wares.slice(start, start + PAGE) });
  }
  const characters = [];
  for (const { welcome } of table.players) {
    const character = { name: "Kay", sheet: { wealth: WEALTH }, owners: [welcome.seat.id] };
    characters.push((await order({ type: "add_character", ...character })).character);
  }
  Object.assign(table.tokens, { shop, characters });
}

export async function browse(client, shop) {
  const wares = [];
  for (let total = 1; wares.length < total; ) {
    const page = await client.ask({ type: "browse_shop", shop, offset: wares.length, limit: PAGE });
    wares.push(...page.wares);
    total = page.total;
  }
  return wares;
}

/**
 * Players take turns to buy for their own characters, one command at a time.
 *
 * After a trip the GM restores the buyer's Wealth, and before anyone comes back to a ware the GM
 * moves the clock. Buyers start at different points of a trip, so the mix is steady at once.
 */
export async function shopping(table, number) {
  const { gm, players, tokens } = table;
  const shelves = range(DCS).map(() => []);
  for (const ware of await browse(gm, tokens.shop)) shelves[ware.price.dc].push(ware.id);
  if (shelves.some((shelf) => shelf.length < TRIP)) throw new Error("The shop is too small.");

  const buyers = players.map((client, seat) => {
    const tries = (number + 3 * seat) % TRIP;
    return { client, character: tokens.characters[seat], tries, wealth: WEALTH - tries };
  });
  const payday = ({ character, wealth }) => ({ type: "edit_sheet", character, sheet: { wealth } });
  for (const message of [NEXT_WEEK, ...buyers.map(payday)]) await table.command(gm, message);

  function* turns() {
    for (let round = number; ; round++) {
      if (round % TRIP === 0) yield { client: gm, message: NEXT_WEEK };
      for (const buyer of buyers) {
        const shelf = shelves[buyer.wealth + GAPS[buyer.tries % TRIP]];
        const ware = shelf[buyer.tries++ % shelf.length];
        const message = { type: "buy", character: buyer.character, ware };
        const event = yield { client: buyer.client, message };
        if (typeof event.success !== "boolean") throw new Error("A purchase was left undecided.");
        buyer.wealth = event.changes.at(-1)?.after ?? buyer.wealth;
        if (buyer.tries % TRIP === 0) {
          buyer.wealth = WEALTH;
          yield { client: gm, message: payday(buyer) };
        }
      }
    }
  }
  const sequence = turns();
  return (lastEvent) => sequence.next(lastEvent).value;
}

export function outcomeOf(event) {
  if (event.type !== "buy") return event.type;
  if (!event.success) return "missed";
  return event.changes?.length ? "bought at a loss" : "bought at no loss";
}
