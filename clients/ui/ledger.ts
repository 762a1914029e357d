/** The ledger: a row for each of an event's goods, and for each score that it moved. */
import type { Change, LedgerLine, TableEvent } from "../sdk/index.ts";
import { csv } from "./csv.ts";
import { changeWords, rollText, type Scores, titleOf } from "./words.ts";

const RESULTS = {
  bought: "Bought",
  missed: "Not bought",
  gained: "Received",
  lost: "Parted with",
  kept: "Kept up",
  unkept: "Not kept up",
  owed: "Still owed",
};
const HEADINGS = [
  ..."Event,Time (UTC),Asked by,What,Outcome,Dice,Whose,Score,Before,After,Undone".split(","),
  ..."Item,Quantity,Price,Result,Paid,Notes".split(","),
];

interface Table {
  undone: ReadonlySet<number>;
  characters: ReadonlyMap<string, { name: string }>;
}

/** One thing and what its owner paid or got for it share a row. */
function rowsOf(event: TableEvent): { line?: LedgerLine; change?: Change }[] {
  const [goods, changes] = [event.goods ?? [], event.changes ?? []];
  const [only, other] = goods;
  const own = other ? undefined : changes.find((c) => c.character === only?.holder && !c.item);
  const rows = [
    ...goods.map((line) => ({ line, change: own })),
    ...changes.filter((change) => change !== own).map((change) => ({ change })),
  ];
  return rows.length > 0 ? rows : [{}];
}

/** Text such as "+1 sword" can run nothing, so a space will do to keep it from being a formula. */
const spaced = (text = "") => text.replace(/^[+-]\d[\p{L}\d ,.]*$/u, "\u00a0$&");

export function ledgerCsv(
  events: TableEvent[],
  { undone, characters }: Table,
  scores: Scores,
  layout = csv,
) {
  // Before and After stay numbers, which a spreadsheet can add up.
  const worded = events.some(({ changes }) => changes?.some((change) => change.after_text));
  const rows = events.flatMap((event) =>
    rowsOf(event).map(({ line, change }, place) => [
      event.seq,
      new Date(event.at).toISOString().slice(0, 19).replace("T", " "),
      event.asked_by ?? event.by,
      spaced(titleOf(event)),
      event.outcome?.replace(/^\+(?=\d)/, "Gained "),
      place ? "" : event.rolls?.map(rollText).join(" | "),
      line?.whose ?? change?.name ?? characters.get(event.character ?? "")?.name,
      change && changeWords(change, scores).label,
      change?.before,
      change?.after,
      undone.has(event.seq),
      spaced(line?.name),
      line?.quantity,
      spaced(line?.price),
      line && RESULTS[line.result],
      line?.paid,
      place ? "" : event.notes?.map(({ text }) => text).join(" | "),
      ...(worded ? [spaced(change?.before_text), spaced(change?.after_text)] : []),
    ]),
  );
  return layout([[...HEADINGS, ...(worded ? ["Before in words", "After in words"] : [])], ...rows]);
}
