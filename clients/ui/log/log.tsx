import { useMemo, useState } from "preact/hooks";
import type { TableEvent } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { isMoney } from "../csv.ts";
import { Empty } from "../widgets.tsx";
import { isShown } from "../words.ts";
import { Card } from "./card.tsx";
import { DiceBox } from "./dice-box.tsx";
import { useHistory } from "./history.ts";
import { UnusedDraws } from "./unused-draws.tsx";

function passes(event: TableEvent, filter: string): boolean {
  if (filter === "all") return true;
  if (filter === "money") return isMoney(event);
  if (filter === "dice") return event.type === "roll" || event.type === "reveal";
  return event.character === filter || Boolean(event.changes?.some((c) => c.character === filter));
}

export function Log() {
  const { table, state } = usePanel();
  const { events, loading, older } = useHistory(table, 50);
  const [filter, setFilter] = useState("all");
  const cards = useMemo(
    () =>
      events
        .filter((event) => isShown(event) && passes(event, filter))
        .map((event) => <Card key={event.id} event={event} />),
    [events, filter],
  );
  return (
    <>
      {state.seat.role !== "spectator" && <DiceBox />}
      <div class="heading">
        <h2>Log</h2>
        <select
          aria-label="Show in the log"
          value={filter}
          onChange={(event) => setFilter(event.currentTarget.value)}
        >
          <option value="all">Everything</option>
          <option value="money">Purchases and Wealth</option>
          <option value="dice">Plain dice rolls</option>
          {[...state.characters.values()].map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </div>
      <UnusedDraws />
      <div class="cards" role="log" aria-label="Results">
        {cards}
      </div>
      {!loading && cards.length === 0 && (
        <Empty title={older ? "Nothing like that lately" : "Nothing like that yet"} />
      )}
      {older && (
        <button type="button" disabled={loading} onClick={older}>
          Show older
        </button>
      )}
    </>
  );
}
