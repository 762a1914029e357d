/** Showing a ware on the stream, and what became of it. */
import type { Shelved, TableState } from "../../sdk/index.ts";
import { type Panel, usePanel } from "../context.ts";
import { useExpiring } from "../hooks.ts";
import type { Action } from "../widgets.tsx";

const TOLD_MS = 20_000;

const isConnected = ({ openOverlays }: TableState) =>
  Object.values(openOverlays).some(({ sources }) => sources > 0);

function Lead() {
  const { state } = usePanel();
  if (!isConnected(state)) return <>No overlay is connected, so only the log would show it.</>;
  if (state.paused) return <>The stream is paused, so it would wait until you resume.</>;
  return <>The audience sees its price, its public details, and the odds if they are no secret.</>;
}

/** The action for a ware's menu, if the audience may see the ware, and the news for its row. */
export function useOnStream({ table, state, ask, showError }: Panel, ware: Shelved) {
  const [sent, setSent] = useExpiring<{ reached: boolean }>(TOLD_MS);
  const act = () =>
    ask({
      type: "show_ware",
      title: `Show ${ware.name} on stream`,
      lead: <Lead />,
      submit: "Show it",
      fixed: { ware: ware.id },
      onDone: () => setSent({ reached: isConnected(table.state ?? state) }),
    });
  const clear = () =>
    table.ask({ type: "cue_overlay", action: "clear" }).then(() => setSent(null), showError);
  const inPublic = !ware.hidden && state.shops.get(ware.shop ?? "")?.open;
  const actions: Action[] = inPublic ? [{ label: "Show on stream", act }] : [];
  const news = sent && (
    <p class="help" role="status">
      {!sent.reached && "Not on stream: no overlay is connected."}
      {sent.reached && (state.paused ? "It shows when you resume. " : "Sent to the overlay. ")}
      {sent.reached && (
        <button type="button" class="link" onClick={clear}>
          Clear the overlay
        </button>
      )}
    </p>
  );
  return { actions, news };
}
