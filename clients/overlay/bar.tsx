import { useRef } from "preact/hooks";
import type { Character, Wording } from "../sdk/index.ts";
import { type FullLook, lookOf } from "../sdk/looks.ts";
import { Portrait } from "../ui/portrait.tsx";
import { isGain, PARTY } from "../ui/scores.ts";
import { own } from "../ui/words.ts";
import type { Party } from "./scheduler.ts";
import { numeral, scoreName, signed } from "./words.ts";

const MAX_MEMBERS = 12;

function Score({ field, value, words }: { field: string; value: number; words?: Wording }) {
  const last = useRef({ value, by: 0, moves: 0 });
  if (last.current.value !== value) {
    last.current = { value, by: value - last.current.value, moves: last.current.moves + 1 };
  }
  const { by, moves } = last.current;
  // A new key makes a new element, which plays its animation from the start.
  return (
    <span class="score" key={moves} data-gain={by ? isGain(by, words?.burden) : undefined}>
      <strong data-field={field} data-long={Boolean(words?.text?.[4])}>
        {words?.text || numeral(value)}
      </strong>
      <span class="field">{words?.label ?? scoreName(field)}</span>
      {by !== 0 && !words?.text && <span class="delta">{signed(by)}</span>}
    </span>
  );
}

function Member({ character, look }: { character: Character; look: FullLook }) {
  const { id, name, condition, scores, words = {} } = character;
  return (
    <li class="member">
      {id !== PARTY.id && <Portrait character={character} look={look} />}
      <span class="who">
        <span class="name">{name}</span>
        {condition && <span class="condition">{condition}</span>}
      </span>
      {Object.entries(scores).map(([field, value]) => (
        <Score key={field} field={field} value={value} words={own(words, field)} />
      ))}
    </li>
  );
}

/** Whoever has a score: the party, and then the public characters, those that someone plays first. */
export function WealthBar({ party }: { party: Party }) {
  const unplayed = ({ id, owners }: Character) => (id === PARTY.id ? -1 : Number(!owners?.length));
  const members = [...party.values()]
    .filter(({ scores }) => Object.keys(scores).length > 0)
    .sort((a, b) => unplayed(a) - unplayed(b));
  if (members.length === 0) return null;
  return (
    <ul class="bar" aria-label="Party Wealth">
      {members.slice(0, MAX_MEMBERS).map((character) => (
        <Member
          key={character.id}
          character={character}
          look={lookOf(character, character.id, party)}
        />
      ))}
    </ul>
  );
}
