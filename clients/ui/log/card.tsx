import type { Die, Rolled, TableEvent } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { Modifiers, Notes } from "../forms/odds.tsx";
import { Icon } from "../icons.tsx";
import { Problem } from "../widgets.tsx";
import {
  dieText,
  duration,
  isOffStream,
  isReveal,
  numeral,
  scoreName,
  signed,
  titleOf,
  totalText,
} from "../words.ts";
import { RecordDialog } from "./record.tsx";
import { SharingActions } from "./sharing-actions.tsx";

const MAX_DICE = 30;
/** The server refuses to undo these. */
const NOT_UNDOABLE =
  /^(hidden|create_table|undo|refund|invite|reissue|rename_seat|revoke|pair_code|redeem|admit)$/;

function Face({ die }: { die: Die }) {
  const spent = die.dropped || die.rerolled;
  const face = die.sides === "F" ? ["−", "0", "+"][die.face + 1] : die.face;
  return (
    <span
      class={`die d${die.sides}${spent ? " spent" : ""}`}
      role="img"
      aria-label={dieText(die)}
      title={dieText(die)}
    >
      {face}
    </span>
  );
}

function RollRow({ roll }: { roll: Rolled }) {
  return (
    <div class="roll">
      <span class="dice">
        {roll.dice.slice(0, MAX_DICE).map((die, index) => (
          <Face key={index} die={die} />
        ))}
        {roll.dice.length > MAX_DICE && <span>and {roll.dice.length - MAX_DICE} more</span>}
      </span>
      <span class="formula">
        {roll.label && <span>{roll.label}</span>}
        <span class="muted">
          {roll.formula} {roll.entered && <span class="tag ruling">Entered by the GM</span>}
          {roll.secret && <span class="tag">Secret</span>}
        </span>
      </span>
      <b class="total">{totalText(roll)}</b>
    </div>
  );
}

export function Card({ event }: { event: TableEvent }) {
  const { table, state, system, gm, ask, show } = usePanel();
  const [title, verdict] = [titleOf(event), table.verdict(event)];
  const undone = state.undone.has(event.seq);
  const revealed = state.revealed.has(event.seq) || Boolean(event.reveals);
  const result = event.success ? "success" : event.success === false ? "failure" : "";
  const minor = !result && !event.rolls?.length && !event.changes?.length;
  const time = new Date(event.at).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  // Secret dice are marked already, but a purchase may have needed none.
  const secret = event.secret && !minor && !event.rolls?.length;
  const undo = () =>
    ask({
      type: "undo",
      title: `Undo “${title}”?`,
      lead: "Everything that it changed goes back. The log keeps both.",
      fixed: { seq: event.seq },
    });
  if (state.seat.role === "spectator" && isOffStream(event, state.offStream)) return null;
  return (
    <article class={`card ${minor ? "minor" : result}${undone ? " undone" : ""}`}>
      <h3>{title}</h3>
      {verdict?.state === "failed" && (
        <Problem>
          <b>These dice failed the check.</b> {verdict.reason}
        </Problem>
      )}
      {event.rolls?.map((roll, index) => (
        <RollRow
          key={index}
          roll={revealed || isReveal(event) ? { ...roll, secret: false } : roll}
        />
      ))}
      <Modifiers modifiers={event.modifiers} />
      {(event.outcome || Boolean(event.hours)) && (
        <p class="outcome">
          <span>{event.outcome}</span>
          {event.hours ? <span class="muted">{duration(event.hours)}</span> : null}
        </p>
      )}
      {event.changes?.map(({ name, field, before, after }, index) => (
        <p key={index} class="change">
          <span>
            {name} <span class="muted">{scoreName(field, system.scores)}</span>
          </span>
          <b>
            {numeral(before)} → {numeral(after)}
          </b>
          <span class={`tag ${after < before ? "loss" : "gain"}`}>{signed(after - before)}</span>
        </p>
      ))}
      <Notes notes={event.notes} />
      <div class="byline">
        <span>{[event.asked_by ?? event.by, time].filter(Boolean).join(" · ")}</span>
        {secret && <span class="tag">Secret</span>}
        {undone && <span class="tag">Undone</span>}
        {revealed && <span class="tag">Revealed</span>}
        {state.offStream.has(event.seq) && <span class="tag">Off the stream</span>}
        {verdict?.state === "verified" && (
          <span class="verified" title={verdict.reason}>
            <Icon name="check" /> Verified
          </span>
        )}
        {verdict?.state === "unverified" && <span title={verdict.reason}>Unverified</span>}
        <button type="button" class="link" onClick={() => show(<RecordDialog seq={event.seq} />)}>
          Record
        </button>
        {gm && !undone && !NOT_UNDOABLE.test(event.type) && (
          <button type="button" class="link" onClick={undo}>
            Undo
          </button>
        )}
        <SharingActions event={event} />
      </div>
    </article>
  );
}
