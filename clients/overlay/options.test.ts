import assert from "node:assert/strict";
import { test } from "node:test";
import { DEFAULTS, formatOptions, linkOptions, parseOptions, writtenIn } from "./options.ts";
import { readSeconds, secondsText } from "./seconds.ts";

test("options survive a round trip, and bad ones fall back or are clamped", () => {
  const options = { theme: "neon", scale: 1.5, rolls: false, other: true } as const;
  assert.equal(formatOptions(options), "theme=neon&scale=1.5&rolls=0&other=1");
  assert.deepEqual(linkOptions("#token=x&theme=Neon&scale=1,5&rolls=off&other=1"), options);
  assert.deepEqual(parseOptions("theme=plaid&scale=99&delay=soon&rolls=maybe"), {
    ...DEFAULTS,
    scale: 4,
  });
});

test("a link fixes what it says readably, even a default, and never gives away its token", () => {
  const link = "#token=secret&delay=0&motion=1&theme=plaid";
  assert.deepEqual(linkOptions(link), { delay: 0, motion: true });
  assert.deepEqual(writtenIn(link), { theme: "plaid", delay: "0", motion: "1" });
});

test("a time is read as people write it", () => {
  const ninety = ["90", "90s", "90 seconds", "1:30", "0:01:30", "1m30", "1 min 30 s", "1,5 min"];
  for (const typed of ninety) {
    assert.deepEqual(linkOptions(`delay=${typed}&duration=${typed}`), { delay: 90, duration: 90 });
  }
  for (const typed of ["1,5", "1.5s", "1500ms"]) assert.equal(readSeconds(typed), 1.5, typed);
  for (const typed of ["", "s", "ms", "soon", "1:3", "1:75", "1 30", "1,2,3", "2 days"]) {
    assert.deepEqual(linkOptions(`delay=${typed}`), {}, typed);
  }
  assert.deepEqual(linkOptions("delay=1h&duration=-5"), { delay: 600, duration: 2 });
  for (const time of [0, 0.5, 60, 61.25, 600]) assert.equal(readSeconds(secondsText(time)), time);
});
