/** A few plain answers, and what they are before anyone has changed them. */
import type { Coin } from "../../sdk/generated/game.ts";

export type Way = "total" | "bands" | "pool" | "under" | "money";

export interface Cost {
  kind: "nothing" | "fixed" | "rolled" | "price";
  amount: number;
  count: number;
  sides: number;
}

/** Only those that the way of buying asks for are there. */
export interface Answers {
  name?: string;
  way: Way;
  score: string;
  holder: "sheet" | "party";
  start: number;
  lowest: number;
  highest: number;
  count: number;
  sides: number;
  hit: number;
  full: number;
  partial: number;
  price_name: string;
  stated: "number" | "words";
  ranks: { label: string; value: number }[];
  cheap?: "usual" | "free" | "unrolled";
  on_success: Cost;
  on_partial?: Cost;
  on_failure: Cost;
  bars?: boolean;
  refunds?: boolean;
  coins: Coin[];
  sale: number;
}

const RANKS = ["Cheap", "Modest", "Costly", "Lavish", "Priceless"];
const ranks = (...values: number[]) => values.map((value, n) => ({ label: `${RANKS[n]}`, value }));
const cost = (kind: Cost["kind"], amount = 1): Cost => ({ kind, amount, count: 1, sides: 6 });

/** Choosing a way sets these, since figures that suit one kind of dice suit no other. */
export const USUAL: Record<Way, Partial<Answers>> = {
  total: {
    ...{ count: 1, sides: 20, start: 5, lowest: 0, highest: 30 },
    ranks: ranks(8, 12, 16, 20, 25),
    on_success: cost("fixed"),
    on_failure: cost("nothing"),
  },
  bands: {
    ...{ count: 2, sides: 6, start: 1, lowest: -2, highest: 4, full: 10, partial: 7 },
    ranks: ranks(-1, 0, 1, 2, 3),
    on_success: cost("nothing"),
    on_partial: cost("fixed"),
    on_failure: cost("nothing"),
  },
  pool: {
    ...{ sides: 6, hit: 5, start: 5, lowest: 0, highest: 12 },
    ranks: ranks(1, 2, 3, 4, 5),
    on_success: cost("fixed"),
    on_failure: cost("nothing"),
  },
  under: {
    ...{ count: 1, sides: 100, start: 50, lowest: 0, highest: 99 },
    ranks: ranks(-20, 0, 10, 25, 40),
    on_success: cost("fixed", 5),
    on_failure: cost("nothing"),
  },
  money: {},
};

export const FIRST_ANSWERS: Partial<Answers> = {
  way: "total",
  score: "Wealth",
  holder: "sheet",
  price_name: "Cost",
  stated: "number",
  cheap: "usual",
  bars: true,
  coins: [
    { label: "Gold", id: "gp", value: 100 },
    { label: "Silver", id: "sp", value: 10 },
    { label: "Copper", id: "cp", value: 1 },
  ],
  sale: 50,
  ...USUAL.total,
};
