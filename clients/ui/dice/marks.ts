/** What stands out among dice. No DOM, so the log and the overlay agree. */
import type { Die, Rolled } from "../../sdk/index.ts";

/** Whether a 1 or a 20 is the good one depends on the game, so neither is called good or bad. */
const WORDS = {
  "natural-20": (n: number) => (n > 1 ? `Natural 20 ×${n}` : "Natural 20"),
  "natural-1": (n: number) => (n > 1 ? `Natural 1 ×${n}` : "Natural 1"),
  hit: (n: number) => (n > 1 ? `${n} hits` : "1 hit"),
  miss: (n: number) => (n > 1 ? `${n} misses` : "1 miss"),
  failed: (n: number) => (n > 1 ? `${n} failures` : "1 failure"),
};
export type Mark = keyof typeof WORDS;

/** Under `cf` alone, a die that counts as 0 is one that did not fail. */
const countsHits = ({ formula }: Rolled) => /cs|even|odd/.test(formula.replace(/\[.*?\]/g, ""));

function marksOf(die: Die, roll: Rolled): Mark[] {
  if (die.dropped || die.rerolled) return [];
  const marks: Mark[] = [];
  if (die.failure) marks.push("failed");
  else if (die.success) marks.push("hit");
  else if (die.value === 0 && countsHits(roll)) marks.push("miss");
  if (die.sides === 20 && (die.face === 20 || die.face === 1)) marks.push(`natural-${die.face}`);
  return marks;
}

/** The one mark that a die is drawn with. */
export function markOf(die: Die, roll: Rolled): Mark | "dropped" | "exploded" | "plain" {
  if (die.dropped || die.rerolled) return "dropped";
  return marksOf(die, roll)[0] ?? (die.exploded ? "exploded" : "plain");
}

export function marksInWords(rolls: Rolled[]): { mark: Mark; text: string }[] {
  const all = rolls.flatMap((roll) => roll.dice.flatMap((die) => marksOf(die, roll)));
  return (Object.keys(WORDS) as Mark[]).flatMap((mark) => {
    const n = all.filter((one) => one === mark).length;
    return n ? [{ mark, text: WORDS[mark](n) }] : [];
  });
}
