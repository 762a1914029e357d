// Moving dice from where the physics left them to their spots could take one through another.
import { type Vector2, Vector3 } from "three";
import { REACH } from "./floor.ts";
import type { Pose } from "./physics.ts";

/** The distance between centres that dice are pushed to. */
const GAP = 1.6 * REACH;
/** A push builds up and dies away over this many steps each side, so that it reads as a nudge. */
const EASING_STEPS = 30;
const MAX_PASSES = 40;

export interface Resting {
  poses: Pose[];
  spot: Vector2;
}

const detour = (poses: Pose[], { x, y }: Vector2) => {
  const { position } = poses.at(-1) as Pose;
  return (position.x - x) ** 2 + (position.y - y) ** 2;
};

/** Swaps spots while that shortens the way to them, which uncrosses most paths. */
export function uncross(dice: Resting[]): void {
  for (let swapped = true; swapped; ) {
    swapped = false;
    for (const a of dice) {
      for (const b of dice) {
        const now = detour(a.poses, a.spot) + detour(b.poses, b.spot);
        if (detour(a.poses, b.spot) + detour(b.poses, a.spot) >= now) continue;
        [a.spot, b.spot, swapped] = [b.spot, a.spot, true];
      }
    }
  }
}

/** Bends paths of equal length round each other and the dice that are `lying`. Their ends stay. */
export function keepApart(paths: Vector3[][], lying: Vector3[]): void {
  const away = new Vector3();
  for (let pass = 0, clear = false; pass < MAX_PASSES && !clear; pass++) {
    clear = true;
    for (const path of paths) {
      const others = [...paths.filter((other) => other !== path), ...lying.map((at) => [at])];
      for (const other of others) {
        const otherAt = (step: number) => other[Math.min(step, other.length - 1)] as Vector3;
        let [nearest, least] = [0, Infinity];
        for (let step = 1; step < path.length - 1; step++) {
          const squared = otherAt(step).distanceToSquared(path[step] as Vector3);
          if (squared < least) [nearest, least] = [step, squared];
        }
        const overlap = GAP - Math.sqrt(least);
        if (overlap < 0.1) continue;
        clear = false;
        away.subVectors(path[nearest] as Vector3, otherAt(nearest));
        // The higher of the two may also hop over the other.
        nudge(path, nearest, away.setZ(Math.max(0, away.z)).setLength(overlap / 2));
      }
    }
  }
}

function nudge(path: Vector3[], middle: number, by: Vector3): void {
  const first = Math.max(0, middle - EASING_STEPS);
  const last = Math.min(path.length - 1, middle + EASING_STEPS);
  for (let step = first + 1; step < last; step++) {
    const far = (step - middle) / ((step < middle ? first : last) - middle);
    path[step]?.addScaledVector(by, (1 + Math.cos(Math.PI * far)) / 2);
  }
}
