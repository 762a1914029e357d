import { useLayoutEffect, useState } from "preact/hooks";
import { isWare } from "./events.ts";
import type { Card, Phase, Scheduler } from "./scheduler.ts";
import { play, type Sound } from "./sound.ts";

function resultOf({ event, grade }: Card): Sound | undefined {
  if (isWare(event)) return "ware";
  return grade ?? (event.success == null ? undefined : event.success ? "success" : "failure");
}

/** A sound as each card enters a phase. Only `landed` has one that depends on the result. */
export function useSounds({ cards, options: { sound: volume } }: Scheduler): void {
  const [heard] = useState(() => new WeakMap<Card, Phase>());
  useLayoutEffect(() => {
    for (const card of cards.filter((one) => heard.get(one) !== one.phase)) {
      const { phase, tumble, firstLands, allLand } = card;
      heard.set(card, phase);
      const result = phase === "landed" && resultOf(card);
      if (result) play(result, volume);
      else if (phase === "rolling") play("dice", volume, tumble / 1000);
      else if (phase === "following") play("dice", volume, (allLand - firstLands) / 1000);
    }
  });
}
