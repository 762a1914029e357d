import { useRef, useState } from "preact/hooks";
import { usePanel } from "../context.ts";
import { ledgerCsv } from "../csv.ts";
import { useWidth } from "../hooks.ts";
import { useHistory, wholeHistory } from "../log/history.ts";
import { saveFile } from "../sharing.tsx";
import { Empty } from "../widgets.tsx";
import { numeral } from "../words.ts";

const [HEIGHT, LEFT, EDGE, BOTTOM] = [260, 40, 12, 26];
const COLOURS = 8;

interface Line {
  id: string;
  name: string;
  /** The score at the start, and after each event. */
  scores: number[];
}

function Plot({ lines, times, label }: { lines: Line[]; times: number[]; label: string }) {
  const box = useRef<HTMLDivElement>(null);
  const width = Math.max(useWidth(box), 200);
  const ends = lines.flatMap(({ scores }) => [...new Set(scores)]);
  const [least, most] = [Math.min(0, ...ends), Math.max(1, ...ends)];
  const rough = (most - least) / 5;
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(rough)));
  const step = unit * ([1, 2, 5].find((times) => times * unit >= rough) ?? 10);
  const [low, high] = [Math.floor(least / step) * step, Math.ceil(most / step) * step];
  const ticks = Array.from({ length: (high - low) / step + 1 }, (_, n) => low + n * step);
  const x = (place: number) => LEFT + (place / (times.length + 1)) * (width - LEFT - EDGE);
  const y = (score: number) => EDGE + ((high - score) / (high - low)) * (HEIGHT - EDGE - BOTTOM);
  const when = (at = 0) =>
    new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const path = ([first = 0, ...later]: number[]) =>
    `M${x(0)} ${y(first)}${later.map((score, n) => `H${x(n + 1)}V${y(score)}`).join("")}H${width - EDGE}`;
  return (
    <div ref={box}>
      <svg class="plot" viewBox={`0 0 ${width} ${HEIGHT}`} role="img" aria-label={label}>
        {ticks.map((tick) => (
          <g key={tick}>
            <line x1={LEFT} x2={width - EDGE} y1={y(tick)} y2={y(tick)} />
            <text x={LEFT - 8} y={y(tick) + 4} text-anchor="end">
              {numeral(tick)}
            </text>
          </g>
        ))}
        <text x={LEFT} y={HEIGHT - 4}>
          {when(times[0])}
        </text>
        <text x={width - EDGE} y={HEIGHT - 4} text-anchor="end">
          Now
        </text>
        {lines.map(({ id, scores }, index) => (
          <g key={id} class={`series s${index % COLOURS}`}>
            <path d={path(scores)} />
            <circle cx={width - EDGE} cy={y(scores.at(-1) ?? 0)} r={4} />
          </g>
        ))}
      </svg>
    </div>
  );
}

export function Chart() {
  const { table, state, system, showError } = usePanel();
  const { events, loading, older } = useHistory(table, 200, { changes_only: true }, (event) =>
    Boolean(event.changes?.length),
  );
  const scores = Object.entries(system.scores);
  const [field, setField] = useState(scores[0]?.[0] ?? "");
  const [saving, setSaving] = useState(false);

  const moves = events
    .map(({ at, changes }) => ({ at, of: changes?.filter((c) => c.field === field && !c.item) }))
    .filter(({ of }) => of?.length);
  const lines = [...state.characters.values()].slice(0, 3 * COLOURS).map((character): Line => {
    const back = [character.scores[field] ?? 0];
    for (const { of } of moves) {
      back.push(of?.find((c) => c.character === character.id)?.before ?? back.at(-1) ?? 0);
    }
    return { id: character.id, name: character.name, scores: back.reverse() };
  });
  const title = `${system.scores[field]} over time`;

  async function save({ currentTarget: button }: { currentTarget: Element }) {
    setSaving(true);
    try {
      const ledger = ledgerCsv(
        await wholeHistory(table, { kind: "money" }),
        state.undone,
        system.scores,
      );
      saveFile(button, `${state.campaign.name} ledger.csv`, ledger);
    } catch (error) {
      showError(error);
    }
    setSaving(false);
  }

  return (
    <section class="box">
      <div class="heading">
        <h2>{title}</h2>
        {scores.length > 1 && (
          <select
            aria-label="Score"
            value={field}
            onChange={(e) => setField(e.currentTarget.value)}
          >
            {scores.map(([name, label]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
        )}
      </div>
      {moves.length > 0 && lines.length > 0 ? (
        <>
          <Plot lines={lines} times={moves.map(({ at }) => at).reverse()} label={title} />
          <ul class="legend">
            {lines.map(({ id, name, scores: [first = 0, ...later] }, index) => (
              <li key={id} class={`s${index % COLOURS}`}>
                {name} <b>{`${numeral(first)} → ${numeral(later.at(-1) ?? first)}`}</b>
              </li>
            ))}
          </ul>
        </>
      ) : (
        !loading && (
          <Empty title="No ups or downs yet">
            <p>The chart starts with the first purchase or award that moves a score.</p>
          </Empty>
        )
      )}
      <div class="row">
        {older && (
          <button type="button" disabled={loading} onClick={older}>
            Go further back
          </button>
        )}
        <button type="button" disabled={saving} onClick={save}>
          {saving ? "Gathering the ledger…" : "Export the ledger (CSV)"}
        </button>
      </div>
    </section>
  );
}
