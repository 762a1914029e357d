/** Scores in words, where one may be a number, a sum of money or a choice such as "d8". */
import type { Quote, Spread, TableState } from "../sdk/index.ts";
import { type Coin, moneyText } from "./money.ts";
import { humanize, numeral, own, signed, span, spreadText } from "./words.ts";

export const PARTY = { id: "party", name: "The party" };

/** A score's name and how it is shown. `labels` has a choice's words, by number. */
export interface Scale {
  label: string;
  coins?: Coin[];
  labels?: Record<string, string>;
}
export type Scales = Readonly<Record<string, Scale>>;

interface Game {
  system: { scales: Scales; partyScales: Scales; lostOnFailure: boolean };
  state: TableState;
}
type Score = Pick<Spread, "character" | "field" | "item">;

export const hasScores = ({ scales, partyScales }: Game["system"]) =>
  Object.keys({ ...scales, ...partyScales }).length > 0;

const isParty = ({ character, item }: Score) => character === PARTY.id && !item;

export function scaleOf({ system }: Game, score: Score): Scale {
  const scales = score.item ? {} : isParty(score) ? system.partyScales : system.scales;
  return own(scales, score.field) ?? { label: humanize(score.field) };
}

export function scoreNow({ state }: Game, score: Score): number {
  if (score.item) return state.items.get(score.item)?.balance ?? 0;
  const whose = isParty(score) ? state.party : state.characters.get(score.character);
  return own(whose?.scores ?? {}, score.field) ?? 0;
}

export const scoreText = ({ coins, labels }: Scale, score: number) =>
  coins ? moneyText(coins, score) : (labels?.[score] ?? numeral(score));

/** Whether a score's move is for the better. */
export const isGain = (by: number, burden = false) => (burden ? by < 0 : by > 0);

export const moveText = (scale: Scale, by: number) =>
  scale.coins ? `${by < 0 ? "" : "+"}${scoreText(scale, by)}` : signed(by);

/** The ways that a score may move. A choice is given as what it would become. */
export function movesText(game: Game, spread: Spread): string {
  const [scale, now] = [scaleOf(game, spread), scoreNow(game, spread)];
  const after = (by: number) => scoreText(scale, now + by);
  const [only, other] = spread.amounts;
  if (only && !other && (scale.coins || scale.labels)) return `${after(0)} → ${after(only.amount)}`;
  if (scale.labels) return spreadText(spread, after, Infinity);
  return spreadText(spread, (by) => moveText(scale, by));
}

/** What a purchase would cost, in a few words. Empty if it moves no score. */
export function costText(game: Game, quote: Pick<Quote, "changes" | "success">): string {
  const phrases = quote.changes.flatMap((spread) => {
    const [scale, now] = [scaleOf(game, spread), scoreNow(game, spread)];
    const losses = spread.amounts.filter(({ amount }) => amount < 0);
    const moves = losses[0] ? losses : spread.amounts.filter(({ amount }) => amount > 0);
    if (moves.length === 0) return [];
    const chance = moves.reduce((sum, move) => sum + move.chance.value, 0);
    const onSuccess = Math.abs(chance - (quote.success?.value ?? 1)) < 1e-9;
    const sure = chance > 1 - 1e-9 || (onSuccess && !game.system.lostOnFailure);
    if (scale.labels) {
      const words = moves.map(({ amount }) => scoreText(scale, now + amount)).join(" or ");
      return [`${scale.label} ${sure ? "becomes" : "may become"} ${words}`];
    }
    const size = span(
      moves.map(({ amount }) => Math.abs(amount)),
      (n) => scoreText(scale, n),
    );
    const unit = size === "1" ? scale.label.replace(/(?<!s)s$/, "") : scale.label;
    const verb = losses[0] ? (sure ? "Costs" : "Risks") : sure ? "Adds" : "May add";
    return [scale.coins ? `${verb} ${size}` : `${verb} ${size} ${unit}`];
  });
  return phrases.join(". ");
}

/** It needs no dice and cannot fail, so it has a price and no odds. */
export const isCertain = ({ diceless, success }: Quote) =>
  Boolean(diceless) && success?.value === 1;
