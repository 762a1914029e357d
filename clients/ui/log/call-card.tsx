/** One card for a call for a roll, with its answers from the highest down. */
import type { TableEvent } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useChoice } from "../form-state.ts";
import { Icon } from "../icons.tsx";
import { Portrait } from "../portrait.tsx";
import { isOffStream, NOTE_MARKS, totalText } from "../words.ts";
import { Card, portraitOf } from "./card.tsx";
import { useHistory } from "./history.ts";
import { Marks } from "./roll-row.tsx";

export const isCall = (event: TableEvent) => event.type === "call_roll";

/** The `seq` of the call that stays above the log, or 0. */
export function usePinnedCall() {
  const [pinned, pin] = useChoice("pinned call");
  return [Number(pinned), (seq: number) => pin(seq ? `${seq}` : "")] as const;
}

const totalOf = (answer: TableEvent) => answer.rolls?.[0]?.total ?? Number.MIN_SAFE_INTEGER;

function Answer({ answer }: { answer: TableEvent }) {
  const { table, state } = usePanel();
  const check = table.verdict(answer)?.state;
  const secret = answer.secret && !state.revealed.has(answer.seq);
  const [roll] = answer.rolls ?? [];
  const mark = answer.notes?.find((note) => note.mark === "hit" || note.mark === "miss")?.mark;
  return (
    <li>
      <details open={check === "failed"}>
        <summary>
          <Portrait {...portraitOf(answer, state)} />
          <span class="what">
            <b>{answer.roller}</b> <span class="help">{roll?.formula ?? "Rolled blind"}</span>{" "}
            {secret && <span class="tag">Secret</span>} {roll && <Marks roll={roll} />}{" "}
            {check === "verified" && (
              <span class="verified">
                <Icon name="check" /> Verified
              </span>
            )}
          </span>
          {mark && <span class={`tag ${mark}`}>{NOTE_MARKS[mark]}</span>}
          {roll && <span class="unseen">total</span>}
          {roll && <b class="total">{totalText(roll)}</b>}
        </summary>
        <Card event={answer} />
      </details>
    </li>
  );
}

/** `among` must have every event since the call that answers it. */
export function CallCard({ call, among }: { call: TableEvent; among: TableEvent[] }) {
  const { state } = usePanel();
  const [pinned, pin] = usePinnedCall();
  const answers = among
    .filter((event) => event.call === call.seq && !state.undone.has(event.seq))
    .filter((event) => state.seat.role !== "spectator" || !isOffStream(event, state.offStream))
    .sort((a, b) => totalOf(b) - totalOf(a) || a.seq - b.seq);
  const answered = new Set(answers.map(({ called }) => called?.[0]?.pending));
  const lacking = (call.called ?? []).filter(({ pending }) => !answered.has(pending));
  return (
    <Card event={call}>
      <ol class="standings">
        {answers.map((answer) => (
          <Answer key={answer.id} answer={answer} />
        ))}
      </ol>
      <div class="line help">
        <span class="what">
          {lacking.length > 0 && `No result from ${lacking.map(({ name }) => name).join(", ")}`}
        </span>
        <button type="button" class="link" onClick={() => pin(pinned === call.seq ? 0 : call.seq)}>
          {pinned === call.seq ? "Unpin" : "Pin"}
        </button>
      </div>
    </Card>
  );
}

export function PinnedCall({ seq }: { seq: number }) {
  const { events } = useHistory(usePanel().table, 500, { kind: "calls", after: seq - 1 });
  const call = events.find((event) => event.seq === seq && isCall(event));
  return call ? <CallCard call={call} among={events} /> : null;
}
