import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { History, Table, TableEvent } from "../../sdk/index.ts";
import { isShown } from "../words.ts";

/** How many live events are kept, beyond the pages that were asked for. */
const LIVE = 200;
/** How many pages one request reads, if most of their events show nothing. */
const MAX_PAGES = 10;
const NEWEST = 8;

export type Filter = Omit<History, "type" | "id" | "before" | "limit">;

interface Held {
  /** Newest first. */
  events: TableEvent[];
  /** Where the next older page starts, or null at the start of the log. */
  before: number | null;
  room: number;
  loading: boolean;
  error?: unknown;
}

const NOTHING: Held = { events: [], before: null, room: LIVE, loading: true };

/** A seat's requests share one allowance, and its rolls must not wait for its search. */
const commandsDone = (table: Table) =>
  new Promise<void>((resolve) => {
    const check = () => {
      if (table.unconfirmed.length > 0) return;
      stop();
      resolve();
    };
    const stop = table.on("change", check);
    check();
  });

export async function* pages(table: Table, filter: Filter, from: number | null, limit: number) {
  for (let before = from; ; await commandsDone(table)) {
    const page = await table.ask({ type: "history", ...filter, before, limit });
    yield page;
    before = page.before;
    if (before === null) return;
  }
}

function merged(held: Held, news: TableEvent[]): Held {
  const bySeq = new Map([...news, ...held.events].map((event) => [event.seq, event]));
  const events = [...bySeq.values()].sort((a, b) => b.seq - a.seq);
  if (events.length <= held.room) return { ...held, events };
  events.length = held.room;
  return { ...held, events, before: events.at(-1)?.seq ?? null };
}

/**
 * The latest events that pass a filter, kept up to date, with older ones on request.
 *
 * With `passes`, which must agree with the filter, each request reads about a page. Without it this
 * is a search: it reads on until it has `limit` more, and the server judges live events too.
 */
export function useHistory(
  table: Table,
  limit: number,
  filter: Filter,
  passes?: (event: TableEvent) => boolean,
) {
  const [held, setHeld] = useState(NOTHING);
  const generation = useRef(0);

  async function load(from: number | null) {
    const asked = generation.current;
    setHeld((old) => ({ ...old, loading: true, error: undefined }));
    let error: unknown;
    try {
      let [found, read] = [0, 0];
      for await (const { events, before } of pages(table, filter, from, limit)) {
        if (asked !== generation.current) return;
        setHeld((old) => merged({ ...old, before, room: old.room + events.length }, events));
        found += events.length;
        const unseen = events.filter((event) => !isShown(event)).length;
        if (passes ? unseen <= limit / 2 || ++read === MAX_PAGES : found >= limit) break;
      }
    } catch (failure) {
      error = failure;
    }
    if (asked === generation.current) setHeld((old) => ({ ...old, loading: false, error }));
  }

  useLayoutEffect(() => {
    let searched = 0;
    let catchingUp = Promise.resolve();
    function restart() {
      generation.current++;
      searched = table.state?.seq ?? 0;
      setHeld(NOTHING);
      if (table.state) load(null);
    }
    async function catchUp(asked: number) {
      const [after, head] = [searched, table.state?.seq ?? 0];
      if (asked !== generation.current || head <= after) return;
      for await (const { events } of pages(table, { ...filter, after }, head + 1, LIVE)) {
        if (asked !== generation.current) return;
        setHeld((old) => merged(old, events));
      }
      searched = head;
    }
    function add(event: TableEvent) {
      const asked = generation.current;
      if (passes?.(event)) setHeld((old) => merged(old, [event]));
      // After a failure, the next event asks for the same stretch again.
      else if (!passes && isShown(event))
        catchingUp = catchingUp.then(() => catchUp(asked)).catch(() => {});
    }
    restart();
    const stops = [table.on("snapshot", restart), table.on("event", add)];
    return () => {
      generation.current++;
      for (const stop of stops) stop();
    };
  }, [table, JSON.stringify(filter)]);

  const older = held.before === null ? undefined : () => load(held.before);
  return { ...held, older };
}

/** The newest few events, kept at hand so that the log has something to show as it opens. */
export const useNewest = (table: Table) =>
  useHistory(table, NEWEST, {}, isShown).events.slice(0, NEWEST);

/** Every event that passes the filter, oldest first. */
export async function wholeHistory(table: Table, filter: Filter) {
  const events: TableEvent[] = [];
  for await (const page of pages(table, filter, null, 500)) events.push(...page.events);
  return events.reverse();
}
