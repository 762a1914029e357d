/** 3D dice over the page, for whoever asks for them. */
import { useEffect, useRef } from "preact/hooks";
import { fitsTray, handfulsOf, timesOf } from "../dice3d/plan.ts";
import { useTray } from "../dice3d/use-tray.ts";
import type { Table } from "../sdk/index.ts";
import { ownerOf } from "../sdk/looks.ts";
import { followNaturals, gradeOf, type Naturals } from "../ui/dice/grades.ts";
import { Labelled } from "../ui/forms/fields.tsx";
import { newField } from "../ui/schema.ts";
import { isOffStream } from "../ui/words.ts";
import { loadSettings, saveSettings, useStorage } from "./storage.ts";

/** Dice hide the page, so they leave soon. */
const LYING_MS = 2000;
/** With so many throws on the page, further rolls get only their cards. */
const MAX_THROWS = 4;
/** Dice on a phone are as large as on a screen of this many pixels, where there is room. */
const SMALLEST_SCREEN = 560;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export function useThrownDice(table: Table) {
  useStorage();
  const tray = useTray(loadSettings().thrownDice && !reducedMotion.matches);
  const naturals = useRef<Naturals>({});
  useEffect(() => {
    if (!tray) return;
    return followNaturals(table, (now) => {
      naturals.current = now;
    });
  }, [table, tray]);
  useEffect(() => {
    if (!tray) return;
    let leaving: number[] = [];
    // The server has already left out of each event whatever this seat may not see.
    return table.on("event", (event, { live }) => {
      const [now, { state }] = [Date.now(), table];
      leaving = leaving.filter((time) => time > now);
      if (!state || !live || document.hidden || reducedMotion.matches) return;
      if (state.seat.role === "spectator") {
        tray.keep((seq) => !state.offStream.has(seq));
        if (isOffStream(event, state.offStream)) return;
      }
      tray.arrange(
        [...document.querySelectorAll("aside.screen")].map((log) => log.getBoundingClientRect()),
        Math.max(1, SMALLEST_SCREEN / Math.min(innerWidth, innerHeight)),
      );
      if (!fitsTray(event.rolls ?? []) || leaving.length >= MAX_THROWS || !tray.ready) return;
      const [first, rest] = timesOf(event);
      const [firstLands, allLand] = [now + first, now + first + rest];
      const { look } = ownerOf(event, state.characters);
      const graded = { ...event, grade: gradeOf(event, naturals.current) };
      leaving.push(allLand + LYING_MS);
      tray.throw(event.seq, handfulsOf(graded, now, firstLands, allLand), look, allLand + LYING_MS);
    });
  }, [table, tray]);
}

export function DiceChoice() {
  useStorage();
  return (
    <section class="box" aria-label="3D dice">
      <h2>3D dice</h2>
      <Labelled
        field={newField("thrownDice", "flag", { label: "Throw dice across this screen" })}
        value={loadSettings().thrownDice}
        onChange={(on) => saveSettings({ thrownDice: Boolean(on) })}
      />
      {reducedMotion.matches && (
        <p class="muted">This device is set to reduce motion, so dice stay flat.</p>
      )}
    </section>
  );
}
