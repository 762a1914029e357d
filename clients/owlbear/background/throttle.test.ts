import assert from "node:assert/strict";
import { test } from "node:test";
import { throttle } from "./throttle.ts";

test("a burst is cut short and summed up, and a pause ends it", (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const shown: string[] = [];
  const tell = throttle<string>({
    allowed: 2,
    periodMs: 1000,
    show: (thing) => shown.push(thing),
    sumUp: (count) => shown.push(`+${count}`),
  });
  // Each word is one period's worth of letters.
  for (const period of ["abcde", "fg", "h", "", "ij", "k"]) {
    for (const letter of period) tell(letter);
    context.mock.timers.tick(1000);
  }
  assert.deepEqual(shown, ["a", "b", "+3", "+2", "h", "i", "j", "k"]);
});
