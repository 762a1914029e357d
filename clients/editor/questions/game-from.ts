/** The whole game that some answers stand for. */
import type { Action, Buying, Definition, Field, Outcome, Roll } from "../../sdk/generated/game.ts";
import { idFrom } from "../ids.ts";
import type { Answers, Cost } from "./answers.ts";
import { UNNAMED } from "./questions.ts";

const GOODS = ["A meal and a bed", "A set of tools", "A fine weapon", "Transport", "A house"];

/** Braces in a card's text would be read as a formula. */
const asText = (name: string) => name.replaceAll("{", "(").replaceAll("}", ")");

function selling(proceeds: string, field: string, text: string): Action {
  const effects = [{ field, by: "proceeds" }];
  return {
    ...{ id: "sell", label: "Sell", verb: "sells", on: "item", takes_item: true },
    values: [{ id: "proceeds", value: proceeds }],
    outcomes: [{ label: "Sold", success: true, text, effects }],
  };
}

const SPENDING: Action = {
  ...{ id: "spend", label: "Spend money", verb: "spends money", approval: "none" },
  help: "For anything that leaves you with no item.",
  inputs: [{ id: "amount", label: "Amount", kind: "money", min: 1 }],
  gates: [{ when: "input.amount > purse", refuse: "The purse holds only {purse}." }],
  outcomes: [
    {
      label: "Paid",
      text: "Paid {input.amount}",
      effects: [{ field: "purse", by: "-input.amount" }],
    },
  ],
};

function moneyGame({ coins, sale }: Answers): Partial<Definition> {
  const largest = coins.reduce((best, coin) => (coin.value > best.value ? coin : best));
  const unit = Math.max(10, largest.value);
  const costs = [0.5, 2, 15, 75, 1000].map((units) => Math.ceil(units * unit));
  const proceeds = `floor(price.cost * quantity * ${sale} / 100)`;
  return {
    coins,
    price: [{ id: "cost", label: "Cost", kind: "money" }],
    price_text: "{price.cost}",
    shift: { field: "cost", by: 5, percent: true },
    buy: {
      values: [{ id: "total", value: "price.cost * quantity" }],
      gates: [
        {
          when: "total > purse",
          refuse: "That costs {money(total)}, and the purse holds {purse}.",
        },
      ],
      outcomes: [
        {
          label: "Bought",
          success: true,
          text: "Bought for {money(total)}",
          effects: [{ field: "purse", by: "-total" }],
        },
      ],
    },
    actions: [
      ...(sale ? [selling(proceeds, "purse", "Sold for {money(proceeds)}")] : []),
      SPENDING,
    ],
    shop: GOODS.map((name, n) => ({ name, price: { cost: costs[n] ?? 0 } })),
    sample: {
      sheet: { [largest.id]: Math.ceil((20 * unit) / largest.value) },
      price: { cost: 2 * unit },
    },
  };
}

/** Five prices, from one that a new character usually meets to one that they seldom do. */
function usualPrices({ way, count, sides, hit, start }: Answers): number[] {
  const from = (first: number, step: number) =>
    GOODS.map((_, n) => Math.round(first + n * Math.max(1, step)));
  if (way === "pool") {
    const hits = (start * (sides - hit + 1)) / sides;
    return from(Math.max(1, hits - 2), 1);
  }
  const deviation = Math.sqrt((count * (sides ** 2 - 1)) / 12);
  if (way === "total") {
    return from((count * (sides + 1)) / 2 + start - 1.3 * deviation, 0.65 * deviation);
  }
  const penalty = Math.max(1, Math.round(0.35 * deviation));
  return from(-penalty, penalty);
}

function pricing(answers: Answers, id: string): { field: Field; prices: (string | number)[] } {
  const label = answers.price_name;
  if (answers.stated === "number") {
    const prices = usualPrices(answers);
    const min = ["bands", "under"].includes(answers.way) ? -1000 : 0;
    const field = { id, label, min: Math.min(min, ...prices), max: Math.max(1000, ...prices) };
    return { field, prices };
  }
  const ids: string[] = [];
  for (const rank of answers.ranks) ids.push(idFrom(rank.label, ids));
  const options = answers.ranks.map((rank, n) => ({ id: `${ids[n]}`, ...rank }));
  const prices = GOODS.map((_, n) => `${ids[Math.round((n * (ids.length - 1)) / 4)]}`);
  return { field: { id, label, kind: "choice", options }, prices };
}

/** `score` and `price` are their names in formulas. */
function buying(answers: Answers, score: string, price: string): Buying {
  const { way, count, sides, cheap } = answers;
  const name = asText(answers.score);
  const priceLabel = answers.stated === "words" ? `{${price}}` : asText(answers.price_name);
  const modifiers = [{ label: name, value: score }];
  if (way === "bands" || way === "under") modifiers.push({ label: priceLabel, value: `-${price}` });

  const roll: Roll = { id: "roll", label: `${name} roll`, dice: [{ count, sides }] };
  if (way === "pool") {
    Object.assign(roll, {
      dice: [{ count: "modifiers", sides }],
      read: "count",
      at_least: answers.hit,
    });
  } else if (way !== "under") roll.add = "modifiers";
  const rolls = [roll];

  function loss(cost: Cost): string | number {
    if (cost.kind === "fixed") return -cost.amount;
    if (cost.kind === "price") return `-max(0, ${price})`;
    const id = idFrom(
      "loss",
      rolls.map(({ id }) => id),
    );
    const where = rolls.length > 1 ? ` (${rolls.length})` : "";
    rolls.push({
      id,
      label: `${name} lost${where}`,
      dice: [{ count: cost.count, sides: cost.sides }],
    });
    return `-${id}`;
  }

  function outcome(label: string, when: string, cost?: Cost, only?: string): Outcome {
    const result = { label, ...(when && { when }), success: Boolean(when) };
    if (!cost || cost.kind === "nothing") return result;
    return { ...result, effects: [{ field: score, by: loss(cost), ...(only && { when: only }) }] };
  }

  const met = { bands: `roll >= ${answers.full}`, under: "roll <= modifiers" }[way as string];
  const dear = cheap === "free" ? `${price} > ${score}` : undefined;
  const outcomes = [
    cheap === "unrolled" && outcome("Easily afforded", `${price} <= ${score}`),
    outcome("Bought", met ?? `roll >= ${price}`, answers.on_success, dear),
    way === "bands" &&
      outcome("Bought, with a catch", `roll >= ${answers.partial}`, answers.on_partial),
    outcome("Not bought", "", answers.on_failure),
  ].filter((each) => each !== false);
  const gate = {
    when: `${score} <= ${answers.lowest}`,
    refuse: `${name} is too low to buy anything.`,
  };
  return { ...(answers.bars && { gates: [gate] }), modifiers, rolls, outcomes };
}

function diceGame(answers: Answers): Partial<Definition> {
  const { holder, lowest, highest, start } = answers;
  const [scoreId, priceId] = [idFrom(answers.score, []), idFrom(answers.price_name, [])];
  const field = { id: scoreId, label: answers.score, min: lowest, max: highest, default: start };
  const { field: priceField, prices } = pricing(answers, priceId);
  const score = `${holder}.${scoreId}`;
  const sale = selling("paid", score, `Sold for {proceeds} ${asText(answers.score)}`);
  return {
    [holder]: [holder === "sheet" ? { ...field, public: true } : field],
    price: [priceField],
    shift: { field: priceId },
    buy: buying(answers, score, `price.${priceId}`),
    ...(answers.refunds && { actions: [sale] }),
    shop: GOODS.map((name, n) => ({ name, price: { [priceId]: prices[n] ?? 0 } })),
    sample: { [holder]: { [scoreId]: start }, price: { [priceId]: prices[1] ?? 0 } },
  };
}

export const gameFrom = (answers: Answers): Definition => ({
  format: 1,
  name: answers.name ?? UNNAMED,
  ...(answers.way === "money" ? moneyGame(answers) : diceGame(answers)),
});
