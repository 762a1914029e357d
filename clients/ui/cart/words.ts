/** A shopping list's odds in words. */
import type { Likelihood, Line, Quote, Spread } from "../../sdk/index.ts";
import type { Panel } from "../context.ts";
import { costText, moveText, scaleOf, scoreNow, scoreText } from "../scores.ts";
import { span } from "../words.ts";

/** The amount that is as likely to be passed as not to be reached. */
function median(amounts: Likelihood[]): number {
  let reached = 0;
  for (const { amount, chance } of amounts) {
    reached += chance.value;
    if (reached >= 0.5) return amount;
  }
  return 0;
}

/** How many of the cart's `total` the buyer can expect. */
export function expectedText({ lines = [] }: Quote, total: number) {
  const chances = lines.map(({ success }) => success.value);
  const mean = chances.reduce((sum, chance) => sum + chance, 0);
  const sure = chances.every((chance) => chance === 0 || chance === 1);
  // Rounding must not promise everything, or nothing.
  const whole = sure || (mean >= 1 && mean < total - 0.5);
  const figure = whole ? Math.round(mean) : Math.floor(mean * 10) / 10;
  return { sure, text: `${sure ? "" : "about "}${figure} of ${total}` };
}

/** The whole list's likely effect on one score, and how far that may vary. */
export function totalOf(panel: Panel, spread: Spread) {
  const [scale, now] = [scaleOf(panel, spread), scoreNow(panel, spread)];
  const amounts = spread.amounts.map(({ amount }) => amount);
  const [likely, varies] = [median(spread.amounts), amounts.length > 1];
  const whose = spread.character === panel.me?.id && !spread.item ? "" : ` (${spread.name})`;
  if (!scale.labels && amounts.every((amount) => amount <= 0)) {
    const size = (n: number) => scoreText(scale, Math.abs(n));
    return {
      label: `${varies ? "Likely cost" : "Cost"}${whose}`,
      likely: scale.coins ? size(likely) : `${size(likely)} ${scale.label}`,
      range: varies ? span(amounts.map(Math.abs), size) : "",
    };
  }
  const word = (n: number) => (scale.labels ? scoreText(scale, now + n) : moveText(scale, n));
  return {
    label: `${varies ? "Likely " : ""}${scale.label}${scale.labels ? " afterwards" : ""}${whose}`,
    likely: word(likely),
    range: varies ? span(amounts, word) : "",
  };
}

export function lineCost(panel: Panel, { changes, success }: Line): string {
  // What such a score would become depends on the lines before this one.
  const named = changes.filter((spread) => scaleOf(panel, spread).labels);
  const counted = changes.filter((spread) => !named.includes(spread));
  const moved = named.map((spread) => `May change ${scaleOf(panel, spread).label}`);
  return [costText(panel, { changes: counted, success }), ...moved].filter(Boolean).join(". ");
}
