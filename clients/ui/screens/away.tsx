/** One line for a returning player, which opens what happened to them meanwhile. */
import { usePanel } from "../context.ts";
import { Card } from "../log/card.tsx";
import { MOST_MISSED, useMissed } from "../log/missed.ts";
import { Dialog } from "../widgets.tsx";
import { count } from "../words.ts";

export function Away() {
  const { table, show } = usePanel();
  const { events, markRead } = useMissed(table);
  if (events.length === 0) return null;
  const more = events.length > MOST_MISSED;
  const declined = events.filter(({ type }) => type === "decline").length;
  function close() {
    markRead();
    show(null);
  }
  const open = () =>
    show(
      <Dialog
        title="While you were away"
        onClose={close}
        onSubmit={close}
        footer={
          <button type="submit" class="primary">
            Got it
          </button>
        }
      >
        {more && <p class="help">These are the latest {MOST_MISSED}. The log has the rest.</p>}
        <div class="cards">
          {events
            .slice(0, MOST_MISSED)
            .reverse()
            .map((event) => (
              <Card key={event.id} event={event} />
            ))}
        </div>
      </Dialog>,
    );
  return (
    <div class="strip line" role="status">
      <p class="what">
        <b>While you were away:</b>{" "}
        {more ? `over ${MOST_MISSED} events` : count(events.length, "event")}
        {declined > 0 && `, with ${count(declined, "request")} turned down`}
      </p>
      <button type="button" class="small" onClick={open}>
        Catch up
      </button>
    </div>
  );
}
