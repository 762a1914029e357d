// One card for a call for a roll. It fills in as the answers land, from the highest down.
import { lookOf } from "../sdk/looks.ts";
import { Portrait } from "../ui/portrait.tsx";
import { hasLanded, Seal, tumbleOf, Warning } from "./card-parts.tsx";
import { BriefRoll, More } from "./rolls.tsx";
import type { Card, Party } from "./scheduler.ts";

const MAX_ROLLERS = 12;

const totalOf = (answer?: Card) =>
  (answer && hasLanded(answer) ? answer.event.rolls?.[0]?.total : null) ?? Number.MIN_SAFE_INTEGER;

/** `parts` are the call, unless this page missed it, and its answers so far. */
export function CallCard({ card, parts, party }: { card: Card; parts: Card[]; party: Party }) {
  const call = parts.find(({ event }) => !event.call)?.event;
  const answers = parts.filter(({ event }) => event.call);
  const everyone = parts.flatMap(({ event }) => event.called ?? []);
  const rows = [...new Map(everyone.map((one) => [one.pending, one])).values()]
    .filter(({ character }) => !character || party.has(character))
    .map((called) => {
      const answer = answers.find(({ event }) => event.called?.[0]?.pending === called.pending);
      return { called, answer };
    })
    .sort((a, b) => totalOf(b.answer) - totalOf(a.answer));
  // The worst of them stands for all.
  const verdicts = answers.filter(hasLanded).map(({ verdict }) => verdict);
  const [verdict = null] = ["failed", "unverified", "verified"].flatMap((state) =>
    verdicts.filter((one) => one?.state === state),
  );
  return (
    <article class="card call" data-seq={card.event.seq} data-phase={card.phase}>
      <header>
        <h1>{call?.title ?? `The GM calls for ${card.event.title}`}</h1>
        <Seal verdict={verdict} />
      </header>
      <ol class="lines">
        {rows.slice(0, MAX_ROLLERS).map(({ called: { pending, name, character: id }, answer }) => {
          const character = answer?.character ?? party.get(id ?? "");
          const look = answer?.look ?? lookOf(character, name, party);
          const roll = answer?.event.rolls?.[0];
          return (
            <li key={pending} data-waiting={!answer} {...(answer && tumbleOf(answer))}>
              <Portrait character={{ ...character, name }} look={look} />
              <span class="whose">{name}</span>
              {answer && roll ? (
                <BriefRoll roll={roll} tumbling={!hasLanded(answer)} />
              ) : (
                <span class="field">yet to roll</span>
              )}
            </li>
          );
        })}
      </ol>
      <More count={rows.length - MAX_ROLLERS} what="rollers" />
      <Warning verdict={verdict} />
    </article>
  );
}
