/** Starting and ending game nights, and their recaps. */
import { useRef } from "preact/hooks";
import type { Night } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useAnswer, useExpiring } from "../hooks.ts";
import { copyText } from "../sharing.tsx";
import { Actions, Dialog, Problem, useShowMore } from "../widgets.tsx";
import { messageOf, momentText } from "../words.ts";

function RecapDialog({ night }: { night: Night }) {
  const { table, show } = usePanel();
  const { value, error } = useAnswer(() => table.ask({ type: "recap_night", night: night.id }), []);
  const [copied, setCopied] = useExpiring<boolean>(4000);
  const box = useRef<HTMLPreElement>(null);
  return (
    <Dialog
      title={`Recap of ${night.name}`}
      onClose={() => show(null)}
      onSubmit={async () => value && setCopied(await copyText(box.current, value.text))}
      alert={copied === false && <Problem>This browser would not copy. Select the text.</Problem>}
      footer={
        <button type="submit" class="primary" disabled={!value}>
          {copied ? "Copied" : "Copy as text"}
        </button>
      }
    >
      <p class="help">It holds nothing secret, so you can post it anywhere.</p>
      {error ? <Problem>{messageOf(error)}</Problem> : null}
      <pre class="recap" ref={box}>
        {value?.text ?? (error ? "" : "Reading the log…")}
      </pre>
    </Dialog>
  );
}

export function Nights() {
  const { state, ask, run, show } = usePanel();
  const nights = [...state.nights.values()].sort((a, b) => b.first - a.first);
  const running = nights.find(({ last }) => last == null);
  const [past, more] = useShowMore(
    nights.filter((night) => night !== running),
    3,
  );
  const recap = (night: Night) => () => show(<RecapDialog night={night} />);
  const start = () =>
    ask({
      type: "start_night",
      submit: "Start",
      initial: { name: `Game night ${nights.length + 1}` },
    });
  const end = (night: Night) => async () => (await run({ type: "end_night" })) && recap(night)();
  const actions = running
    ? [
        { label: "Recap so far", act: recap(running) },
        { label: "End the night", act: end(running), primary: true },
      ]
    : [{ label: "Start a game night", act: start }];
  return (
    <section class="box" aria-label="Game nights">
      <div class="line command">
        <div class="what">
          <h2>{running?.name ?? "Game nights"}</h2>
          <p class="muted">
            {running ? `Under way since ${momentText(running.at)}.` : "Each has a recap to share."}
          </p>
        </div>
        <Actions of="" shown={actions} />
      </div>
      {past.length > 0 && (
        <details>
          <summary>Past nights</summary>
          <ul class="lines">
            {past.map((night) => (
              <li key={night.id} class="line">
                <p class="what">
                  {night.name} <span class="help">{momentText(night.at)}</span>
                </p>
                <button
                  type="button"
                  class="small"
                  aria-label={`Recap of ${night.name}`}
                  onClick={recap(night)}
                >
                  Recap
                </button>
              </li>
            ))}
          </ul>
          {more}
        </details>
      )}
    </section>
  );
}
