import { useLayoutEffect } from "preact/hooks";
import type { TableEvent } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useExpiring } from "../hooks.ts";
import { waitingOn } from "../waiting.ts";
import { count, eventSpoken, isOffStream, isShown } from "../words.ts";

const KEPT_MS = 5000;
const MAX_KEPT = 10;

/** Tells a screen reader of each event as it happens, on any screen. Older ones are not read out. */
export function Announcer() {
  const { table, state, system } = usePanel();
  const [events, setEvents] = useExpiring<TableEvent[]>(KEPT_MS);
  useLayoutEffect(
    () =>
      table.on("event", (event, { live }) => {
        if (live && isShown(event)) setEvents((old) => [...(old ?? []), event].slice(-MAX_KEPT));
      }),
    [table],
  );
  const waiting = waitingOn(state).length + (state.joining?.asking.length ?? 0);
  const watching = state.seat.role === "spectator";
  return (
    <div class="unseen announcer" aria-live="polite">
      {events
        ?.filter((event) => !(watching && isOffStream(event, state.offStream)))
        .map((event) => (
          <p key={event.id}>{eventSpoken(event, system.scores)}</p>
        ))}
      {waiting > 0 && <p key={waiting}>{count(waiting, "request")} to answer.</p>}
    </div>
  );
}
