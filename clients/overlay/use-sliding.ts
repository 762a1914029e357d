import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const TIMING = { duration: 250, easing: "ease-out" };

/** Slide cards to their new places. One that grows unrolls at the same pace, so none overlap. */
export function useSliding(stack: RefObject<HTMLElement>, enabled: boolean): void {
  const [places] = useState(() => new WeakMap<Element, { top: number; height: number }>());
  useLayoutEffect(() => {
    const cards = [...(stack.current?.children ?? [])] as HTMLElement[];
    for (const card of cards) {
      const [before, now] = [places.get(card), { top: card.offsetTop, height: card.offsetHeight }];
      places.set(card, now);
      const outOfSight = card.offsetLeft >= (stack.current?.clientWidth ?? 0);
      if (!enabled || !before || outOfSight) continue;
      const [moved, grown] = [before.top - now.top, now.height - before.height];
      const transform = [`translateY(${moved}px)`, "translateY(0)"];
      const clipPath = [grown, 0].map((hidden) => `inset(-2em -2em ${hidden}px)`);
      if (moved) card.animate({ transform }, { ...TIMING, composite: "add" });
      if (grown > 0) card.animate({ clipPath }, TIMING);
    }
  });
}
