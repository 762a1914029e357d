/** A system's client schema, boiled down to what a form needs. */
import type { Table } from "../sdk/index.ts";
import { type Hints, hintsFor } from "./systems/index.ts";
import { humanize, type Scores } from "./words.ts";

export type Values = Record<string, unknown>;
export type AnyCommand = Values & { type: string };

export interface Field {
  kind: "text" | "number" | "flag" | "choice" | "ref" | "struct" | "variant" | "list" | "none";
  name: string;
  label: string;
  help: string;
  required: boolean;
  nullable: boolean;
  /** What the server assumes when the field is left out. */
  default?: unknown;
  /** What a new form holds, for a field with no default. */
  start?: unknown;
  /** What to call choosing nothing. */
  blank?: string;
  /** Bounds on a number, or on the length of a text or a list. */
  min?: number;
  max?: number;
  whole?: boolean;
  ref?: string;
  /** The `type` of a struct that is one of a variant's kinds. */
  tag?: string;
  choices: { value: string | number; label: string }[];
  /** A struct's fields, a variant's kinds, or a list's one kind of entry. */
  fields: Field[];
}

export interface CommandSpec {
  type: string;
  label: string;
  help: string;
  gmOnly: boolean;
  quotable: boolean;
  /** It belongs to this system rather than to every table. */
  own: boolean;
  fields: Field[];
}

export interface System {
  id: string;
  name: string;
  scores: Scores;
  period: string;
  shiftUnit: string;
  maxHelpers: number;
  sheet: Field;
  price: Field;
  rules: Field;
  commands: ReadonlyMap<string, CommandSpec>;
  hints: Hints;
}

interface Node {
  $ref?: string;
  anyOf?: Node[];
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: (string | number)[];
  properties?: Record<string, Node>;
  required?: string[];
  items?: Node;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  "x-ref"?: string;
  "x-kind"?: string;
  "x-role"?: string;
  "x-quotable"?: boolean;
}

export interface Schema {
  $defs: Record<string, Node>;
  "x-system": Record<"sheet" | "price" | "rules", Node> & {
    id: string;
    name: string;
    scores: Scores;
    period: string;
    shift_unit: string;
    max_helpers: number;
    commands: string[];
  };
}

const KINDS: Record<string, Field["kind"]> = {
  string: "text",
  integer: "number",
  number: "number",
  boolean: "flag",
  array: "list",
  object: "struct",
};

/** More choices than this are looked up by name, as occupations are. */
const LONGEST_SCALE = 15;

export function newField(name: string, kind: Field["kind"], more: Partial<Field> = {}): Field {
  const label = humanize(name);
  const plain = { help: "", required: false, nullable: false, choices: [], fields: [] };
  return { kind, name, label, ...plain, ...more };
}

/** Sentences that quote the protocol are for programmers. */
const forPeople = (text = "") =>
  text
    .split(/(?<=\.)\s+/)
    .filter((sentence) => !sentence.includes("`"))
    .join(" ");

export function readSystem(schema: Schema): System {
  const about = schema["x-system"];
  const hints = hintsFor(about.id);
  const labelOf = (name: string) => hints.labels[name] ?? humanize(name);

  function choicesOf(values: (string | number)[]): Field["choices"] {
    const choices = values.map((value) => ({ value, label: labelOf(`${value}`) }));
    if (choices.length > LONGEST_SCALE) choices.sort((a, b) => a.label.localeCompare(b.label));
    return choices;
  }

  function read(name: string, outer: Node, required: boolean): Field {
    const { anyOf, $ref, ...rest } = outer;
    if ($ref) {
      // A definition's own title is the name of a class.
      const { title, description, ...shape } = schema.$defs[$ref.replace("#/$defs/", "")] ?? {};
      return read(name, { ...shape, ...rest }, required);
    }
    const some = anyOf?.filter((option) => option.type !== "null") ?? [];
    if (some.length === 1) {
      const field = read(name, { ...some[0], ...rest }, required);
      return { ...field, nullable: field.nullable || some.length !== anyOf?.length };
    }
    const { type: tag, ...properties } = outer.properties ?? {};
    const field = newField(name, KINDS[outer.type ?? ""] ?? "none", {
      label: outer.title ?? humanize(name),
      help: forPeople(outer.description),
      required,
      default: outer.default,
      start: hints.start[name],
      blank: hints.labels[`no ${name}`],
      min: outer.minimum ?? outer.minLength ?? outer.minItems,
      max: outer.maximum ?? outer.maxLength ?? outer.maxItems,
      whole: outer.type === "integer",
      ref: outer["x-ref"],
      tag: tag?.enum?.[0]?.toString(),
      fields: Object.entries(properties).map(([key, node]) =>
        read(key, node, outer.required?.includes(key) ?? false),
      ),
    });
    if (anyOf) {
      const fields = some.map((option) => read(name, option, true));
      return { ...field, kind: "variant", nullable: some.length < anyOf.length, fields };
    }
    if (outer.enum) return { ...field, kind: "choice", choices: choicesOf(outer.enum) };
    if (outer.items) {
      const entry = read(name, { ...outer.items, title: field.label }, true);
      return { ...field, fields: [entry] };
    }
    return field.ref ? { ...field, kind: "ref" } : field;
  }

  const commands = new Map<string, CommandSpec>();
  for (const node of Object.values(schema.$defs)) {
    if (node["x-kind"] !== "command") continue;
    const { tag: type = "", fields, help } = read("", node, true);
    commands.set(type, {
      type,
      label: labelOf(type),
      help,
      gmOnly: node["x-role"] === "gm",
      quotable: node["x-quotable"] ?? false,
      own: about.commands.includes(type),
      fields: fields.filter((field) => field.name !== "id" && field.kind !== "none"),
    });
  }
  return {
    id: about.id,
    name: about.name,
    scores: about.scores,
    period: about.period,
    shiftUnit: about.shift_unit,
    maxHelpers: about.max_helpers,
    sheet: read("sheet", about.sheet, true),
    price: read("price", about.price, true),
    rules: read("rules", about.rules, true),
    commands,
    hints: { ...hints, upFront: [...hints.upFront, ...Object.keys(about.scores)] },
  };
}

export async function systemOf(table: Table): Promise<System> {
  const { schema } = await table.ask({ type: "describe_system" });
  return readSystem(schema as unknown as Schema);
}

/** One of the server's systems, for a table that is not made yet. */
export async function loadSystem(address: string, id: string): Promise<System> {
  const response = await fetch(`${address}/schemas/${encodeURIComponent(id)}.client.json`);
  if (!response.ok) throw new Error("The server did not send this game's forms.");
  return readSystem(await response.json());
}
