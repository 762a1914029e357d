/** Converts between a form's draft, which may be half typed, and what the server takes. */
import { moneyIn, moneyText, sampleSum } from "../money.ts";
import type { Field, Values, When } from "../schema.ts";
import { count, hourText, humanize, numeral, own } from "../words.ts";

/** `path` leads to the field or row at fault, and `sentence` is what to say there. */
export class FormError extends Error {
  constructor(
    message: string,
    readonly path: readonly string[] = [],
    readonly sentence = message,
  ) {
    super(message);
  }
}

/** Reads one field or row, and says so in any `FormError`. */
export function at<T>(name: string | number, reading: () => T, prefix = ""): T {
  try {
    return reading();
  } catch (error) {
    if (!(error instanceof FormError)) throw error;
    throw new FormError(prefix + error.message, [`${name}`, ...error.path], error.sentence);
  }
}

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

export const kindName = (kind?: Field) => kind?.kindLabel ?? humanize(kind?.tag ?? "");

export const kindOf = (variant: Field, draft: unknown) =>
  variant.fields.find((kind) => kind.tag === asValues(draft).type);

export const fillAll = (fields: Field[], given: Values = {}): Values =>
  Object.fromEntries(fields.map((field) => [field.name, fill(field, own(given, field.name))]));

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
  const [typed, unit] = [`${draft}`.trim(), field.unit ?? ""];
  const marked = typed.startsWith(unit) || typed.endsWith(unit);
  const text = (marked ? typed.replace(unit, "") : typed).trim().replace(/^[−–]/, "-");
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

/** What to say of a text that is too long. It is never cut short. */
export function overLength({ kind, label, max = Infinity }: Field, draft: unknown): string {
  const over = kind === "text" ? [...`${draft ?? ""}`.trim()].length - max : 0;
  return over > 0 ? `${label} is ${count(over, "character")} over its limit of ${max}.` : "";
}

const isUntouched = (entry: Field, row: unknown) =>
  isBlank(row) || same(fill(entry, row), fill(entry));

/** Where a row belongs in a sorted list. One that cannot be read goes last. */
export function placeOf(list: Field, row: unknown): number {
  const column = entryOf(list).fields.find(({ name }) => name === list.sortedBy);
  if (!column) return 0;
  const key = asValues(row)[column.name];
  try {
    const value = read(column, key);
    return column.kind === "choice"
      ? column.choices.findIndex((c) => c.value === value)
      : Number(value);
  } catch {
    return Number.MAX_SAFE_INTEGER;
  }
}

/** The rows in the order that they are sent in, and then those that are not sent. */
export function tidyRows(list: Field, draft: unknown): unknown[] {
  const unsent = (row: unknown) => Number(isUntouched(entryOf(list), row));
  return [...asList(draft)].sort(
    (a, b) => unsent(a) - unsent(b) || placeOf(list, a) - placeOf(list, b),
  );
}

/** A draft with each grid tidied, so that a refusal's row number is that of the row on screen. */
export function tidied(fields: Field[], draft: Values): Values {
  const tidy = { ...draft };
  for (const field of fields) {
    const value = draft[field.name];
    if (field.kind === "struct" && value) tidy[field.name] = tidied(field.fields, asValues(value));
    if (field.kind === "list" && entryOf(field).kind === "struct")
      tidy[field.name] = tidyRows(field, value);
  }
  return tidy;
}

function readList(field: Field, draft: unknown): unknown[] {
  const entry = entryOf(field);
  const rows = tidyRows(field, draft)
    .filter((row) => !isUntouched(entry, row))
    .map((row, index) =>
      entry.kind === "struct"
        ? at(index, () => read(entry, row), `${field.label}, row ${index + 1}: `)
        : read(entry, row),
    );
  const [noun, verb] = entry.kind === "struct" ? ["row", "fill in"] : ["name", "choose"];
  if (rows.length < (field.min ?? 0)) {
    throw new FormError(`${field.label}: ${verb} at least ${count(field.min ?? 0, noun)}.`);
  }
  if (rows.length > (field.max ?? Infinity)) {
    throw new FormError(`${field.label} takes at most ${field.max}, and has ${rows.length}.`);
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
    case "struct":
      return { ...(field.tag && { type: field.tag }), ...readAll(field.fields, asValues(draft)) };
    case "variant":
      return read(kindOf(field, draft) ?? field, draft);
    case "number":
      return readNumber(field, draft);
    case "choice":
      if (field.choices.some(({ value }) => value === draft)) return draft;
      throw new FormError(`${field.label}: “${draft}” is not one of the choices.`);
    case "text": {
      const tooLong = overLength(field, draft);
      if (tooLong) throw new FormError(tooLong);
      return `${draft}`.trim();
    }
    default:
      return draft;
  }
}

const readAll = (fields: Field[], draft: Values): Values =>
  Object.fromEntries(
    fields.map((one) => [one.name, at(one.name, () => read(one, draft[one.name]))]),
  );

/** A command's fields, less the optional ones that were left as they started. */
export function readChanged(fields: Field[], draft: Values): Values {
  const said = fields.filter((field) => field.required || !same(draft[field.name], fill(field)));
  return readAll(said, draft);
}

export type Fact = { label: string; text: string };

export function valueText(field: Field, value: unknown, nameOf: (id: string) => string): string {
  switch (field.kind) {
    case "flag":
      return value ? "Yes" : "No";
    case "number":
      return field.purpose === "game_hour"
        ? hourText(Number(value))
        : numberText(field, Number(value));
    case "ref":
      return nameOf(`${value}`);
    case "choice":
      return field.choices.find((choice) => choice.value === value)?.label ?? `${value}`;
    case "list": {
      const times = new Map<string, number>();
      for (const row of asList(value)) {
        const text = valueText(entryOf(field), row, nameOf);
        if (text) times.set(text, (times.get(text) ?? 0) + 1);
      }
      return [...times].map(([text, n]) => (n > 1 ? `${text} (× ${n})` : text)).join("; ");
    }
    case "struct": {
      const dated = field.fields.find(({ purpose }) => purpose === "game_hour");
      return facts(field.fields, asValues(value), nameOf)
        .map(({ label, text }) => (label === dated?.label ? text : `${label} ${text}`))
        .join(", ");
    }
    case "variant":
      return kindName(kindOf(field, value));
    default:
      return `${value}`;
  }
}

/** What is worth saying about some values: all that is required or is not the default. */
export function facts(fields: Field[], values: Values, nameOf: (id: string) => string): Fact[] {
  return fields.flatMap((field) => {
    const value = own(values, field.name);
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
