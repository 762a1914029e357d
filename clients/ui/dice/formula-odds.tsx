/** What the server makes of a formula as it is typed: its odds, or what to type instead. */
import { type FormulaOdds, RefusedError } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useAnswer } from "../hooks.ts";
import { count, messageOf, numeral, percent } from "../words.ts";

const MAX_FORMULAS = 3;

function Bars({ totals }: FormulaOdds) {
  const tallest = Math.max(...totals.map(({ chance }) => chance.value));
  return (
    <svg
      class="bars"
      viewBox={`0 0 ${totals.length} 1`}
      preserveAspectRatio="none"
      role="img"
      aria-label="The chance of each total"
    >
      {totals.map(({ low, high, chance }, at) => (
        <rect key={low} x={at + 0.08} width={0.84} y={1 - chance.value / tallest} height={1}>
          <title>
            {low === high ? numeral(low) : `${numeral(low)} to ${numeral(high)}`}:{" "}
            {percent(chance.value)}
          </title>
        </rect>
      ))}
    </svg>
  );
}

function oddsText({ lowest, highest, average, void: failure }: FormulaOdds): string {
  const [low, high] = [lowest, highest].map((end) => (end === null ? "" : numeral(end)));
  let range = low && high ? `${low} to ${high}` : low ? `${low} or more` : `${high} or less`;
  if (low === high) range = low ? `Always ${low}` : "Any total";
  const mean = low && low === high ? "" : `, average ${numeral(+average.value.toFixed(2))}`;
  return `${range}${mean}${failure ? `, ${percent(failure.value)} void` : ""}`;
}

export function Suggestions({ of, onTake }: { of: unknown; onTake(formula: string): void }) {
  if (!(of instanceof RefusedError) || of.suggestions.length === 0) return null;
  return (
    <fieldset class="quick-rolls" aria-label="Did you mean">
      {of.suggestions.map((formula) => (
        <button key={formula} type="button" class="small" onClick={() => onTake(formula)}>
          <span>{formula}</span>
        </button>
      ))}
    </fieldset>
  );
}

export function TypedOdds({ formula, onTake }: { formula: string; onTake(formula: string): void }) {
  const { table } = usePanel();
  const online = table.status.state === "online";
  const { value, error, busy } = useAnswer(
    online ? () => table.ask({ type: "roll_odds", formula }) : null,
    [formula],
  );
  const all = value?.formulas ?? [];
  return (
    <div class="typed-odds help" aria-busy={busy}>
      {all.slice(0, MAX_FORMULAS).map((odds) => (
        <p key={odds.formula}>
          <span>
            {all.length > 1 && `${odds.formula}: `}
            {oddsText(odds)}
          </span>
          {odds.totals.length > 1 && <Bars {...odds} />}
        </p>
      ))}
      {all.length > MAX_FORMULAS && <p>and {count(all.length - MAX_FORMULAS, "other")}</p>}
      {error ? <p>{messageOf(error)}</p> : null}
      <Suggestions of={error} onTake={onTake} />
    </div>
  );
}
