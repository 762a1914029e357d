import type { Change, Rolled, Verdict } from "../sdk/index.ts";
import { marksInWords } from "../ui/dice/marks.ts";
import { MODIFIERS } from "../ui/words.ts";
import { DieFace } from "./die.tsx";
import type { Card } from "./scheduler.ts";
import { numeral, scoreName, signed, unbroken } from "./words.ts";

const MAX_DICE = 20;
const MAX_REPEATED_DICE = 24;
const MAX_ROWS = 4;
const MAX_MODIFIERS = 6;

const totalOf = (roll: Rolled) => (roll.total === null ? "Void" : numeral(roll.total));
const poolSize = (dice: number) => (dice > 4 ? "large" : dice > 2 ? "medium" : "small");

function More({ count, what }: { count: number; what: string }) {
  return count > 0 ? <span class="more">{`+${count} more ${what}`}</span> : null;
}

function Marks({ rolls }: { rolls: Rolled[] }) {
  return (
    <>
      {marksInWords(rolls).map(({ mark, text }) => (
        <b key={mark} class="marked" data-mark={mark}>
          {text}
        </b>
      ))}
    </>
  );
}

function Roll({ roll, tumbling, minor }: { roll: Rolled; tumbling: boolean; minor: boolean }) {
  const total = totalOf(roll);
  return (
    <div class="roll" data-minor={minor} data-pool={poolSize(roll.dice.length)}>
      <div class="dice">
        {roll.dice.slice(0, MAX_DICE).map((die, place) => (
          <DieFace key={place} die={die} roll={roll} place={place} tumbling={tumbling} />
        ))}
        <More count={roll.dice.length - MAX_DICE} what="dice" />
      </div>
      <div class="asked">
        {roll.label && <span class="label">{unbroken(roll.label)}</span>}
        <span class="formula">{roll.formula}</span>
        {!tumbling && <Marks rolls={[roll]} />}
      </div>
      {!tumbling && (
        <strong class="total" data-long={total.length > 4}>
          {total}
        </strong>
      )}
    </div>
  );
}

/** Repeats and lists have no main roll, so every total shows. Repeats share their one formula. */
function Repeats({ rolls, tumbling }: { rolls: Rolled[]; tumbling: boolean }) {
  const withDice = rolls.flatMap((roll) => roll.dice).length <= MAX_REPEATED_DICE;
  const alike = rolls.every(({ formula, label }) => formula === rolls[0]?.formula && !label);
  return (
    <>
      {alike && <span class="formula">{`${rolls[0]?.formula}, ${rolls.length} times`}</span>}
      <ul class="repeats">
        {rolls.map((roll, at) => (
          <li key={at}>
            {!alike && <span class="formula">{roll.label || roll.formula}</span>}
            {withDice && (
              <div class="dice">
                {roll.dice.map((die, place) => (
                  <DieFace
                    key={place}
                    die={die}
                    roll={roll}
                    place={at + place}
                    tumbling={tumbling}
                  />
                ))}
              </div>
            )}
            {!tumbling && <strong class="total">{totalOf(roll)}</strong>}
          </li>
        ))}
      </ul>
      {!tumbling && marksInWords(rolls).length > 0 && (
        <p>
          <Marks rolls={rolls} />
        </p>
      )}
    </>
  );
}

function Moved({ change }: { change: Change }) {
  const { name, field, before, after, label, before_text, after_text } = change;
  return (
    <li class="change" data-up={after > before} data-worded={Boolean(after_text)}>
      <span class="whose">
        {name} <span class="field">{label || scoreName(field)}</span>
      </span>
      <span class="before">{before_text || numeral(before)} →</span>
      <strong>{after_text || numeral(after)}</strong>
    </li>
  );
}

function Seal({ verdict }: { verdict: Verdict }) {
  const text = verdict.state === "verified" ? "✓ Verified" : "Unverified";
  return <span class={`seal ${verdict.state}`}>{text}</span>;
}

export function ResultCard({ card }: { card: Card }) {
  const { event, verdict, phase } = card;
  const landed = phase === "landed" || phase === "leaving";
  const [rolls, changes, modifiers] = [
    event.rolls ?? [],
    event.changes ?? [],
    event.modifiers ?? [],
  ];
  const plain = event.type === "roll" || event.type === "reveal";
  const repeated = plain && rolls.length > 1;
  const rows = repeated ? [] : rolls;
  return (
    <article
      class="card"
      data-seq={event.seq}
      data-phase={phase}
      data-success={landed ? (event.success ?? undefined) : undefined}
      style={{ "--tumble": `${card.tumble}ms` }}
    >
      <header>
        <h1>
          {plain
            ? `${event.roller ?? event.by ?? "Someone"} ${event.reveals ? "rolled in secret" : "rolls"}`
            : event.title}
        </h1>
        {landed && verdict && verdict.state !== "failed" && <Seal verdict={verdict} />}
      </header>
      {plain && event.title && <p class="comment">{event.title}</p>}
      {repeated && <Repeats rolls={rolls} tumbling={phase === "rolling"} />}
      {rows.slice(0, phase === "rolling" ? 1 : MAX_ROWS).map((roll, at) => (
        <Roll key={at} roll={roll} minor={at > 0} tumbling={at ? !landed : phase === "rolling"} />
      ))}
      {landed && <More count={rows.length - MAX_ROWS} what="rolls" />}
      {landed && modifiers.length > 0 && (
        <ul class="modifiers" aria-label={MODIFIERS}>
          {modifiers.slice(0, MAX_MODIFIERS).map(({ name, value }, at) => (
            <li key={at}>
              {name} <b>{signed(value)}</b>
            </li>
          ))}
          {modifiers.length > MAX_MODIFIERS && <li>…</li>}
        </ul>
      )}
      {landed && changes.length > 0 && (
        <ul class="changes">
          {changes.slice(0, MAX_ROWS).map((change, at) => (
            <Moved key={at} change={change} />
          ))}
        </ul>
      )}
      {landed && <More count={changes.length - MAX_ROWS} what="changes" />}
      {landed && event.outcome && <p class="outcome">{event.outcome}</p>}
      {landed && verdict?.state === "failed" && (
        <p class="warning" role="alert">
          <b>Dice check failed.</b> {verdict.reason}
        </p>
      )}
    </article>
  );
}
