// Shopping in the games that are defined as data.
import { browse } from "./plays.mjs";
import { range } from "./tables.mjs";

/** Few enough that no game's buyer runs out of means. */
const TRIP = 4;
const WARES = 48;

const each = (field, values) => values.map((value) => ({ [field]: value }));
const PRESETS = {
  blades: {
    sheet: { coin: 4, activities: 0 },
    party: { tier: 2 },
    prices: each("quality", [1, 2]),
  },
  "burning-wheel": { sheet: { resources: 8, tax: 0 }, prices: each("obstacle", [2, 3]) },
  coins: { sheet: { gp: 500 }, prices: each("cost", [50, 250, 1575]) },
  fate: { sheet: { resources: 3 }, prices: each("difficulty", [1, 2, 3]) },
  "rogue-trader": { sheet: {}, prices: each("availability", ["average", "scarce", "rare"]) },
  "savage-worlds": { sheet: { die: "d12", barred_until: 0 }, prices: each("modifier", [-1, 0, 1]) },
};

/**
 * In each measured turn, every player makes one short trip. Between turns, `table.tidyUp` restores
 * their sheets and closes the choices that misses left open, so only purchases are measured.
 */
export async function buyingInPreset(table, number, system) {
  const { sheet, party, prices } = PRESETS[system];
  const order = (message) => table.command(table.gm, message);
  if (party) await order({ type: "edit_party", sheet: party });
  const shop = (await order({ type: "add_shop", name: "Quartermaster" })).created;
  const stock = range(WARES).map((n) => ({
    name: `Survival kit ${n}`,
    price: prices[n % prices.length],
  }));
  await order({ type: "stock_shop", shop, wares: stock });
  const wares = await browse(table.gm, shop);
  const buyers = [];
  for (const client of table.players) {
    const owners = [client.welcome.seat.id];
    const { character } = await order({ type: "add_character", name: "Kay", sheet, owners });
    buyers.push({ client, character, tries: number + buyers.length });
  }

  const choices = new Set();
  function* trips() {
    const barred = new Set();
    for (const buyer of range(TRIP).flatMap(() => buyers)) {
      if (barred.has(buyer)) continue;
      const { client, character } = buyer;
      const ware = wares[buyer.tries++ % WARES].id;
      const event = yield { client, message: { type: "buy", character, ware } };
      if (typeof event.success !== "boolean") throw new Error("A purchase was left undecided.");
      if (event.outcome.includes("no rolls")) barred.add(buyer);
      for (const { kind, id, after } of event.patches ?? []) {
        if (kind === "pending") choices[after ? "add" : "delete"](id);
      }
    }
  }
  let sequence;
  table.tidyUp = async () => {
    // A turn that ran out of time has left its last event unread.
    sequence?.next(table.lastEvent);
    for (const pending of choices) await order({ type: "leave_choice", pending });
    choices.clear();
    for (const { character } of Object.keys(sheet).length ? buyers : []) {
      await order({ type: "edit_sheet", character, sheet });
    }
    sequence = trips();
  };
  return (lastEvent) => sequence.next(lastEvent).value;
}
