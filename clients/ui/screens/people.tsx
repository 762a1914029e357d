/** Who has a seat, who is here, and the links that let them in. */
import type { Link, Seat } from "../../sdk/index.ts";
import { type Panel, usePanel } from "../context.ts";
import { Copyable, shareable } from "../sharing.tsx";
import { type Action, Actions, Dialog } from "../widgets.tsx";
import { JoinLink } from "./join-link.tsx";

const ROLES: Record<string, string> = { gm: "GM", player: "Player", spectator: "Audience" };

export const roleOf = (seat: Seat) => (seat.overlay ? "Stream overlay" : ROLES[seat.role]);

const PRIVATE = "Send it privately: whoever opens it takes this seat.";
const OWN = "You are still seated here. Use this link on your other devices, and keep it private.";
const WATCH_ONLY = "Whoever opens it can watch what is public, and change nothing.";

function showLink({ table, show }: Panel, name: string, link: Link, advice = PRIVATE) {
  show(
    <Dialog title={`The link for ${name}`} onClose={() => show(null)}>
      <p class="muted">{advice} It is shown only now, but you can always make another.</p>
      <Copyable label="Link" text={shareable(table, link.url ?? "")} qr />
    </Dialog>,
  );
}

/** All of the audience's links open one seat. */
export function inviteAudience(panel: Panel) {
  const { table, state } = panel;
  // A double click would make that seat twice.
  if (table.unconfirmed.some(({ seat_role }) => seat_role === "spectator")) return;
  const name = "Audience";
  const seat = [...state.seats.values()].find(
    (one) => one.name === name && one.role === "spectator" && !one.overlay,
  );
  table
    .issue(
      seat
        ? { type: "reissue", seat: seat.id, keep: true }
        : { type: "invite", name, seat_role: "spectator" },
    )
    .then((link) => showLink(panel, "your audience", link, WATCH_ONLY), panel.showError);
}

function invite(panel: Panel) {
  panel.ask({
    type: "invite",
    title: "Invite someone",
    lead: "Each person gets a link of their own, which you can revoke.",
    submit: "Make the link",
    onLink: (link, { name }) => showLink(panel, `${name}`, link),
  });
}

export function showPairCode({ table, show, showError }: Panel) {
  table.issue({ type: "pair_code" }).then(
    ({ token }) =>
      show(
        <Dialog title="Your pairing code" onClose={() => show(null)}>
          <p class="muted">
            Paste it into vttbridge in Foundry or Owlbear Rodeo, to take your own seat there. It
            works once, within ten minutes.
          </p>
          <Copyable label="Pairing code" text={token} />
        </Dialog>,
      ),
    showError,
  );
}

function SeatRow({ seat }: { seat: Seat }) {
  const panel = usePanel();
  const { table, state, gm, ask } = panel;
  const { id, name } = seat;
  const [fixed, mine] = [{ seat: id }, id === state.seat.id];
  // While the server is out of reach, there is no telling who is here.
  const online = table.status.state === "online";
  const here = online && state.present.has(id);
  const onLink = (link: Link) => showLink(panel, name, link);
  const another: Action = {
    label: "Get a link",
    act: () => table.issue({ type: "reissue", ...fixed, keep: true }).then(onLink, panel.showError),
  };
  const edits = { now: () => table.state?.seats.get(id) };
  const rename: Action = {
    label: "Rename",
    act: () =>
      ask({
        type: "rename_seat",
        title: "Rename",
        submit: "Save",
        fixed,
        initial: { name },
        edits,
      }),
  };
  const replace: Action = {
    label: "Replace a leaked link",
    act: () =>
      ask({
        type: "reissue",
        title: mine ? "Replace your own links?" : `Replace the links of ${name}?`,
        lead: mine
          ? "Every old link to your seat stops working. You stay seated here. Your bookmarks and other tabs, devices and tabletops need the new link."
          : "Every old link to this seat stops working, and you get a new one.",
        submit: "Replace",
        fixed: { ...fixed, keep: false },
        onLink: (link) => showLink(panel, name, link, mine ? OWN : PRIVATE),
      }),
  };
  const revoke: Action = {
    label: "Revoke",
    act: () => ask({ type: "revoke", title: `Revoke the seat of ${name}?`, fixed, danger: true }),
  };
  const playing = [...state.characters.values()].filter(({ owners }) => owners?.includes(id));
  const about = [
    roleOf(seat),
    ...(online ? [here ? "here now" : "away"] : []),
    ...playing.map((character) => character.name),
  ];
  return (
    <li class="line">
      <div class="what">
        <span class={`strong presence ${here ? "here" : ""}`}>{name}</span>
        {mine && <span class="tag">You</span>}
        <p class="help">{about.join(" · ")}</p>
      </div>
      {gm ? (
        <Actions
          of={name}
          shown={[another]}
          folded={[rename, replace, ...(mine ? [] : [revoke])]}
        />
      ) : (
        mine && (
          <Actions
            of={name}
            shown={[rename]}
            folded={[{ label: "Get a pairing code", act: () => showPairCode(panel) }]}
          />
        )
      )}
    </li>
  );
}

export function People() {
  const panel = usePanel();
  const inviting = { label: "Invite someone", act: () => invite(panel) };
  return (
    <>
      {panel.gm && <JoinLink />}
      <section class="box">
        <div class="heading">
          <h2>People</h2>
          {panel.gm && <Actions of="" shown={[inviting]} />}
        </div>
        <ul class="lines">
          {[...panel.state.seats.values()].map((seat) => (
            <SeatRow key={seat.id} seat={seat} />
          ))}
        </ul>
      </section>
    </>
  );
}
