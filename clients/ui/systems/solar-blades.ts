import type { Hints } from "./index.ts";

export const solarBlades: Partial<Hints> = {
  labels: { end_adventure: "End the adventure", start_adventure: "Start an adventure" },
  awardUnit: "Credit Points",
  lostOnFailure: true,
  start: { modifier: 0 },
};
