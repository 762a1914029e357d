import type { TableEvent, Verdict } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useAnswer } from "../hooks.ts";
import { Dialog, Facts, Offline, Problem } from "../widgets.tsx";
import * as words from "../words.ts";

const CHECKS = { verified: "Verified", unverified: "Unverified", failed: "FAILED" };

function recordOf(event: TableEvent, verdict: Verdict | null, scores: words.Scores) {
  const lines: [string, string | null | undefined | false][] = [
    ["What", words.titleOf(event)],
    ["Asked by", event.asked_by ?? event.by],
    ["Answered by", event.asked_by && event.by],
    ["When", new Date(event.at).toLocaleString()],
    ["Typed", event.formula],
    ...(event.rolls ?? []).map((roll): [string, string] => ["Rolled", words.rollText(roll)]),
    ["Modifiers", event.modifiers?.map((m) => `${m.name} ${words.signed(m.value)}`).join(", ")],
    ["Outcome", event.outcome],
    ["Changed", event.changes?.map((change) => words.changeText(change, scores)).join("; ")],
    ["Game time", event.hours ? words.duration(event.hours) : ""],
    ...(event.notes ?? []).map(({ mark, text }): [string, string] => [
      mark ? words.NOTE_MARKS[mark] : "Note",
      text,
    ]),
    ["Reveals", event.reveals ? `Log entry ${event.reveals}` : ""],
    ["Takes back", event.undoes ? `Log entry ${event.undoes}` : ""],
    ["Dice check", verdict ? `${CHECKS[verdict.state]}. ${verdict.reason}` : "No dice to check."],
  ];
  return lines.flatMap(([label, text]) => (text ? [{ label, text }] : []));
}

/** Always fetched from the server, since a copy in a chat message could have been edited. */
export function RecordDialog({ seq }: { seq: number }) {
  const { table, state, system, show } = usePanel();
  const { value, error } = useAnswer(
    () => table.ask({ type: "history", before: seq + 1, limit: 1 }),
    [seq],
  );
  const event = value?.events.find((found) => found.seq === seq);
  return (
    <Dialog title={`Details of log entry ${seq}`} onClose={() => show(null)}>
      {event && (
        <div class="record">
          <Facts facts={recordOf(event, table.verdict(event), system.scores)} />
        </div>
      )}
      {event && state.undone.has(seq) && <p class="strong">The GM later took this back.</p>}
      {value && !event && <Problem>This table has no such log entry.</Problem>}
      {error ? <Problem>{words.messageOf(error)}</Problem> : null}
      {!value && <Offline status={table.status} what="This" />}
    </Dialog>
  );
}
