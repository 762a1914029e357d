/** Pause, resume, clear and test. */
import type { CueAction } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useExpiring } from "../hooks.ts";
import { count } from "../words.ts";

export function Cues({ seat }: { seat?: string }) {
  const { table, state, showError } = usePanel();
  const [said, say] = useExpiring<string>(8000);
  const cue = (action: CueAction, done?: () => string) => () =>
    table.ask({ type: "cue_overlay", action, seat }).then(() => say(done?.() ?? null), showError);
  function reached() {
    const sources = table.state?.openOverlays[seat ?? ""]?.sources;
    return sources
      ? `The test card reached ${count(sources, "source")}.`
      : "The test card reached nobody: no source has this overlay open.";
  }
  return (
    <>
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
        <button type="button" class="small" onClick={cue("clear", () => "Cleared.")}>
          Clear
        </button>
        <button
          type="button"
          class="small"
          // It would wait for the server, and then air when nobody expects it.
          disabled={table.status.state !== "online"}
          onClick={cue("test", reached)}
        >
          Send a test card
        </button>
      </div>
      <p class="help" role="status">
        {said ??
          (state.paused && "Paused. Every overlay and the audience page wait until you resume.")}
      </p>
    </>
  );
}
