/** Rolls that take one tap: saved ones, recent ones, and a card's Roll again. */
import { useMemo } from "preact/hooks";
import type { TableEvent } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { Icon } from "../icons.tsx";
import { useHistory } from "../log/history.ts";
import { plays } from "../waiting.ts";
import { nameFor } from "../widgets.tsx";
import { titleOf } from "../words.ts";
import { type Prepared, preparedFrom, useQuickRoll } from "./rolling.ts";

/** This seat's different rolls for one character, or for itself, the latest first. */
export function useRecentRolls(character: string | undefined): Prepared[] {
  const { table, state } = usePanel();
  const seat = state.seat.id;
  const passes = (event: TableEvent) => event.seat === seat && event.type === "roll";
  const { events } = useHistory(table, 50, { seat, kind: "dice" }, passes);
  return useMemo(() => {
    const rolls = events.flatMap((event) => preparedFrom(event) ?? []);
    const theirs = rolls.filter((roll) => (roll.character ?? undefined) === character);
    return [...new Map(theirs.map((roll) => [JSON.stringify(roll), roll])).values()];
  }, [events, character]);
}

export function QuickRolls({ label, rolls }: { label: string; rolls: Prepared[] }) {
  const quickRoll = useQuickRoll();
  return (
    <fieldset class="quick-rolls" aria-label={label} aria-hidden={rolls.length === 0}>
      {rolls.map((roll) => (
        <button
          key={JSON.stringify(roll)}
          type="button"
          class="small"
          title={roll.visibility === "public" ? roll.formula : `${roll.formula}, in secret`}
          onClick={(event) => quickRoll(roll, event)}
        >
          {roll.visibility !== "public" && <Icon name="lock" />}
          <span>{roll.title ?? roll.formula}</span>
        </button>
      ))}
    </fieldset>
  );
}

export function RollAgain({ event }: { event: TableEvent }) {
  const { state } = usePanel();
  const quickRoll = useQuickRoll();
  const roll = event.seat === state.seat.id && preparedFrom(event);
  if (!roll || (roll.character && !plays(state, state.characters.get(roll.character)))) return null;
  return (
    <button
      type="button"
      class="link"
      aria-label={nameFor("Roll again", titleOf(event))}
      onClick={(tap) => quickRoll(roll, tap)}
    >
      Roll again
    </button>
  );
}
