import { useLayoutEffect, useRef } from "preact/hooks";
import { WealthBar } from "./bar.tsx";
import { ResultCard } from "./card.tsx";
import type { Scheduler } from "./scheduler.ts";
import { Tray } from "./tray.tsx";

/** Slide cards to where a new or growing one has pushed them. */
function useSliding(enabled: boolean) {
  const stack = useRef<HTMLDivElement>(null);
  const tops = useRef(new WeakMap<Element, number>());
  useLayoutEffect(() => {
    const cards = [...(stack.current?.children ?? [])] as HTMLElement[];
    for (const [place, card] of cards.entries()) {
      const moved = (tops.current.get(card) ?? card.offsetTop) - card.offsetTop;
      tops.current.set(card, card.offsetTop);
      if (!enabled || !moved || place === 0 || card.offsetLeft !== cards[0]?.offsetLeft) continue;
      const transform = [`translateY(${moved}px)`, "translateY(0)"];
      card.animate({ transform }, { duration: 250, easing: "ease-out", composite: "add" });
    }
  });
  return stack;
}

export function Overlay({ scheduler, notice }: { scheduler: Scheduler; notice: string }) {
  const { options, cards, party } = scheduler;
  const stack = useSliding(options.motion);
  return (
    <main
      class="overlay"
      data-theme={options.theme}
      data-position={options.position}
      data-bar={options.bar}
      data-motion={options.motion}
      style={{ "--scale": options.scale }}
    >
      <div class="stack" ref={stack} aria-live="polite">
        {notice ? (
          <article class="card notice" role="alert">
            <h1>The vttbridge overlay is off</h1>
            <p>{notice}</p>
          </article>
        ) : (
          cards.map((card) => <ResultCard key={card.key} card={card} />)
        )}
      </div>
      {!notice && party && options.bar !== "off" && <WealthBar party={party} />}
      <Tray scheduler={scheduler} />
    </main>
  );
}
