import { useRef, useState } from "preact/hooks";
import type { Character, TableEvent } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { exportTable } from "../exporting.tsx";
import { useWidth } from "../hooks.ts";
import { ledgerCsv } from "../ledger.ts";
import { useHistory, wholeHistory } from "../log/history.ts";
import { PARTY, type Scale, scoreText } from "../scores.ts";
import { Empty, Offline, To } from "../widgets.tsx";
import { dateText, own } from "../words.ts";

const [HEIGHT, EDGE, BOTTOM] = [260, 12, 26];
const COLOURS = 8;
/** How far apart lines are drawn where their scores are equal. */
const APART = 4;
const CHARACTER_WIDTH = 7;

interface Line {
  id: string;
  name: string;
  /** The score at the start, and after each event. Null until the character has joined. */
  scores: (number | null)[];
}

/** The scores to mark on the axis, from low to high. */
function ticksFor({ labels }: Scale, scores: number[]): number[] {
  const choices = Object.keys(labels ?? {}).map(Number);
  const [least, most] = [Math.min(0, ...scores), Math.max(1, ...scores)];
  if (choices.length > 1) return choices.sort((a, b) => a - b);
  const rough = (most - least) / 5;
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(rough)));
  const step = unit * ([1, 2, 5].find((times) => times * unit >= rough) ?? 10);
  const [low, high] = [Math.floor(least / step) * step, Math.ceil(most / step) * step];
  return Array.from({ length: (high - low) / step + 1 }, (_, n) => low + n * step);
}

function Plot(props: { lines: Line[]; times: number[]; scale: Scale; label: string }) {
  const { lines, times, scale, label } = props;
  const box = useRef<HTMLDivElement>(null);
  const width = Math.max(useWidth(box), 200);
  const ticks = ticksFor(
    scale,
    lines.flatMap(({ scores }) => [...new Set(scores)].map(Number)),
  );
  const [low = 0, high = 1] = [ticks[0], ticks.at(-1)];
  const longest = Math.max(...ticks.map((tick) => scoreText(scale, tick).length));
  const left = Math.min(width / 3, EDGE + CHARACTER_WIDTH * (longest + 1));
  const x = (place: number) => left + (place / (times.length + 1)) * (width - left - EDGE);
  const y = (score: number) => EDGE + ((high - score) / (high - low)) * (HEIGHT - EDGE - BOTTOM);
  function heightOf(line: Line, place: number): number {
    const score = line.scores[place] ?? 0;
    const tied = lines.filter(({ scores }) => scores[place] === score);
    const apart = Math.min(APART, (2 * EDGE - APART) / tied.length);
    return y(score) + apart * (tied.indexOf(line) - (tied.length - 1) / 2);
  }
  const step = (line: Line, place: number) =>
    line.scores[place - 1] == null
      ? `M${x(place)} ${heightOf(line, place)}`
      : `H${x(place)}V${heightOf(line, place)}`;
  const path = (line: Line) =>
    `${line.scores.map((score, place) => (score === null ? "" : step(line, place))).join("")}H${width - EDGE}`;
  return (
    <div ref={box}>
      <svg class="plot" viewBox={`0 0 ${width} ${HEIGHT}`} role="img" aria-label={label}>
        {ticks.map((tick) => (
          <g key={tick}>
            <line x1={left} x2={width - EDGE} y1={y(tick)} y2={y(tick)} />
            <text x={left - 8} y={y(tick) + 4} text-anchor="end">
              {scoreText(scale, tick)}
            </text>
          </g>
        ))}
        <text x={left} y={HEIGHT - 4}>
          {dateText(times[0] ?? 0)}
        </text>
        <text x={width - EDGE} y={HEIGHT - 4} text-anchor="end">
          Now
        </text>
        {lines.map((line, index) => (
          <g key={line.id} class={`series s${index % COLOURS}`}>
            <path d={path(line)} />
            <circle cx={width - EDGE} cy={heightOf(line, times.length)} r={3} />
          </g>
        ))}
      </svg>
    </div>
  );
}

const joins = ({ created, character }: TableEvent) => Boolean(created) && created === character;

/** One score of each of these characters, worked back from now through `events`, newest first. */
function linesOf(
  scorers: Pick<Character, "id" | "name" | "scores">[],
  field: string,
  events: TableEvent[],
) {
  const changeIn = ({ changes }: TableEvent, id: string) =>
    changes?.find((c) => c.character === id && c.field === field && !c.item);
  const moves = (event: TableEvent) => scorers.some(({ id }) => changeIn(event, id));
  // Whoever joined before anything moved was there from the start.
  const since = events.filter(moves).at(-1)?.seq ?? Infinity;
  const arrives = (event: TableEvent) => scorers.some(({ id }) => id === event.created);
  const steps = events.filter((event) => moves(event) || (event.seq > since && arrives(event)));
  const lines = scorers.map(({ id, name, scores }): Line => {
    const back: Line["scores"] = [own(scores, field) ?? 0];
    for (const event of steps) {
      back.push(event.created === id ? null : (changeIn(event, id)?.before ?? back.at(-1) ?? null));
    }
    return { id, name, scores: back.reverse() };
  });
  return { lines, times: steps.map(({ at }) => at).reverse() };
}

export function Chart() {
  const panel = usePanel();
  const { table, state, system, showError } = panel;
  const { events, loading, older } = useHistory(
    table,
    200,
    { kind: "scores" },
    (event) => Boolean(event.changes?.length) || joins(event),
  );
  const characters = [...state.characters.values()].slice(0, 3 * COLOURS);
  const party = [{ ...PARTY, scores: state.party?.scores ?? {} }];
  const charts = [
    ...Object.entries(system.scales).map(([field, scale]) => ({
      key: field,
      field,
      scale,
      scorers: characters,
      name: scale.label,
    })),
    ...Object.entries(system.partyScales).map(([field, scale]) => ({
      key: `party ${field}`,
      field,
      scale,
      scorers: party,
      name: `The party's ${scale.label}`,
    })),
  ];
  const [chosen, choose] = useState("");
  const [saving, setSaving] = useState(false);
  const chart = charts.find(({ key }) => key === chosen) ?? charts[0];
  if (!chart) return null;
  const { scale } = chart;
  const { lines, times } = linesOf(chart.scorers, chart.field, events);
  const title = `${chart.name} over time`;
  const ends = ({ scores }: Line) => (
    <>
      {scoreText(scale, scores.find((score) => score !== null) ?? 0)} <To />{" "}
      {scoreText(scale, scores.at(-1) ?? 0)}
    </>
  );

  const exporting = panel.noDownloads ? "Copy the ledger" : "Export the ledger (CSV)";
  async function save({ currentTarget: button }: { currentTarget: Element }) {
    setSaving(true);
    try {
      const all = await wholeHistory(table, { kind: "money" });
      exportTable(panel, button, `${state.campaign.name} ledger`, (layout) =>
        ledgerCsv(all, state, system.scores, layout),
      );
    } catch (error) {
      showError(error);
    }
    setSaving(false);
  }

  return (
    <section class="box">
      <div class="heading">
        <h2>{title}</h2>
        {charts.length > 1 && (
          <select
            aria-label="Score"
            value={chart.key}
            onChange={(e) => choose(e.currentTarget.value)}
          >
            {charts.map(({ key, name }) => (
              <option key={key} value={key}>
                {name}
              </option>
            ))}
          </select>
        )}
      </div>
      {times.length > 0 ? (
        <>
          <Plot {...{ lines, times, scale }} label={title} />
          <ul class="legend">
            {lines.map((line, index) => (
              <li key={line.id} class={`s${index % COLOURS}`}>
                {line.name} <b>{ends(line)}</b>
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
      {loading && <Offline status={table.status} what="The chart" />}
      <div class="row">
        {older && (
          <button type="button" disabled={loading} onClick={older}>
            Go further back
          </button>
        )}
        <button type="button" disabled={saving} onClick={save}>
          {saving ? "Gathering the ledger…" : exporting}
        </button>
      </div>
    </section>
  );
}
