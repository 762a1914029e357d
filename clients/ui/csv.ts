/** Shops and the ledger as files that a spreadsheet opens without running anything. */
import type { Shelved, TableEvent } from "../sdk/index.ts";
import { moneyText } from "./money.ts";
import type { Field } from "./schema.ts";
import { changeWords, own, rollText, type Scores, titleOf } from "./words.ts";

function cell(value: unknown): string {
  if (typeof value !== "string") return `${value ?? ""}`;
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  // A spreadsheet set to split at semicolons or tabs must not find a new cell inside this one.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Without the byte order mark, Excel does not read UTF-8. */
export const csv = (rows: unknown[][]) =>
  `\uFEFF${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;

function priceCell({ name, coins, default: usual }: Field, price: Record<string, unknown>) {
  const value = own(price, name) ?? usual;
  return coins && typeof value === "number" ? moneyText(coins, value) : value;
}

/** It can be imported again. “GM: ” before a heading keeps that detail hidden. */
export function shopCsv(price: Field, wares: Shelved[]): string {
  const extras = wares.map(
    ({ category, weight, details = [], gm_details = [] }) =>
      new Map([
        ...(category ? [["category", category] as const] : []),
        ...details.map(({ label, value }) => [label, value] as const),
        ...(weight ? [["Weight", `${weight.amount} ${weight.unit ?? ""}`.trim()] as const] : []),
        ...gm_details.map(({ label, value }) => [`GM: ${label}`, value] as const),
      ]),
  );
  const headings = [...new Set(extras.flatMap((extra) => [...extra.keys()]))];
  return csv([
    ["name", ...price.fields.map(({ name }) => name), "stock", "hidden", "note", ...headings],
    ...wares.map((ware, index) => [
      ware.name,
      ...price.fields.map((part) => priceCell(part, ware.list_price ?? ware.price)),
      ware.stock,
      ware.hidden ?? false,
      ware.note,
      ...headings.map((heading) => extras[index]?.get(heading)),
    ]),
  ]);
}

/** A row for each change of a score, and one for each purchase that changed none. */
export function ledgerCsv(events: TableEvent[], undone: ReadonlySet<number>, scores: Scores) {
  // Before and After stay numbers, which a spreadsheet can add up.
  const worded = events.some(({ changes }) => changes?.some((change) => change.after_text));
  const rows = events.flatMap((event) =>
    (event.changes?.length ? event.changes : [undefined]).map((change) => [
      event.seq,
      new Date(event.at).toISOString().slice(0, 19).replace("T", " "),
      event.asked_by ?? event.by,
      titleOf(event),
      event.outcome,
      event.rolls?.map(rollText).join(" | "),
      change?.name,
      change && changeWords(change, scores).label,
      change?.before,
      change?.after,
      undone.has(event.seq),
      ...(worded ? [change?.before_text, change?.after_text] : []),
    ]),
  );
  const header = "Event,Time (UTC),Asked by,What,Outcome,Dice,Whose,Score,Before,After,Undone";
  return csv([
    [...header.split(","), ...(worded ? ["Before in words", "After in words"] : [])],
    ...rows,
  ]);
}
