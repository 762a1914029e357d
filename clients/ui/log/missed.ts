/** What happened to a player while no device of theirs was showing the table. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Table, TableEvent } from "../../sdk/index.ts";
import { isShown } from "../words.ts";
import { pages } from "./history.ts";

export const MOST_MISSED = 50;

/** Newest first, and one more than are shown if there are more. */
async function missedSince(table: Table, after: number, head: number) {
  const events: TableEvent[] = [];
  for await (const page of pages(table, { kind: "mine", after }, head + 1, MOST_MISSED + 1)) {
    events.push(...page.events.filter(isShown));
    if (events.length > MOST_MISSED) break;
  }
  return events;
}

/** Keeps the server's mark of what this seat has seen in step with what the page has shown. */
function follow(table: Table, report: (missed: TableEvent[]) => void) {
  // The mark must not pass events that were never shown until they are looked for and read.
  let [behind, looking, unread] = [true, false, false];
  let [shown, marking] = [0, false];

  async function mark() {
    if (behind || looking || unread) return;
    shown = table.state?.seq ?? 0;
    if (marking) return;
    marking = true;
    for (let sent = 0; sent < shown; ) {
      sent = shown;
      // If this fails, the worst is that something is shown twice.
      await table.ask({ type: "last_seen", seq: sent }).catch(() => {});
    }
    marking = false;
  }
  async function look() {
    if (!behind || looking || document.hidden || table.status.state !== "online") return;
    const head = table.state?.seq ?? 0;
    [behind, looking] = [false, true];
    try {
      const seen = Math.max(shown, (await table.ask({ type: "last_seen" })).seq);
      const missed = seen < head ? await missedSince(table, seen, head) : [];
      [looking, unread] = [false, missed.length > 0];
      report(missed);
      if (seen < (table.state?.seq ?? 0)) mark();
    } catch {
      [behind, looking] = [true, false];
    }
  }
  function take({ type, seat, character, secret }: TableEvent, { live }: { live: boolean }) {
    const mayConcern = type !== "roll" || secret || table.state?.dossiers.has(character ?? "");
    if (!live || document.hidden) behind = true;
    else if (mayConcern && seat !== table.state?.seat.id) mark();
  }
  function startOver() {
    // The log may be another one, after a restore.
    [behind, shown] = [true, 0];
  }
  const stops = [
    table.on("event", take),
    table.on("snapshot", startOver),
    table.on("change", look),
  ];
  document.addEventListener("visibilitychange", look);
  look();
  return {
    markRead() {
      unread = false;
      report([]);
      mark();
    },
    stop() {
      for (const stop of stops) stop();
      document.removeEventListener("visibilitychange", look);
    },
  };
}

export function useMissed(table: Table) {
  const [events, setEvents] = useState<TableEvent[]>([]);
  const follower = useRef<ReturnType<typeof follow>>();
  useLayoutEffect(() => {
    follower.current = follow(table, setEvents);
    return follower.current.stop;
  }, [table]);
  return { events, markRead: () => follower.current?.markRead() };
}
