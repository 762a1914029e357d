import type { Hints } from "./index.ts";

export const alternity: Partial<Hints> = {
  labels: {
    buy_together: "Buy with one check",
    clear_forgone: "Clear forgone checks",
    "no skill": "The best that suits",
    illicit: "Illicit business",
  },
  awardUnit: "Wealth levels",
  upFront: ["skill", "forgo", "bargain", "interaction"],
  upFrontAt: ({ market }) => (market === "illegal" ? ["street_smart"] : []),
  start: { availability: 0 },
};
