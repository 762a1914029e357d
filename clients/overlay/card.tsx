import type { Change } from "../sdk/index.ts";
import { type Grade, isPlain } from "../ui/dice/grades.ts";
import { Portrait } from "../ui/portrait.tsx";
import { isGain } from "../ui/scores.ts";
import { modifiersLabel } from "../ui/words.ts";
import { hasLanded, Odds, Seal, tumbleOf, Warning } from "./card-parts.tsx";
import { CartLines } from "./cart.tsx";
import { titleBeforeDice } from "./events.ts";
import { More, Repeats, Roll } from "./rolls.tsx";
import type { Card } from "./scheduler.ts";
import { numeral, scoreName, signed } from "./words.ts";

const MAX_ROWS = 4;
const MAX_MODIFIERS = 6;

/** A star and a skull, in a box of 24. */
const GRADES: Record<Grade, { word: string; path: string }> = {
  critical: { word: "Critical", path: "M12 0l3 9 9 3-9 3-3 9-3-9-9-3 9-3z" },
  fumble: {
    word: "Fumble",
    path:
      "M12 1C6 1 2 5 2 10c0 3.5 1.5 6 4 7.5V23h3v-3h1.5v3h3v-3H15v3h3v-5.5" +
      "c2.5-1.5 4-4 4-7.5 0-5-4-9-10-9zM8 8a2.7 2.7 0 1 0 .01 0z" +
      "M16 8a2.7 2.7 0 1 0 .01 0zM12 13.5l-1.5 3h3z",
  },
};

function Banner({ grade }: { grade: Grade }) {
  const sign = (
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d={GRADES[grade].path} fill-rule="evenodd" />
    </svg>
  );
  return (
    <p class="banner">
      {sign}
      <strong>{GRADES[grade].word}</strong>
      {sign}
    </p>
  );
}

function Moved({ change }: { change: Change }) {
  const { name, field, before, after, label, before_text, after_text, burden } = change;
  return (
    <li class="change" data-gain={isGain(after - before, burden)} data-worded={Boolean(after_text)}>
      <span class="whose">
        {name} <span class="field">{label || scoreName(field)}</span>
      </span>
      <span class="before">{before_text || numeral(before)} →</span>
      <strong>{after_text || numeral(after)}</strong>
    </li>
  );
}

function Heading({ card }: { card: Card }) {
  const { event, character, look, verdict } = card;
  const [plain, landed] = [isPlain(event), hasLanded(card)];
  const name = plain ? (event.roller ?? event.by ?? "Someone") : character?.name;
  const rolls = `${name} ${event.reveals ? "rolled in secret" : "rolls"}`;
  const title = plain ? rolls : landed ? (event.title ?? "") : titleBeforeDice(event, name);
  // A long name is cut short by itself, or it would leave no room for what was done.
  const subject = name && title.startsWith(`${name} `) ? name : "";
  return (
    <header>
      {name && <Portrait character={{ ...character, name }} look={look} />}
      <h1>
        {subject && <span class="subject">{subject}</span>}
        {title.slice(subject.length)}
      </h1>
      {landed && <Seal verdict={verdict} />}
    </header>
  );
}

export function ResultCard({ card }: { card: Card }) {
  const { event, verdict, phase, odds } = card;
  const [landed, plain, cart] = [hasLanded(card), isPlain(event), event.type === "buy_list"];
  const [rolls, changes] = [event.rolls ?? [], event.changes ?? []];
  const repeated = plain && rolls.length > 1;
  const rows = repeated || cart ? [] : rolls;
  const modifiers = cart ? [] : (event.modifiers ?? []);
  const grade = landed ? card.grade : undefined;
  const wanted = odds?.lines?.length ?? 0;
  return (
    <article
      class="card"
      data-seq={event.seq}
      data-phase={phase}
      data-success={landed ? (event.success ?? undefined) : undefined}
      data-grade={grade}
      {...tumbleOf(card)}
    >
      <Heading card={card} />
      {grade && <Banner grade={grade} />}
      {plain && event.title && <p class="comment">{event.title}</p>}
      {odds?.success && (
        <Odds chance={odds.success} of={wanted > 1 ? `chance of all ${wanted}` : "chance"} />
      )}
      {cart && <CartLines card={card} />}
      {repeated && <Repeats rolls={rolls} tumbling={phase === "rolling"} />}
      {rows.slice(0, phase === "rolling" ? 1 : MAX_ROWS).map((roll, at) => (
        <Roll key={at} roll={roll} minor={at > 0} tumbling={at ? !landed : phase === "rolling"} />
      ))}
      {landed && <More count={rows.length - MAX_ROWS} what="rolls" />}
      {landed && modifiers.length > 0 && (
        <ul class="modifiers" aria-label={modifiersLabel(rolls.length > 0)}>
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
      {landed && <Warning verdict={verdict} />}
    </article>
  );
}
