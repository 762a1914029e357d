import { useRef } from "preact/hooks";
import { WealthBar } from "./bar.tsx";
import { CallCard } from "./call-card.tsx";
import { ResultCard } from "./card.tsx";
import { callOf, isWare } from "./events.ts";
import type { Card, Scheduler } from "./scheduler.ts";
import { Tray } from "./tray.tsx";
import { useFitting } from "./use-fitting.ts";
import { useSliding } from "./use-sliding.ts";
import { useSounds } from "./use-sounds.ts";
import { WareCard } from "./ware-card.tsx";

function cardFor(card: Card, scheduler: Scheduler) {
  const [call, party] = [callOf(card.event), scheduler.party ?? new Map()];
  if (call) {
    return (
      <CallCard key={`call ${call}`} card={card} parts={scheduler.partsOf(call)} party={party} />
    );
  }
  if (isWare(card.event)) return <WareCard key={card.key} card={card} party={party} />;
  return <ResultCard key={card.key} card={card} />;
}

export function Overlay({ scheduler, notice }: { scheduler: Scheduler; notice: string }) {
  const { options, party } = scheduler;
  const stack = useRef<HTMLDivElement>(null);
  useFitting(stack);
  useSliding(stack, options.motion);
  useSounds(scheduler);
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
          scheduler.drawn.map((card) => cardFor(card, scheduler))
        )}
      </div>
      {!notice && party && options.bar !== "off" && <WealthBar party={party} />}
      <Tray scheduler={scheduler} />
    </main>
  );
}
