// The lines of a shopping list. Until the dice land, neither their order nor their number tells
// what was bought.
import { percent } from "../ui/words.ts";
import { hasLanded, MAX_LINES } from "./card-parts.tsx";
import { ordered } from "./events.ts";
import { BriefRoll, More } from "./rolls.tsx";
import type { Card } from "./scheduler.ts";

export function CartLines({ card }: { card: Card }) {
  const { event, odds, phase } = card;
  const [goods, rolls, chances] = [ordered(event), event.rolls ?? [], odds?.lines ?? []];
  const inTurn = chances.map(({ label }) => label);
  const names = [...new Set([...inTurn, ...goods.map(({ name }) => name).sort()])];
  const landed = hasLanded(card);
  const lines = names.slice(0, MAX_LINES).map((name) => {
    const own = goods.filter((line) => line.name === name);
    const sum = (some: typeof own) => some.reduce((all, { quantity }) => all + quantity, 0);
    const [wanted, got] = [sum(own), sum(own.filter(({ result }) => result === "bought"))];
    const chance = chances.find(({ label }) => label === name)?.chance;
    const roll = rolls.find(({ label }) => label?.startsWith(`${name}: `));
    const first = roll === rolls[0];
    // Several of one ware have a roll and a chance each.
    const single = inTurn.indexOf(name) === inTurn.lastIndexOf(name) && wanted === 1;
    return (
      <li key={name} data-got={landed ? got > 0 : undefined}>
        <span class="whose">
          {wanted > 1 ? `${wanted} × ${name}` : name} <span class="field">{own[0]?.price}</span>
        </span>
        {single && roll && (first || phase !== "rolling") && (
          <BriefRoll roll={roll} tumbling={first ? phase === "rolling" : !landed} />
        )}
        {single && chance && <span class="chance">{percent(chance.value)}</span>}
        <b class="got">{landed && (got === wanted ? "✓" : got ? `${got} ✓` : "✕")}</b>
      </li>
    );
  });
  return (
    <>
      <ul class="lines">{lines}</ul>
      <More count={names.length - MAX_LINES} what="items" />
    </>
  );
}
