import { type Modifier, type Note, type Quote, RefusedError } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useAnswer } from "../hooks.ts";
import type { AnyCommand } from "../schema.ts";
import { costText, isCertain, movesText, scaleOf } from "../scores.ts";
import { Facts } from "../widgets.tsx";
import { duration, modifiersLabel, NOTE_MARKS, percent, signed, span } from "../words.ts";

const MOST_CHIPS = 7;

/** The odds of a command, kept fresh as it and the table change. */
export function useQuote(command: AnyCommand | null) {
  const { table, system, revision } = usePanel();
  const quotable = command && system.commands.get(command.type)?.quotable;
  const { value, error, busy } = useAnswer(quotable ? () => table.quote(command) : null, [
    JSON.stringify(command),
    revision,
    system,
  ]);
  const refusal = error instanceof RefusedError ? error : undefined;
  // Odds that are out of reach are no fault: the command itself would go through.
  const unknown = refusal?.code === "too_many_outcomes" ? refusal.message : "";
  return { quote: value, refusal: unknown ? undefined : refusal, unknown, busy };
}

export function Waits({ quote }: { quote: Quote }) {
  const { gm } = usePanel();
  const waits = quote.waits.filter((who) => !gm || who !== "the GM");
  return waits[0] ? <p class="note">This will wait for {waits.join(" and ")} to agree.</p> : null;
}

export function Modifiers(props: { modifiers?: Modifier[] | null; rolled: boolean }) {
  const { modifiers, rolled } = props;
  if (!modifiers?.length) return null;
  return (
    <ul class="chips" aria-label={modifiersLabel(rolled)}>
      {modifiers.map(({ name, value }, index) => (
        <li key={index}>
          {name} <b>{signed(value)}</b>
        </li>
      ))}
    </ul>
  );
}

export function Notes({ notes }: { notes?: Note[] | null }) {
  return (
    <>
      {notes?.map(({ text, mark }, index) => (
        <p key={index} class="note">
          {mark && <span class={`tag ${mark}`}>{NOTE_MARKS[mark]}</span>} {text}
        </p>
      ))}
    </>
  );
}

export function Meter({ chance }: { chance: number }) {
  const level = chance >= 0.65 ? "good" : chance >= 0.3 ? "fair" : "poor";
  return (
    <span class={`meter ${level}`}>
      <span style={{ width: `${chance * 100}%` }} />
    </span>
  );
}

export function Odds({ quote, busy }: { quote: Quote; busy?: boolean }) {
  const panel = usePanel();
  const { system } = panel;
  const hours = quote.hours.map(({ amount }) => amount);
  const certain = isCertain(quote);
  const outcomes = [...(quote.outcomes ?? [])].sort((a, b) => b.chance.value - a.chance.value);
  const bare = !quote.success && quote.changes.length === 0 && outcomes.length < 2;
  const [mainScore] = Object.values(system.scores);
  return (
    <div class="odds" aria-live="polite" aria-busy={busy}>
      {bare && <p class="strong">{quote.title}</p>}
      {certain && <p class="price">{costText(panel, quote) || "No roll needed"}</p>}
      {quote.success && !certain && (
        <div class="chance">
          <b>{percent(quote.success.value)}</b>
          <span>chance of success</span>
          <Meter chance={quote.success.value} />
        </div>
      )}
      <Facts
        facts={(outcomes[1] ? outcomes : []).map(({ label, chance }) => ({
          label,
          text: percent(chance.value),
        }))}
      />
      <dl class="facts">
        {quote.changes.map((spread, index) => (
          <div key={index}>
            <dt>
              {spread.name}: {scaleOf(panel, spread).label}
            </dt>
            <dd>{movesText(panel, spread)}</dd>
          </div>
        ))}
        {quote.success && quote.changes.length === 0 && mainScore && (
          <div>
            <dt>{mainScore}</dt>
            <dd>No change</dd>
          </div>
        )}
        {hours.some(Boolean) && (
          <div>
            <dt>Time</dt>
            <dd>{span(hours, duration)}</dd>
          </div>
        )}
        {quote.forecasts.map(({ label, chance }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{percent(chance.value)}</dd>
          </div>
        ))}
      </dl>
      {quote.modifiers.length > MOST_CHIPS ? (
        <details>
          <summary>Modifiers ({quote.modifiers.length})</summary>
          <Modifiers modifiers={quote.modifiers} rolled={!quote.diceless} />
        </details>
      ) : (
        <Modifiers modifiers={quote.modifiers} rolled={!quote.diceless} />
      )}
      <Notes notes={quote.notes} />
      <Waits quote={quote} />
    </div>
  );
}
