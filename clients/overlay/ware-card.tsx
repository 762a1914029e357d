// A ware that the GM shows on the stream.
import { lookOf } from "../sdk/looks.ts";
import { Portrait } from "../ui/portrait.tsx";
import { coloursOf, Odds } from "./card-parts.tsx";
import type { Card, Party } from "./scheduler.ts";
import { numeral } from "./words.ts";

const MAX_FACTS = 6;

export function WareCard({ card: { event, odds, phase }, party }: { card: Card; party: Party }) {
  if (!odds?.ware) return null;
  const { name, price_text, note, details = [], stock } = odds.ware;
  const buyers = (odds.buyers ?? []).filter(({ character }) => party.has(character) && stock !== 0);
  return (
    <article class="card ware" data-seq={event.seq} data-phase={phase}>
      <header>
        <h1>{name}</h1>
        <span class="seal">
          {stock == null ? "For sale" : stock ? `${numeral(stock)} left` : "Sold out"}
        </span>
      </header>
      <p class="price">{price_text}</p>
      {note && <p class="comment">{note}</p>}
      {details.length > 0 && (
        <ul class="facts">
          {details.slice(0, MAX_FACTS).map(({ label, value }, at) => (
            <li key={at}>
              {label} <b>{value}</b>
            </li>
          ))}
        </ul>
      )}
      {buyers.length > 0 && <p class="more">Chance to buy it</p>}
      {buyers.length > 0 && (
        <ul class="lines">
          {buyers.map(({ character: id, name, chance }) => {
            const look = lookOf(party.get(id), id, party);
            return (
              <li key={id} style={coloursOf(look)}>
                <Portrait character={{ ...party.get(id), name }} look={look} />
                <span class="whose">{name}</span>
                <Odds chance={chance} />
              </li>
            );
          })}
        </ul>
      )}
    </article>
  );
}
