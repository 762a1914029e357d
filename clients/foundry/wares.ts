// Reads a price from a Foundry item. Game systems keep it in many places and forms.
import { read } from "../ui/forms/values.ts";
import type { Field } from "../ui/schema.ts";

const MAX_DEPTH = 4;

const letters = (word: unknown) => `${word}`.toLowerCase().replace(/[\s_-]/g, "");

/** Undefined unless the value is plainly one that the field accepts. */
export function priceIn(value: unknown, field: Field): unknown {
  if (typeof value !== "number" && typeof value !== "string") return undefined;
  if (field.kind === "choice") {
    return field.choices.find((choice) => letters(choice.value) === letters(value))?.value;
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
