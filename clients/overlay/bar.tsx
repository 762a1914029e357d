import { useRef } from "preact/hooks";
import type { Character } from "../sdk/index.ts";
import type { Party } from "./scheduler.ts";
import { numeral, scoreName, signed } from "./words.ts";

const MAX_MEMBERS = 12;

function Score({ field, value }: { field: string; value: number }) {
  const last = useRef({ value, by: 0, moves: 0 });
  if (last.current.value !== value) {
    last.current = { value, by: value - last.current.value, moves: last.current.moves + 1 };
  }
  const { by, moves } = last.current;
  // A new key makes a new element, which plays its animation from the start.
  return (
    <span class="score" key={moves} data-up={by ? by > 0 : undefined}>
      <strong data-field={field}>{numeral(value)}</strong>
      <span class="field">{scoreName(field)}</span>
      {by !== 0 && <span class="delta">{signed(by)}</span>}
    </span>
  );
}

function Member({ character: { name, condition, scores } }: { character: Character }) {
  return (
    <li class="member">
      <span class="who">
        <span class="name">{name}</span>
        {condition && <span class="condition">{condition}</span>}
      </span>
      {Object.entries(scores).map(([field, value]) => (
        <Score key={field} field={field} value={value} />
      ))}
    </li>
  );
}

/** The public characters, with those that someone plays first. */
export function WealthBar({ party }: { party: Party }) {
  const unplayed = (character: Character) => Number(!character.owners?.length);
  const members = [...party.values()].sort((a, b) => unplayed(a) - unplayed(b));
  return (
    <ul class="bar" aria-label="Party Wealth">
      {members.slice(0, MAX_MEMBERS).map((character) => (
        <Member key={character.id} character={character} />
      ))}
    </ul>
  );
}
