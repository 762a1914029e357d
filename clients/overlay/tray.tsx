import { useLayoutEffect, useState } from "preact/hooks";
import { handfulsOf } from "../dice3d/plan.ts";
import { useTray } from "../dice3d/use-tray.ts";
import type { Scheduler } from "./scheduler.ts";

/** Dice hide the video, so they leave sooner than their card. */
const LYING_MS = 4000;

/** Throws the dice of each new card, and takes them away if the card goes. */
export function Tray({ scheduler }: { scheduler: Scheduler }) {
  const { options, cards } = scheduler;
  const tray = useTray(options.dice === "3d" && options.motion);
  const [seen] = useState(() => new Set<number>());
  useLayoutEffect(() => {
    // Cards grow and move, so their whole column is kept clear.
    const covered = [...document.querySelectorAll(".stack, .bar")];
    tray?.arrange(
      covered.map((element) => element.getBoundingClientRect()),
      options.scale,
    );
    scheduler.trayReady = Boolean(tray?.ready);
    const showing = new Set(cards.map(({ key }) => key));
    tray?.keep((key) => showing.has(key));
    for (const key of seen) if (!showing.has(key)) seen.delete(key);
    for (const card of cards.filter(({ key, thrown }) => thrown && !seen.has(key))) {
      const { key, look, tumble, firstLands, allLand } = card;
      const event = { ...card.event, grade: card.grade };
      seen.add(key);
      const leaves = allLand + Math.min(LYING_MS, options.duration * 1000);
      tray?.throw(key, handfulsOf(event, firstLands - tumble, firstLands, allLand), look, leaves);
    }
  });
  return null;
}
