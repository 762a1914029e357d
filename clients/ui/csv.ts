/** Files that a spreadsheet opens without running anything. */
import type { Shelved } from "../sdk/index.ts";
import { moneyText } from "./money.ts";
import type { Field } from "./schema.ts";
import { own } from "./words.ts";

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
