/** Who a seat rolls as and for whose eyes. Every way to roll goes through this. */

import { useRef } from "preact/hooks";
import type { Roll, SavedRoll, TableEvent } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useChoice } from "../form-state.ts";
import { plays } from "../waiting.ts";

export type Visibility = NonNullable<Roll["visibility"]>;
/** A roll that is ready to make. It is never made more openly than its `visibility`. */
export type Prepared = Pick<Roll, "formula" | "title" | "character"> & { visibility: Visibility };

const SECRECY: Visibility[] = ["blind", "gm"];

export const mostSecret = (...choices: (string | undefined)[]): Visibility =>
  SECRECY.find((one) => choices.includes(one)) ?? "public";

export const audiences = (gm: boolean): { value: Visibility; label: string }[] => [
  { value: "public", label: "Everyone" },
  { value: "gm", label: gm ? "GM only" : "Me and GM" },
  ...(gm ? [] : [{ value: "blind" as const, label: "GM only" }]),
];

/** The same roll again. An answer to a call is made only once. */
export function preparedFrom(event: TableEvent): Prepared | undefined {
  const { type, call, formula, title, character, secret, rolls } = event;
  if (type !== "roll" || call || !formula) return undefined;
  const visibility = secret ? (rolls ? "gm" : "blind") : "public";
  // A title that is only the formula's own comment need not be sent, and may be too long for one.
  return {
    formula,
    title: title && !formula.includes(title) ? title : null,
    character,
    visibility,
  };
}

export function useRolling() {
  const { state, gm } = usePanel();
  const [secrecy, setSecrecy, secrecyNow] = useChoice("roll");
  const [chosen, rollAs] = useChoice("roll as");
  const { seat } = state;
  const savedBy = (owner: string) =>
    [...state.savedRolls.values()].filter((saved) => saved.owner === owner);
  const mine = [...state.characters.values()].filter((character) => plays(state, character));
  const asSelf = gm || mine.length === 0 || savedBy(seat.id).length > 0;
  const rollers = gm ? [seat, ...mine] : [...mine, ...(asSelf ? [seat] : [])];
  const roller = rollers.find(({ id }) => id === chosen) ?? rollers[0] ?? seat;
  const character = state.characters.get(roller.id);
  return {
    rollers,
    roller,
    rollAs,
    character,
    saved: savedBy(roller.id),
    visibility: mostSecret(secrecy),
    visibilityNow: () => mostSecret(secrecyNow()),
    choose: (visibility: string) => setSecrecy(visibility === "public" ? "" : visibility),
    prepare: ({ formula, name, visibility }: SavedRoll): Prepared => ({
      formula,
      title: name,
      character: character?.id,
      visibility: mostSecret(visibility),
    }),
  };
}

export const DOUBLE_TAP_MS = 500;

/** Makes a prepared roll with one tap. The second half of a double tap does nothing. */
export function useQuickRoll() {
  const { table, showError } = usePanel();
  const [, , secrecyNow] = useChoice("roll");
  const last = useRef({ key: "", at: 0 });
  return (roll: Prepared, { timeStamp }: Event) => {
    const key = JSON.stringify(roll);
    if (key === last.current.key && timeStamp - last.current.at < DOUBLE_TAP_MS) return;
    last.current = { key, at: timeStamp };
    const visibility = mostSecret(roll.visibility, secrecyNow());
    table.send({ type: "roll", ...roll, visibility }).catch(showError);
  };
}
