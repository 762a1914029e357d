/** The addresses for OBS, Foundry and Owlbear Rodeo, and the overlay's builder. */
import { useRef, useState } from "preact/hooks";
import {
  DEFAULTS,
  OPTION_NAMES,
  OPTIONS,
  overlayLink,
  parseOptions,
} from "../../overlay/options.ts";
import type { CueAction } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { Fields } from "../forms/fields.tsx";
import { useAnswer, useExpiring, useWidth } from "../hooks.ts";
import { newField, type Values } from "../schema.ts";
import { Copyable, shareable } from "../sharing.tsx";
import { Actions } from "../widgets.tsx";
import { Discord } from "./discord.tsx";
import { inviteAudience, showPairCode } from "./people.tsx";

const CANVAS_WIDTH = 1280;
const TEST_SENT = "A test card is on its way.";
const NO_OVERLAY = "No overlay is connected, so nothing was shown.";

const FIELDS = OPTION_NAMES.map((name) => {
  const option = OPTIONS[name];
  const { label } = option;
  if (option.kind === "switch") return newField(name, "flag", { label });
  if (option.kind === "choice") {
    return newField(name, "choice", { label, choices: [...option.choices] });
  }
  const { min, max, unit } = option;
  return newField(name, "number", { label, min, help: `${min} to ${max} ${unit}` });
});

function Preview({ link }: { link: string }) {
  const box = useRef<HTMLDivElement>(null);
  const scale = useWidth(box) / CANVAS_WIDTH;
  // Waits for a pause in typing, since each new link loads the page again.
  const { value: settled } = useAnswer(async () => link, [link]);
  return (
    <div class="overlay-preview" ref={box}>
      {settled && (
        <iframe
          key={settled}
          title="Preview of the overlay"
          src={settled}
          tabIndex={-1}
          style={{ transform: `scale(${scale})` }}
        />
      )}
    </div>
  );
}

function Overlay() {
  const { table, state, showError } = usePanel();
  const [draft, setDraft] = useState<Values>(DEFAULTS);
  const [token, setToken] = useState("");
  const [said, say] = useExpiring<string>(5000);
  const options = parseOptions(`${new URLSearchParams(draft as Record<string, string>)}`);
  const preview = overlayLink(table.address, null, options);
  // The server lets only its own pages frame the overlay.
  const framable = window.top === window && new URL(table.address).origin === location.origin;
  const overlays = [...state.seats.values()].filter((seat) => seat.overlay);
  const seat = overlays[0]?.id;
  const issue = () =>
    table
      .issue(
        seat
          ? { type: "reissue", seat, keep: true }
          : { type: "invite", name: "Overlay", seat_role: "overlay" },
      )
      .then((link) => setToken(link.token), showError);
  const live = overlays.some(({ id }) => state.present.has(id));
  const cue = (action: CueAction, done?: string) => () =>
    table.ask({ type: "cue_overlay", action }).then(() => say(done ?? null), showError);
  return (
    <section class="box" aria-label="Stream overlay">
      <div class="heading">
        <h2>Stream overlay</h2>
        <span class={live ? "tag gain" : "tag"}>{live ? "Connected" : "Not connected"}</span>
      </div>
      <div class="actions">
        {/* Two buttons, so that a double tap cannot end the pause that it began. */}
        <button type="button" class="small" disabled={state.paused} onClick={cue("pause")}>
          Pause
        </button>
        <button
          type="button"
          class={state.paused ? "small primary" : "small"}
          disabled={!state.paused}
          onClick={cue("resume")}
        >
          Resume
        </button>
        <button type="button" class="small" onClick={cue("clear", "Cleared.")}>
          Clear
        </button>
        <button type="button" class="small" onClick={cue("test", live ? TEST_SENT : NO_OVERLAY)}>
          Send a test card
        </button>
      </div>
      <p class="help" role="status">
        {said ??
          (state.paused && "Paused. The overlay and the audience page wait until you resume.")}
      </p>
      {framable ? (
        <Preview link={preview} />
      ) : (
        <a href={preview} target="_blank" rel="noreferrer">
          Open a preview
        </a>
      )}
      <Fields
        fields={FIELDS}
        values={draft}
        onChange={setDraft}
        upFront={({ name }) => ["position", "bar", "theme"].includes(name)}
      />
      <p class="muted">
        In OBS, add a Browser source as large as your canvas, and paste this link. It holds the
        settings above, so copy it again if you change them.
      </p>
      {token ? (
        <Copyable
          label="Overlay link"
          text={overlayLink(shareable(table, state.address), token, options)}
        />
      ) : (
        <Actions of="" shown={[{ label: "Get the link for OBS", act: issue, primary: true }]} />
      )}
    </section>
  );
}

export function Connect() {
  const panel = usePanel();
  const address = shareable(panel.table, panel.state.address);
  const pairing = [{ label: "Get a pairing code", act: () => showPairCode(panel) }];
  const audience = () => inviteAudience(panel);
  return (
    <>
      <Overlay />
      <Discord />
      <section class="box" aria-label="Audience page">
        <div class="heading">
          <h2>Audience page</h2>
          <Actions of="" shown={[{ label: "Make an audience link", act: audience }]} />
        </div>
        <p class="muted">Viewers follow the public log and chart. Revoke it under People.</p>
      </section>
      <section class="box" aria-label="Foundry VTT">
        <h2>Foundry VTT</h2>
        <p class="muted">
          Under Add-on Modules, choose Install Module and paste this manifest address. Enable the
          module in your world, then pair it. Players join with nothing to type.
        </p>
        <Copyable label="Foundry manifest address" text={`${address}/foundry/module.json`} />
        <Actions of="Foundry" shown={pairing} />
      </section>
      <section class="box" aria-label="Owlbear Rodeo">
        <h2>Owlbear Rodeo</h2>
        <p class="muted">
          In your profile, add a custom extension with this address. Enable it in your room, then
          pair it. You admit each player with one click.
        </p>
        <Copyable label="Owlbear manifest address" text={`${address}/owlbear/manifest.json`} />
        <Actions of="Owlbear" shown={pairing} />
      </section>
    </>
  );
}
