import type { Character, Pending, TableState } from "../sdk/index.ts";

/** The GM may act for anyone. */
export const plays = (state: TableState, character: Character | undefined) =>
  character !== undefined &&
  (state.seat.role === "gm" || (character.owners ?? []).includes(state.seat.id));

/** Whether this seat is the one expected to answer for a character. */
function answersFor(state: TableState, id: string | null | undefined): boolean {
  const character = state.characters.get(id ?? "");
  const owners = (character?.visibility !== "gm" && character?.owners) || [];
  return owners.includes(state.seat.id) || (state.seat.role === "gm" && owners.length === 0);
}

/** Every helper has declined, so it is back with whoever asked. */
export const isUnhelped = ({ stage, waiting }: Pending) => stage === "aid" && !waiting?.length;

function waitsOnSeat(state: TableState, pending: Pending): boolean {
  const gm = state.seat.role === "gm";
  const prompts = pending.prompts ?? [];
  switch (pending.stage) {
    case "request":
    case "approval":
      return gm;
    case "offer":
      return answersFor(state, pending.character);
    case "roll":
      return pending.seat ? pending.seat === state.seat.id : answersFor(state, pending.character);
    case "aid":
      if (isUnhelped(pending)) return pending.seat === state.seat.id;
      return (pending.waiting ?? []).some((id) => answersFor(state, id));
    case "choice":
      return (
        (gm && Boolean(prompts[0]?.gm_only)) ||
        (answersFor(state, pending.character) && prompts.some((prompt) => gm || !prompt.gm_only))
      );
  }
}

/** What waits for this seat's answer, oldest first. */
export function waitingOn(state: TableState): Pending[] {
  return [...state.pending.values()].filter((pending) => waitsOnSeat(state, pending));
}
