// What the kinds of card share.
import type { Chance, Verdict } from "../sdk/index.ts";
import type { FullLook } from "../sdk/looks.ts";
import { percent } from "../ui/words.ts";
import type { Card } from "./scheduler.ts";

export const MAX_LINES = 8;

export const hasLanded = ({ phase }: Card) => phase === "landed" || phase === "leaving";

export const coloursOf = ({ colour, ink }: FullLook) => ({ "--own": colour, "--ink": ink });

/** For the element that holds a card's dice. */
export const tumbleOf = ({ look, tumble, thrown }: Card) => ({
  "data-thrown": thrown,
  style: { ...coloursOf(look), "--tumble": `${tumble}ms` },
});

export function Seal({ verdict }: { verdict: Verdict | null }) {
  if (!verdict || verdict.state === "failed") return null;
  const text = verdict.state === "verified" ? "✓ Verified" : "Unverified";
  return <span class={`seal ${verdict.state}`}>{text}</span>;
}

export function Warning({ verdict }: { verdict: Verdict | null }) {
  return verdict?.state === "failed" ? (
    <p class="warning" role="alert">
      <b>Dice check failed.</b> {verdict.reason}
    </p>
  ) : null;
}

export function Odds({ chance, of }: { chance: Chance; of?: string }) {
  return (
    <p class="odds">
      <b>{percent(chance.value)}</b>
      {of && <span>{of}</span>}
      <span class="meter" style={{ "--chance": chance.value }} />
    </p>
  );
}
