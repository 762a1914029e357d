// A card's dice and totals.
import type { Die, Rolled } from "../sdk/index.ts";
import { marksInWords } from "../ui/dice/marks.ts";
import { DieFace } from "./die.tsx";
import { numeral, unbroken } from "./words.ts";

const MAX_DICE = 20;
const MAX_REPEATED_DICE = 24;
const MAX_BRIEF_DICE = 4;

interface RollProps {
  roll: Rolled;
  tumbling: boolean;
}

const totalOf = (roll: Rolled) => (roll.total === null ? "Void" : numeral(roll.total));
const poolSize = (dice: number) => (dice > 4 ? "large" : dice > 2 ? "medium" : "small");

/** The dice that explosions and rerolls add would give them away, so they wait for the rest. */
function diceOf({ roll: { dice }, tumbling }: RollProps): Die[] {
  if (!tumbling) return dice;
  const firsts = new Map<Die["term"], number>();
  for (const { term, exploded, rerolled } of dice) {
    firsts.set(term, (firsts.get(term) ?? 0) + 1 - Number(!!exploded) - Number(!!rerolled));
  }
  return dice.filter(({ term }) => {
    const left = firsts.get(term) ?? 0;
    firsts.set(term, left - 1);
    return left > 0;
  });
}

export function More({ count, what }: { count: number; what: string }) {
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

function Dice({ roll, tumbling, first = 0 }: RollProps & { first?: number }) {
  const dice = diceOf({ roll, tumbling });
  return (
    <div class="dice">
      {dice.slice(0, MAX_DICE).map((die, place) => (
        <DieFace key={place} die={die} roll={roll} place={first + place} tumbling={tumbling} />
      ))}
      <More count={dice.length - MAX_DICE} what="dice" />
    </div>
  );
}

export function Roll({ roll, tumbling, minor }: RollProps & { minor: boolean }) {
  const total = totalOf(roll);
  return (
    <div class="roll" data-minor={minor} data-pool={poolSize(diceOf({ roll, tumbling }).length)}>
      <Dice roll={roll} tumbling={tumbling} />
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

/** For one row among several. */
export function BriefRoll(props: RollProps) {
  return (
    <>
      {diceOf(props).length <= MAX_BRIEF_DICE && <Dice {...props} />}
      {props.tumbling ? <span class="due" /> : <strong class="total">{totalOf(props.roll)}</strong>}
    </>
  );
}

/** Repeats and lists have no main roll, so every total shows. Repeats share their one formula. */
export function Repeats({ rolls, tumbling }: { rolls: Rolled[]; tumbling: boolean }) {
  const withDice = rolls.flatMap((roll) => diceOf({ roll, tumbling })).length <= MAX_REPEATED_DICE;
  const alike = rolls.every(({ formula, label }) => formula === rolls[0]?.formula && !label);
  return (
    <>
      {alike && <span class="formula">{`${rolls[0]?.formula}, ${rolls.length} times`}</span>}
      <ul class="repeats">
        {rolls.map((roll, at) => (
          <li key={at}>
            {!alike && <span class="formula">{roll.label || roll.formula}</span>}
            {withDice && <Dice roll={roll} tumbling={tumbling} first={at} />}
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
