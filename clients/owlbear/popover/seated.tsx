// The shared panel, and the little that Owlbear adds to it.
import { useState } from "preact/hooks";
import type { Seat, Table } from "../../sdk/index.ts";
import { usePanel } from "../../ui/context.ts";
import { Icon } from "../../ui/icons.tsx";
import { TablePanel } from "../../ui/panel.tsx";
import { Actions } from "../../ui/widgets.tsx";
import type { Bridge, JoinRequest } from "../bridge.ts";
import { useAttempt } from "./attempt.tsx";
import { NoStorageNote, type ScreenProps, TableChanged } from "./join-screen.tsx";

const inUse = (seat: Seat) => (seat.accounts ?? []).some((one) => one.startsWith("owlbear:"));

function JoinRequestCard({ bridge, request }: { bridge: Bridge; request: JoinRequest }) {
  const { state, showError } = usePanel();
  const { player, name, color, namesake } = request;
  const seats = [...state.seats.values()]
    .filter((seat) => seat.role === "player")
    .sort((a, b) => Number(inUse(a)) - Number(inUse(b)));
  const admit = (seat?: string) => bridge.admit(player, seat).catch(showError);
  return (
    <article class="waiting" aria-label={name}>
      <h3 class="presence" style={{ "--dot": color }}>
        {name} asks to join
      </h3>
      {namesake && <p class="problem">Someone else in this room has the same name.</p>}
      <div class="row">
        <button type="button" class="primary" onClick={() => admit()}>
          Admit to a new seat
        </button>
        <button type="button" onClick={() => bridge.turnAway(player)}>
          Turn away
        </button>
      </div>
      {seats.length > 0 && (
        <div class="actions seats">
          <span class="help">Or admit as</span>
          {seats.map((seat) => (
            <button key={seat.id} type="button" class="small" onClick={() => admit(seat.id)}>
              {seat.name}
              {inUse(seat) && " (in use)"}
            </button>
          ))}
        </div>
      )}
    </article>
  );
}

function Unclaimed({ bridge, view }: ScreenProps) {
  const { attempt, problem } = useAttempt();
  const claim = {
    label: "Use this table here",
    act: () => attempt(bridge.claimRoom),
    primary: true,
  };
  return (
    <section class="box" aria-label="Another table">
      <h3>This room points to {view.roomHasTable ? "another" : "no"} table</h3>
      <p class="muted">New players cannot find yours.</p>
      {problem}
      <Actions
        of=""
        shown={view.roomHasTable ? [claim, { label: "Leave it", act: bridge.stay }] : [claim]}
      />
    </section>
  );
}

function Settings({ bridge, view }: ScreenProps) {
  return (
    <section class="box" aria-label="Owlbear settings">
      <label class="row">
        <input
          type="checkbox"
          checked={!view.muted}
          onChange={(event) => bridge.mute(!event.currentTarget.checked)}
        />
        Show results as notifications
      </label>
      <div class="line">
        <p class="help what">This browser forgets its seat. The seat itself stays.</p>
        <Actions of="" shown={[{ label: "Leave this table", act: bridge.leave }]} />
      </div>
      <NoStorageNote view={view} />
    </section>
  );
}

export function Seated(props: ScreenProps & { table: Table }) {
  const { bridge, view, theme, table } = props;
  const [settings, showSettings] = useState(false);
  const gmContent = view.joinRequests.length > 0 && (
    <section class="inbox" aria-label="Asking to join" aria-live="polite">
      {view.joinRequests.map((request) => (
        <JoinRequestCard key={request.player} bridge={bridge} request={request} />
      ))}
    </section>
  );
  const headerContent = (
    <button
      type="button"
      class="icon"
      aria-label="Owlbear settings"
      aria-expanded={settings}
      onClick={() => showSettings(!settings)}
    >
      <Icon name="more" />
    </button>
  );
  const tableMismatch =
    view.tableMismatch &&
    (view.isGm && view.isRoomGm ? <Unclaimed {...props} /> : <TableChanged bridge={bridge} />);
  return (
    <>
      <main>
        <TablePanel
          table={table}
          options={{
            theme,
            gmContent,
            headerContent,
            formState: bridge.formState,
            noDownloads: true,
          }}
        />
      </main>
      {(tableMismatch || settings) && (
        <aside class="vb drawer" data-theme={theme} data-size="narrow">
          <div class="screen">
            {tableMismatch}
            {settings && <Settings {...props} />}
          </div>
        </aside>
      )}
    </>
  );
}
