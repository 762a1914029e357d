// What is thrown, and when. It imports no three, so every page can afford it.
import type { Die, Rolled } from "../sdk/index.ts";

/** How long a handful takes to come to rest. */
export const THROW_MS = 1800;
/** A d100 counts as two. */
const MAX_DICE = 16;
const SIDES: Die["sides"][] = [4, 6, 8, 10, 12, 20, 100, "F", "C"];

/** Whether these rolls can be thrown in 3D: some dice, not too many, and none of an odd size. */
export function fitsTray(rolls: readonly Rolled[]): boolean {
  const sides = rolls.flatMap((roll) => roll.dice.map((die) => die.sides));
  const count = sides.length + sides.filter((one) => one === 100).length;
  return count > 0 && count <= MAX_DICE && sides.every((one) => SIDES.includes(one));
}
