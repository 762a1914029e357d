/** The GM's side of the join link: the link itself, and those who ask through it. */
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Asking, GetJoinLink, Seat } from "../../sdk/index.ts";
import { type Panel, usePanel } from "../context.ts";
import { useExpiring } from "../hooks.ts";
import { Copyable, isLoopback, shareable } from "../sharing.tsx";
import { type Action, Actions, Dialog, useShowMore } from "../widgets.tsx";

const SETTLING_MS = 600;
const SHOWN_AT_FIRST = 3;

const change = ({ table, showError }: Panel, action?: GetJoinLink["action"]) =>
  table.ask({ type: "join_link", action }).catch(showError);

function replacing(panel: Panel): Action {
  const close = () => panel.show(null);
  const dialog = (
    <Dialog
      title="Replace the join link?"
      onClose={close}
      onSubmit={() => {
        change(panel, "replace");
        close();
      }}
      footer={
        <button type="submit" class="primary">
          Replace
        </button>
      }
    >
      <p class="muted">
        The old link stops working, and everyone who is waiting needs the new one, from People.
        Those who have a seat keep it.
      </p>
    </Dialog>
  );
  return { label: "Replace the join link", act: () => panel.show(dialog) };
}

export function JoinLink() {
  const panel = usePanel();
  const { joining, address } = panel.state;
  // A table has no link until one is wanted.
  useEffect(() => void (joining || change(panel)), [!joining]);
  if (!joining) return null;
  const url = shareable(panel.table, `${address}/#join=${joining.code}`);
  const opening = { label: "Open the join link", act: () => change(panel, "open") };
  const closing = { label: "Close the join link", act: () => change(panel, "close") };
  return (
    <section class="box" aria-label="Join link">
      <div class="heading">
        <h2>Join link</h2>
        <Actions
          of="the join link"
          shown={joining.closed ? [opening] : []}
          folded={[...(joining.closed ? [] : [closing]), replacing(panel)]}
        />
      </div>
      <p class="muted">
        {joining.closed
          ? "It is closed, so nobody can ask to join. Those who have a seat keep it."
          : "Paste it in your group's chat. You let each person in, new or returning."}
      </p>
      {!joining.closed && isLoopback(url) && panel.shareContent}
      {!joining.closed && <Copyable label="Link for your group" text={url} qr />}
    </section>
  );
}

const sameName = (a: { name: string }, b: { name: string }) =>
  a.name.trim().localeCompare(b.name.trim(), undefined, { sensitivity: "base" }) === 0;

/** A name only suggests a seat. The number, which a stranger cannot choose, tells who it is. */
function Request({ asking, place }: { asking: Asking; place: number }) {
  const { table, state, run, showError } = usePanel();
  const { request, name, number } = asking;
  // Requests come and go, and a tap that was meant for one must not land on another.
  const [settling, setSettling] = useExpiring<number>(SETTLING_MS);
  useLayoutEffect(() => setSettling(place), [place]);
  const seats = [...state.seats.values()].filter(({ role }) => role === "player");
  const known = seats.find((seat) => sameName(seat, asking));
  const twice = state.joining?.asking.some((one) => one !== asking && sameName(one, asking));
  const doubt = twice
    ? "Two people are asking under this name."
    : known && state.present.has(known.id) && `${known.name} is here already.`;
  const admitting = (seat?: Seat): Action => ({
    label: seat ? `Admit as ${seat.name}` : "Admit to a new seat",
    act: () => run({ type: "admit", request, name, seat: seat?.id }),
  });
  const turnAway = () => table.ask({ type: "turn_away", request }).catch(showError);
  const playing = [...state.characters.values()].filter(({ owners }) =>
    owners?.includes(known?.id ?? ""),
  );
  const gets = playing.map((character) => character.name).join(", ");
  return (
    <article class="waiting" aria-label={`${name}, number ${number}`}>
      <h3>“{name}” asks to join</h3>
      <p class="muted">
        {doubt && <b>{doubt} </b>}
        Anyone can type a name, so ask if their screen shows <b>{number}</b>.
        {gets && ` This seat plays ${gets}.`}
      </p>
      <fieldset class="row" disabled={settling !== null}>
        <Actions
          of={`${name}, number ${number}`}
          shown={[
            { ...admitting(known), primary: !doubt },
            { label: "Turn away", act: turnAway },
          ]}
          folded={[undefined, ...seats].filter((seat) => seat !== known).map(admitting)}
        />
      </fieldset>
    </article>
  );
}

export function JoinRequests() {
  const panel = usePanel();
  const all = panel.state.joining?.asking ?? [];
  const [some, more] = useShowMore(all, SHOWN_AT_FIRST);
  // Once folded it stays so, or a stranger could keep opening it.
  const [open, setOpen] = useState(true);
  if (all.length === 0) return null;
  return (
    <section class="inbox" aria-label="Asking to join">
      <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>Asking to join ({all.length})</summary>
        {some.map((asking, place) => (
          <Request key={asking.request} asking={asking} place={place} />
        ))}
        {more && (
          <div class="line">
            {more}
            <Actions of="" shown={[replacing(panel)]} />
          </div>
        )}
      </details>
    </section>
  );
}
