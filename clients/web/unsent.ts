/**
 * Commands that the server has not answered, shared by all of a seat's tabs. Any tab may send one:
 * it keeps its id, so the server does it once. Each is stored alone, so that no tab's write can
 * erase another's.
 */
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { type Command, RefusedError, type Table, type Unanswered } from "../sdk/index.ts";
import { actionName, goodsOf, type PendingAction, pendingActions } from "../ui/pending-actions.ts";
import { messageOf } from "../ui/words.ts";
import { type KnownLink, knownLink, tableOf } from "./known-links.ts";
import { erase, load, namesFrom, save, survivesReload, useStorage, watch } from "./storage.ts";

const PREFIX = " unsent ";
/** These answer with a link that no dialog would be there to show, or need their socket's upload. */
const NOT_KEPT = ["invite", "reissue", "pair_code", "import_shop"];
/** Until then, a command is left to the tab that is sending it. */
const TAKE_OVER_MS = 3000;
/** What is older belongs to another evening's game, so a person must say that it is still wanted. */
const STALE_MS = 6 * 3600_000;
/** How long an outcome stays, for a tab that was asleep with the same command in hand. */
const OUTCOME_MS = 30 * 24 * 3600_000;

interface Kept {
  id: string;
  link: string;
  at: number;
  /** This and `label` go when nothing is left to send or to tell. */
  command?: Command;
  label?: string;
  tried?: boolean;
  /** It has been through an outage or a reload, so whoever made it may not see how it ends. */
  waited?: boolean;
  outcome?: "done" | "refused" | "cancelled";
  reason?: string;
}

const kept = (id: string) => load<Kept>(PREFIX + id);
const keep = (entry: Kept) => save(PREFIX + entry.id, entry);
const allKept = () =>
  namesFrom(PREFIX)
    .flatMap((name) => load<Kept>(name) ?? [])
    .sort((a, b) => a.at - b.at);
const isLeft = ({ waited, at }: Kept) => waited || Date.now() - at >= TAKE_OVER_MS;
const isStale = ({ at }: Kept) => Date.now() - at > STALE_MS;

/** With those made through other links to the same seat. */
function keptFor(id: string): Kept[] {
  const link = knownLink(id);
  const sameSeat = (other?: KnownLink) =>
    link?.opens &&
    other &&
    tableOf(other) === tableOf(link) &&
    other.opens?.seat === link.opens.seat;
  return allKept().filter((entry) => entry.link === id || sameSeat(knownLink(entry.link)));
}

export const hasUnsent = (link: string) =>
  keptFor(link).some((entry) => !entry.outcome && isLeft(entry));

/** A forgotten link's commands can never be sent, and may hold its seat's secrets. */
export function dropForgottenCommands() {
  for (const { id, link, at, outcome } of allKept()) {
    if (!knownLink(link) || (outcome && Date.now() - at > OUTCOME_MS)) erase(PREFIX + id);
  }
}

/** Leaves only what other tabs must know: that it is not to be sent. */
function retire({ id, link, at, outcome = "cancelled" }: Kept) {
  if (outcome === "done") erase(PREFIX + id);
  else keep({ id, link, at, outcome });
}

function recordOutcome({ command, label, answer, signal }: Unanswered, table: Table) {
  function ifOpen(record: (entry: Kept) => void) {
    const entry = kept(command.id);
    if (entry && !entry.outcome) record(entry);
  }
  // A closed connection says nothing about the command, which stays for the next one.
  const closed = () => table.status.state === "closed";
  signal.addEventListener("abort", () => closed() || ifOpen(retire));
  answer.then(
    () =>
      ifOpen((entry) => {
        // Someone who missed the result might buy the same thing again.
        const tell = entry.waited && goodsOf(command).length > 0;
        (tell ? keep : retire)({ ...entry, outcome: "done" });
      }),
    (error) =>
      closed() ||
      ifOpen((entry) => {
        // A form makes its stale edit again, so that refusal is not the end of it.
        const tell = entry.waited && !(error.code === "stale" && label);
        (tell ? keep : retire)({ ...entry, outcome: "refused", reason: messageOf(error) });
      }),
  );
}

/** Keeps the table's queue and the browser's in step, until the returned function is called. */
function share(table: Table, link: string, followed: Set<string>) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let syncing = false;

  function publish(item: Unanswered, down: boolean) {
    const { command, label, tried } = item;
    const { id } = command;
    const entry = kept(id);
    if (!followed.has(id)) {
      followed.add(id);
      recordOutcome(item, table);
      const at = Math.max(Date.now(), (allKept().at(-1)?.at ?? 0) + 1);
      if (!entry) keep({ id, link, at, command, label, tried, waited: down });
    }
    if (entry?.outcome === "cancelled") item.cancel();
    else if (entry?.outcome === "refused") {
      item.cancel(new RefusedError("cancelled", entry.reason ?? "The server refused that."));
    } else if (entry && !entry.outcome && ((tried && !entry.tried) || (down && !entry.waited))) {
      keep({ ...entry, tried: tried || entry.tried, waited: down || entry.waited });
    }
  }

  function sync() {
    if (syncing || table.status.state === "closed" || !knownLink(link)) return;
    syncing = true;
    const down = table.status.state !== "online";
    let recheck = false;
    for (const entry of keptFor(link)) {
      if (!entry.command || entry.outcome || followed.has(entry.id) || isStale(entry)) continue;
      if (down || isLeft(entry)) {
        // Its outcome is recorded like any other.
        table.resend(entry.command).catch(() => {});
      } else recheck = true;
    }
    for (const item of table.unanswered) {
      if (!NOT_KEPT.includes(item.command.type)) publish(item, down);
    }
    clearTimeout(timer);
    if (recheck) timer = setTimeout(sync, TAKE_OVER_MS);
    syncing = false;
  }

  const stops = [table.on("change", sync), watch(sync), () => clearTimeout(timer)];
  sync();
  return () => {
    for (const stop of stops) stop();
  };
}

function actionOf(entry: Kept, queued: boolean): PendingAction[] {
  const { command, label, tried, outcome, reason } = entry;
  if (!command || (outcome === "done" && isStale(entry))) return [];
  const action = { command, name: label ?? actionName(command) };
  // Another tab may have sent it since this was drawn.
  const cancel = () => {
    const now = kept(entry.id);
    if (now && !now.outcome && now.tried === tried) retire(now);
  };
  if (outcome) {
    return [{ ...action, done: outcome === "done", refusal: reason, dismiss: () => retire(entry) }];
  }
  if (queued || !isStale(entry)) return [{ ...action, cancel: tried ? undefined : cancel }];
  const send = () => keep({ ...entry, at: Date.now(), waited: true });
  return [{ ...action, since: entry.at, send, cancel }];
}

/** Sends what any of this seat's tabs has left, and gives all that there is to tell of it. */
export function useUnsent(table: Table, link: string): PendingAction[] {
  useStorage();
  const followed = useMemo(() => new Set<string>(), [table]);
  useLayoutEffect(() => share(table, link, followed), [table, link]);

  const atRisk = table.unconfirmed.some(
    ({ id, type }) => NOT_KEPT.includes(type) || !survivesReload(PREFIX + id),
  );
  useEffect(() => {
    if (!atRisk) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [atRisk]);

  return [
    ...keptFor(link).flatMap((entry) => actionOf(entry, followed.has(entry.id))),
    ...pendingActions(table).filter(({ command }) => NOT_KEPT.includes(command.type)),
  ];
}
