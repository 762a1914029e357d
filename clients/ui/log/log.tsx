import { useMemo, useState } from "preact/hooks";
import type { TableEvent } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { Empty, Offline, Problem } from "../widgets.tsx";
import { count, isShown, messageOf } from "../words.ts";
import { CallCard, isCall, PinnedCall, usePinnedCall } from "./call-card.tsx";
import { Card } from "./card.tsx";
import { Filters } from "./filters.tsx";
import { type Filter, useHistory } from "./history.ts";
import { UnusedDraws } from "./unused-draws.tsx";

const EVERYTHING: Filter = { search: "", kind: null, seat: null, character: null };

/** A call and its answers make one card, in the place of the latest of them. */
function collected(events: TableEvent[], pinned: number) {
  const calls = new Map(events.filter(isCall).map((call) => [call.seq, call]));
  const drawn = new Set([pinned]);
  return events.flatMap((event) => {
    const call = calls.get(event.call ?? event.seq);
    if (!call) return [<Card key={event.id} event={event} />];
    if (drawn.has(call.seq)) return [];
    drawn.add(call.seq);
    return [<CallCard key={call.id} call={call} among={events} />];
  });
}

export function Log() {
  const { table, newest } = usePanel();
  const [filter, setFilter] = useState(EVERYTHING);
  const [clearings, setClearings] = useState(0);
  const [pinned] = usePinnedCall();
  // These could match a call and leave out some of its answers.
  const partial = Boolean(filter.search || filter.seat || filter.character);
  const searching = partial || Boolean(filter.kind);
  const { events, loading, older, before, error } = useHistory(
    table,
    50,
    filter,
    searching ? undefined : isShown,
  );
  const atHand = loading && !searching && events.length === 0 ? newest : events;
  const cards = useMemo(() => {
    const shown = atHand.filter(isShown);
    return partial
      ? shown.map((event) => <Card key={event.id} event={event} />)
      : collected(shown, pinned);
  }, [atHand, partial, pinned]);
  function clear() {
    setFilter(EVERYTHING);
    setClearings(clearings + 1);
  }
  const found = `${older ? "The latest " : "Found "}${count(events.filter(isShown).length, "result")}`;
  return (
    <>
      <h2 class="unseen">Log</h2>
      <UnusedDraws />
      {pinned > 0 && <PinnedCall seq={pinned} />}
      <Filters
        key={clearings}
        filter={filter}
        onChange={(changed) => setFilter((old) => ({ ...old, ...changed }))}
      />
      {searching && (
        <div class="line help">
          <span role="status">
            {loading ? `Searching… ${before ? `${count(before, "event")} to go` : ""}` : found}
          </span>
          <button type="button" class="link" onClick={clear}>
            Show everything
          </button>
        </div>
      )}
      {/* Were it live, a search or Show older would have every card read out. */}
      <div class="cards" role="log" aria-live="off" aria-label="Results">
        {cards}
      </div>
      {loading && <Offline status={table.status} what="The log" />}
      {error ? <Problem>{messageOf(error)}</Problem> : null}
      {!loading && !error && !searching && cards.length === 0 && (
        <Empty title={older ? "Nothing to see lately" : "Nothing yet"} />
      )}
      {older && !(searching && loading) && (
        <button type="button" disabled={loading} onClick={older}>
          Show older
        </button>
      )}
    </>
  );
}
