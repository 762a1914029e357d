/** Converts between a form's draft, which may be half typed, and what the server takes. */
import { moneyIn, moneyText, sampleSum } from "../money.ts";
import type { Field, Values, When } from "../schema.ts";
import { count, humanize, numeral } from "../words.ts";

export class FormError extends Error {}

export const asValues = (draft: unknown) => (draft ?? {}) as Values;
export const asList = (draft: unknown) => (draft ?? []) as unknown[];
export const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export function entryOf(list: Field): Field {
  const [entry] = list.fields;
  if (!entry) throw new Error(`${list.label} is not a list.`);
  return entry;
}

/** A struct that can be absent, and is not the same as an empty one, gets a switch. */
export const isSwitched = (field: Field) =>
  field.kind === "struct" &&
  field.nullable &&
  (field.tag !== undefined || field.fields.some((inner) => inner.required));

export const kindOf = (variant: Field, draft: unknown) =>
  variant.fields.find((kind) => kind.tag === asValues(draft).type);

export const fillAll = (fields: Field[], given: Values = {}): Values =>
  Object.fromEntries(fields.map((field) => [field.name, fill(field, given[field.name])]));

/** A draft of this value, with defaults wherever it has gaps. */
export function fill(field: Field, given?: unknown): unknown {
  const value = given === undefined ? (field.default ?? field.start ?? null) : given;
  switch (field.kind) {
    case "struct":
      if (value === null && isSwitched(field)) return null;
      return { ...(field.tag && { type: field.tag }), ...fillAll(field.fields, asValues(value)) };
    case "variant": {
      const kind = kindOf(field, value);
      return kind ? fill(kind, value) : null;
    }
    case "list": {
      const entry = entryOf(field);
      const blanks = entry.kind === "struct" ? Array(field.min ?? 0).fill(undefined) : [];
      return (value === null ? blanks : asList(value)).map((row) => fill(entry, row));
    }
    case "flag":
      return value ?? false;
    default:
      return value;
  }
}

/** Whether a struct passes a test, with its defaults filled in. */
export function passes({ field, one_of, at_least }: When, struct: Field, given: unknown): boolean {
  const value = asValues(fill(struct, given))[field];
  const enough = at_least === undefined || (typeof value === "number" && value >= at_least);
  return enough && (one_of?.includes(value) ?? true);
}

const numberText = ({ coins }: Field, n: number) => (coins ? moneyText(coins, n) : numeral(n));

function typedNumber(field: Field, draft: unknown): number {
  if (field.coins && typeof draft === "string") {
    const sum = moneyIn(field.coins, draft);
    if (sum !== undefined) return sum;
    throw new FormError(`${field.label}: write it in coins, such as ${sampleSum(field.coins)}.`);
  }
  const text = `${draft}`.trim().replace(/^[−–]/, "-");
  // A comma is read only where it can only be a thousands separator.
  if (!/^[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/.test(text)) {
    throw new FormError(`${field.label}: “${text}” is not a plain number.`);
  }
  const number = Number(text.replaceAll(",", ""));
  if (field.whole && (!Number.isInteger(number) || /\.\d{3}$/.test(text))) {
    throw new FormError(`${field.label} must be a whole number.`);
  }
  return number;
}

function readNumber(field: Field, draft: unknown): number {
  const number = typedNumber(field, draft);
  if (field.min !== undefined && number < field.min) {
    throw new FormError(`${field.label} must be at least ${numberText(field, field.min)}.`);
  }
  if (field.max !== undefined && number > field.max) {
    throw new FormError(`${field.label} must be at most ${numberText(field, field.max)}.`);
  }
  return number;
}

const isBlank = (draft: unknown) => draft === null || `${draft}`.trim() === "";

function readList(field: Field, draft: unknown): unknown[] {
  const entry = entryOf(field);
  const untouched = (row: unknown) => isBlank(row) || same(row, fill(entry));
  const rows = asList(draft).flatMap((row, index) => {
    try {
      return untouched(row) ? [] : [read(entry, row)];
    } catch (error) {
      if (entry.kind !== "struct" || !(error instanceof FormError)) throw error;
      throw new FormError(`${field.label}, row ${index + 1}: ${error.message}`);
    }
  });
  const [noun, verb] = entry.kind === "struct" ? ["row", "fill in"] : ["name", "choose"];
  if (rows.length < (field.min ?? 0)) {
    throw new FormError(`${field.label}: ${verb} at least ${count(field.min ?? 0, noun)}.`);
  }
  if (rows.length > (field.max ?? Infinity)) {
    throw new FormError(`${field.label} takes at most ${field.max}.`);
  }
  return rows;
}

/** The value that a draft stands for. Throws a `FormError` that names the field at fault. */
export function read(field: Field, draft: unknown): unknown {
  if (field.kind === "list") return readList(field, draft);
  if (isBlank(draft)) {
    if (field.nullable) return null;
    if (field.default !== undefined) return field.default;
    if (field.kind === "text" && !field.min) return "";
    throw new FormError(`${field.label} is needed.`);
  }
  switch (field.kind) {
    case "struct": {
      const values = field.fields.map((one) => [one.name, read(one, asValues(draft)[one.name])]);
      return { ...(field.tag && { type: field.tag }), ...Object.fromEntries(values) };
    }
    case "variant":
      return read(kindOf(field, draft) ?? field, draft);
    case "number":
      return readNumber(field, draft);
    case "choice":
      if (field.choices.some(({ value }) => value === draft)) return draft;
      throw new FormError(`${field.label}: “${draft}” is not one of the choices.`);
    case "text":
      return `${draft}`.trim();
    default:
      return draft;
  }
}

/** A command's fields, less the optional ones that were left as they started. */
export function readChanged(fields: Field[], draft: Values): Values {
  const said = fields.filter((field) => field.required || !same(draft[field.name], fill(field)));
  return Object.fromEntries(said.map((field) => [field.name, read(field, draft[field.name])]));
}

export type Fact = { label: string; text: string };

export function valueText(field: Field, value: unknown, nameOf: (id: string) => string): string {
  switch (field.kind) {
    case "flag":
      return value ? "Yes" : "No";
    case "number":
      return numberText(field, Number(value));
    case "ref":
      return nameOf(`${value}`);
    case "choice":
      return field.choices.find((choice) => choice.value === value)?.label ?? `${value}`;
    case "list":
      return asList(value)
        .map((row) => valueText(entryOf(field), row, nameOf))
        .filter(Boolean)
        .join("; ");
    case "struct":
      return facts(field.fields, asValues(value), nameOf)
        .map((fact) => `${fact.label} ${fact.text}`)
        .join(", ");
    case "variant":
      return humanize(`${asValues(value).type}`);
    default:
      return `${value}`;
  }
}

/** What is worth saying about some values: all that is required or is not the default. */
export function facts(fields: Field[], values: Values, nameOf: (id: string) => string): Fact[] {
  return fields.flatMap((field) => {
    const value = values[field.name];
    if (value == null || same(value, field.default)) return [];
    if (field.kind === "struct") {
      // As on the form, a struct with help of its own is a named group.
      const group = field.help && `${field.label}: `;
      const inner = facts(field.fields, asValues(value), nameOf);
      return inner.map((fact) => ({ ...fact, label: group + fact.label }));
    }
    const said = valueText(field, value, nameOf);
    return said ? [{ label: field.label, text: said }] : [];
  });
}
