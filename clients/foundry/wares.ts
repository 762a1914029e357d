// Reads a price from a Foundry item. Game systems keep it in many places and forms.
import { csv } from "../ui/csv.ts";
import { read } from "../ui/forms/values.ts";
import { type Coin, moneyText } from "../ui/money.ts";
import type { Field, Values } from "../ui/schema.ts";
import { humanize } from "../ui/words.ts";
import { type FoundryDocument, valueAt } from "./foundry.ts";

const MAX_DEPTH = 4;

const letters = (word: unknown) => `${word}`.toLowerCase().replace(/[\s_-]/g, "");

/** `{value: 2, denomination: "gp"}` or `{gp: 2, sp: 5}` as typed. A bare number is in the main coin. */
function sumIn(value: unknown, coins: Coin[]): unknown {
  if (typeof value === "number") return `${value} ${coins.find(({ change }) => change)?.id}`;
  if (!value || typeof value !== "object") return value;
  if ("value" in value && "denomination" in value) return `${value.value} ${value.denomination}`;
  return Object.entries(value)
    .map(([coin, count]) => `${count} ${coin}`)
    .join(" ");
}

/** A number that has its coin beside it is read with that coin. */
export function priceAt(item: FoundryDocument, path: string, field: Field): unknown {
  const whole = valueAt(item, path.replace(/\.value$/, ""));
  return priceIn(field.coins && Object(whole).denomination ? whole : valueAt(item, path), field);
}

/** Undefined unless the value is plainly one that the field accepts. */
function priceIn(given: unknown, field: Field): unknown {
  const value = field.coins ? sumIn(given, field.coins) : given;
  if (typeof value !== "number" && typeof value !== "string") return undefined;
  if (value === "") return undefined;
  if (field.kind === "choice") {
    return field.choices.find((choice) =>
      [choice.value, choice.label].map(letters).includes(letters(value)),
    )?.value;
  }
  try {
    return read(field, value);
  } catch {
    return undefined;
  }
}

/** The data paths below `value` that hold a usable price, to suggest to the GM. */
export function pricePaths(value: unknown, field: Field, path = "system"): string[] {
  if (priceIn(value, field) !== undefined) return [path];
  if (!value || typeof value !== "object" || path.split(".").length === MAX_DEPTH) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    pricePaths(inner, field, `${path}.${key}`),
  );
}

/** One that is named like a price, or none: a weight would do as a DC just as well. */
export const likeliestPath = (paths: string[]) =>
  paths.find((path) => /price|cost|purchase|availability|rarity/i.test(path)) ?? "";

function weightOf(item: FoundryDocument): string {
  const amount = valueAt(item, "system.weight.value") ?? valueAt(item, "system.weight");
  const unit = valueAt(item, "system.weight.units");
  return typeof amount === "number" ? `${amount} ${typeof unit === "string" ? unit : ""}` : "";
}

/** As a shop file. Descriptions and folders are left out, since they may be the GM's own. */
export function tableOf(
  wares: { item: FoundryDocument; name: string; price: unknown }[],
  main: Field,
  common: Values,
): string {
  const columns = Object.entries({
    name: wares.map(({ name }) => name),
    // A ware with no price is then left out, and not taken to be gone.
    [main.name]: wares.map(({ price }) =>
      main.coins && typeof price === "number" ? moneyText(main.coins, price) : (price ?? "n/a"),
    ),
    ...Object.fromEntries(Object.entries(common).map(([key, one]) => [key, wares.map(() => one)])),
    category: wares.map(({ item }) => humanize(`${valueAt(item, "type") ?? ""}`)),
    mass: wares.map(({ item }) => weightOf(item)),
  }).filter(([, cells]) => cells.some((cell) => cell !== ""));
  return csv([
    columns.map(([heading]) => heading),
    ...wares.map((_, row) => columns.map(([, cells]) => cells[row])),
  ]);
}
