/** Files that a spreadsheet opens without running anything. */
import type { Shelved } from "../sdk/index.ts";
import { moneyText } from "./money.ts";
import type { Field } from "./schema.ts";
import { own } from "./words.ts";

export type Layout = (rows: unknown[][]) => string;

function cell(value: unknown, needsQuotes: RegExp): string {
  if (typeof value !== "string") return `${value ?? ""}`;
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const lines = (rows: unknown[][], between: string, needsQuotes: RegExp) =>
  rows.map((row) => `${row.map((value) => cell(value, needsQuotes)).join(between)}\r\n`).join("");

/**
 * Without the byte order mark, Excel does not read UTF-8. A spreadsheet set to split at semicolons
 * or tabs must not find a new cell inside one.
 */
export const csv: Layout = (rows) => `\uFEFF${lines(rows, ",", /[",;\t\r\n]/)}`;

/** For the clipboard: a spreadsheet splits what is pasted at tabs. */
export const tabbed: Layout = (rows) => lines(rows, "\t", /["\t\r\n]/);

function priceCell({ name, coins, default: usual }: Field, price: Record<string, unknown>) {
  const value = own(price, name) ?? usual;
  return coins && typeof value === "number" ? moneyText(coins, value) : value;
}

/** It can be imported again. “GM: ” before a heading keeps that detail hidden. */
export function shopCsv(price: Field, wares: Shelved[], layout = csv): string {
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
  return layout([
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
