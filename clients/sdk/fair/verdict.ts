import type { Verdict } from "../types.ts";

export const failed = (reason: string): Verdict => ({ state: "failed", reason });
export const unverified = (reason: string): Verdict => ({ state: "unverified", reason });

/** `witnessed` is whether this page saw the server commit to the dice. */
export const verified = (witnessed: boolean): Verdict => ({
  state: "verified",
  reason: witnessed
    ? "The faces and totals follow from dice that the server had already locked in."
    : "The faces and totals follow from the server's record of its dice. This page was not " +
      "connected then, so it takes the server's word that they were locked in before the roll.",
});

export const WRONG_ID = failed(
  "These dice were made for another request than the one that asked for them.",
);
export const ASKED_TOO_SOON = unverified(
  "You asked for this roll before the server had committed to these dice, so it could " +
    "have chosen them.",
);

const RANK = { failed: 0, unverified: 1, verified: 2 };

/** The worst of these verdicts, or the first of those that are equally bad. */
export function worst(...verdicts: (Verdict | null | undefined)[]): Verdict | null {
  const given = verdicts.filter((verdict) => !!verdict);
  return given.sort((a, b) => RANK[a.state] - RANK[b.state])[0] ?? null;
}
