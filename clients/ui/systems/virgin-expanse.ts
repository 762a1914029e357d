import type { Hints } from "./index.ts";

export const virginExpanse: Partial<Hints> = {
  labels: { new_cycle: "Start a new cycle", run_upkeep: "Roll upkeep", set_upkeep: "Upkeep" },
  upFront: ["commerce", "hull_sp"],
  bookkeeping: ["cycle"],
  warnings: { new_cycle: "If the cycle starts now:" },
  dismissal({ choice }, { items }) {
    const asset = choice?.type === "missed_upkeep" && items.get(`${choice.item}`);
    return asset ? `${asset.name} lapses if you dismiss this.` : undefined;
  },
  start: { rarity: "average", quantity: "single", craftsmanship: "common" },
};
