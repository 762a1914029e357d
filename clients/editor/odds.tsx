/** How the sample buyer fares, or what keeps the game from being tried. */
import type { Quote, Spread } from "../sdk/index.ts";
import { Meter, Modifiers, Notes } from "../ui/forms/odds.tsx";
import { moneyText } from "../ui/money.ts";
import { count, percent, signed, spreadText } from "../ui/words.ts";
import type { Checked, Located } from "./check.ts";
import { coinsOf } from "./format/fields.ts";
import { hasShops } from "./format/game.ts";
import { type Row, rowsOf, textOf, valueAt } from "./rows.ts";

const MAX_LISTED = 5;

function mistakesText(mistakes: Located[]): string {
  const wrong = mistakes.filter(({ missing }) => !missing).length;
  return wrong ? count(wrong, "mistake") : `${count(mistakes.length, "thing")} to fill in`;
}

/** All that there is room for on a phone. */
export function headline({ mistakes, answer }: Checked, game: Row): string {
  if (mistakes.length > 0) return mistakesText(mistakes);
  if (answer?.quote?.success) return `Odds: ${percent(answer.quote.success.value)}`;
  return answer?.refusal?.code === "not_allowed"
    ? "Odds: refused"
    : hasShops(game)
      ? "Odds"
      : "No shops";
}

export function MistakeList({ mistakes, goTo }: { mistakes: Located[]; goTo(to: Located): void }) {
  return (
    <div class="mistakes">
      <h3>{mistakesText(mistakes)}</h3>
      {mistakes.slice(0, MAX_LISTED).map((mistake, n) => (
        <button
          key={n}
          type="button"
          class={mistake.missing ? undefined : "danger"}
          onClick={() => goTo(mistake)}
        >
          <b>{mistake.trail.join(" › ")}</b> {mistake.message}
        </button>
      ))}
    </div>
  );
}

/** How to put a change of this field: a choice moves to an option, and money is in coins. */
function wordingOf(field: Row, start: unknown, game: Row): (amount: number) => string {
  const coins = coinsOf(game);
  if (field.kind === "money" && coins.length > 0) {
    return (amount) => `${amount > 0 ? "+" : ""}${moneyText(coins, amount)}`;
  }
  if (field.kind === "yes_no") return (amount) => (amount > 0 ? "to yes" : "to no");
  const options = rowsOf(field.options).map((option, n) => ({ value: n, ...option }) as Row);
  const from = options.find(({ id }) => id === (start ?? field.default)) ?? options[0];
  return (amount) => {
    const to = options.find(({ value }) => value === Number(from?.value) + amount);
    return to && !field.starts_as ? `to ${to.label}` : signed(amount);
  };
}

function Change({ spread, game }: { spread: Spread; game: Row }) {
  const group = spread.character === "party" ? "party" : "sheet";
  const own = rowsOf(game[group]).find(({ id }) => id === spread.field);
  const field = own ?? { label: "Purse", kind: "money" };
  const start = valueAt(game, `sample.${group}.${spread.field}`);
  return (
    <div>
      <dt>{textOf(field.label)}</dt>
      <dd>{spreadText(spread, wordingOf(field, start, game))}</dd>
    </div>
  );
}

function Chances({ quote, game }: { quote: Quote; game: Row }) {
  // In the game's order, and with those that cannot happen.
  const chances = new Map(quote.outcomes?.map(({ label, chance }) => [label, chance.value]));
  const labels = new Set(
    rowsOf(valueAt(game, "buy.outcomes")).map(({ label }) =>
      textOf(label).replace(/\{.*?\}/g, "…"),
    ),
  );
  return (
    <>
      {quote.success && (
        <div class="chance">
          <b>{percent(quote.success.value)}</b>
          <span>chance of success</span>
          <Meter chance={quote.success.value} />
        </div>
      )}
      <dl class="facts">
        {[...labels].map((label) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{percent(chances.get(label) ?? 0)}</dd>
          </div>
        ))}
      </dl>
      <dl class="facts changes">
        {quote.changes.map((spread, n) => (
          <Change key={n} {...{ spread, game }} />
        ))}
      </dl>
      <Modifiers modifiers={quote.modifiers} rolled={!quote.diceless} />
      <Notes notes={quote.notes} />
    </>
  );
}

export function Odds({ checked, game, online }: { checked: Checked; game: Row; online: boolean }) {
  const { quote, refusal, price_text, game: quoted = game } = checked.answer ?? {};
  let waiting = online ? "Working out the odds…" : "The odds return when the server is back.";
  if (!hasShops(game)) waiting = "This game has no shops, so there are no odds to show.";
  return (
    <div class="odds" aria-live="polite" aria-busy={checked.busy}>
      {price_text && <p class="eyebrow">Price: {price_text}</p>}
      {quote && <Chances quote={quote} game={quoted} />}
      {refusal && (
        <p>
          {refusal.code === "not_allowed" && <b>Refused: </b>}
          {refusal.message}
        </p>
      )}
      {!quote && !refusal && <p class="muted">{waiting}</p>}
    </div>
  );
}
