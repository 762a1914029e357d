import type { ComponentChildren } from "preact";
import type { Change, TableEvent, TableState } from "../../sdk/index.ts";
import { ownerOf } from "../../sdk/looks.ts";
import { usePanel } from "../context.ts";
import { RollAgain } from "../dice/quick-rolls.tsx";
import { Modifiers, Notes } from "../forms/odds.tsx";
import { Icon } from "../icons.tsx";
import { lookStyle, Portrait } from "../portrait.tsx";
import { isGain, moveText, scaleOf, scoreText } from "../scores.ts";
import { nameFor, Problem, To } from "../widgets.tsx";
import { changeWords, duration, isOffStream, isReveal, momentText, titleOf } from "../words.ts";
import { RecordDialog } from "./record.tsx";
import { RollRow } from "./roll-row.tsx";
import { SharingActions } from "./sharing-actions.tsx";

/** The server refuses to undo these. */
const NOT_UNDOABLE =
  /^(hidden|create_table|undo|refund|invite|reissue|rename_seat|revoke|pair_code|redeem|admit)$/;

/** Whose card it is: a character's, or else a person's. */
export function portraitOf(event: TableEvent, { characters }: TableState) {
  const { character, look } = ownerOf(event, characters);
  return { character: character ?? { name: event.roller ?? event.by ?? "" }, look };
}

function Moved({ change }: { change: Change }) {
  const panel = usePanel();
  const { label, before, after } = changeWords(change, panel.system.scores);
  const [scale, by] = [scaleOf(panel, change), change.after - change.before];
  // A choice moves by no amount, and a sum is in coins that the game may since have changed.
  const counted = !scale.labels && after === scoreText(scale, change.after);
  return (
    <p class="change">
      <span>
        {change.name} <span class="muted">{label}</span>
      </span>
      <b>
        {before} <To /> {after}
      </b>
      {counted && (
        <span class={`tag ${isGain(by, change.burden) ? "gain" : "loss"}`}>
          {moveText(scale, by)}
        </span>
      )}
    </p>
  );
}

export function Card({ event, children }: { event: TableEvent; children?: ComponentChildren }) {
  const { table, state, gm, ask, show } = usePanel();
  const [title, verdict] = [titleOf(event), table.verdict(event)];
  const undone = state.undone.has(event.seq);
  const revealed = state.revealed.has(event.seq) || Boolean(event.reveals);
  const result = event.success ? "success" : event.success === false ? "failure" : "";
  const minor =
    !result && !event.rolls?.length && !event.changes?.length && !event.formula && !children;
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
  const owner = portraitOf(event, state);
  return (
    <article
      class={`card ${minor ? "minor" : result}${undone ? " undone" : ""}`}
      data-dice={owner.look.dice}
      style={lookStyle(owner.look)}
    >
      <h3>
        {!minor && (event.character || event.rolls) && <Portrait {...owner} />}
        {title}
      </h3>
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
      {event.formula && !event.rolls && <p class="help">{event.formula}</p>}
      {children}
      <Modifiers modifiers={event.modifiers} rolled={Boolean(event.rolls?.length)} />
      {(event.outcome || Boolean(event.hours)) && (
        <p class="outcome">
          <span>{event.outcome}</span>
          {event.hours ? <span class="muted">{duration(event.hours)}</span> : null}
        </p>
      )}
      {event.changes?.map((change, index) => (
        <Moved key={index} change={change} />
      ))}
      <Notes notes={event.notes} />
      <div class="byline">
        <span>
          {[event.asked_by ?? event.by, momentText(event.at)].filter(Boolean).join(" · ")}
        </span>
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
        <SharingActions event={event}>
          <RollAgain event={event} />
          <button
            type="button"
            class="link"
            aria-label={nameFor("Details", title)}
            onClick={() => show(<RecordDialog seq={event.seq} />)}
          >
            Details
          </button>
          {gm && !undone && !NOT_UNDOABLE.test(event.type) && (
            <button type="button" class="link" aria-label={nameFor("Undo", title)} onClick={undo}>
              Undo
            </button>
          )}
        </SharingActions>
      </div>
    </article>
  );
}
