// For the GM: dice that a tabletop asked for, and then showed in no message.
import { useEffect, useState } from "preact/hooks";
import { usePanel } from "../context.ts";
import { count, dateText, numeral } from "../words.ts";

/** A draw is unused for a moment in every roll, until its message is made. */
const SETTLE_MS = 3000;
const MAX_SHOWN = 200;

export function UnusedDraws() {
  const { state, run } = usePanel();
  const [settled, setSettled] = useState(state.draws);
  // Never cancelled, or steady rolling would keep the list from growing.
  useEffect(() => void setTimeout(setSettled, SETTLE_MS, state.draws), [state.draws]);
  const unused = [...state.draws.values()].filter(({ id }) => settled.has(id)).reverse();
  if (unused.length === 0) return null;
  const shown = unused.slice(0, MAX_SHOWN);
  const clear = () => run({ type: "clear_draws", draws: shown.map(({ id }) => id) });
  return (
    <details class="unused-draws">
      <summary>{count(unused.length, "draw")} that no message used</summary>
      <p class="help">
        Foundry drew these dice and showed them in no chat message. A game system may do that by
        itself, and so would a player who rolls again.
      </p>
      <ul>
        {shown.map(({ id, by, at, formula, faces }) => (
          <li key={id}>
            {by}, {formula}: <b>{faces.map(numeral).join(", ")}</b>{" "}
            <span class="muted">{dateText(at)}</span>
          </li>
        ))}
      </ul>
      <button type="button" class="small" onClick={clear}>
        Clear these
      </button>
    </details>
  );
}
