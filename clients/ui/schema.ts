/** A system's client schema, reduced to what a form needs. */
import type { Table } from "../sdk/index.ts";
import type { Coin } from "./money.ts";
import type { Scale, Scales } from "./scores.ts";
import { humanize, own, type Scores } from "./words.ts";

export type Values = Record<string, unknown>;
export type AnyCommand = Values & { type: string };

/** A test of one field of a price, an item's detail or the house rules. */
export interface When {
  field: string;
  one_of?: unknown[];
  at_least?: number;
}

export type Place =
  | "purchase"
  | "award"
  | "cart"
  | "item"
  | "character"
  | "newcomer"
  | "choice"
  | "party"
  | "game"
  | "tool"
  | "editor";

type Purpose =
  "name" | "goods" | "party" | "secrecy" | "next_period" | "game_hour" | "upper_limit" | "dice";

/** docs/protocol.md says what each hint means, under its `x-` key. */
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
  upFront?: boolean | When;
  rare?: boolean;
  hidden?: boolean;
  gmOnly?: boolean;
  bookkeeping?: boolean;
  purpose?: Purpose;
  /** A test of the house rules. */
  offered?: When;
  /** A sign that may be typed with a number, such as "$". */
  unit?: string;
  /** The column that a list's rows go by. */
  sortedBy?: string;
  /** Bounds on a number, or on the length of a text or a list. */
  min?: number;
  max?: number;
  whole?: boolean;
  /** A number that is a sum of money, typed and shown in these. */
  coins?: Coin[];
  ref?: string;
  /** The `type` of a struct that is one of a variant's kinds. */
  tag?: string;
  kindLabel?: string;
  choices: { value: string | number; label: string; gmOnly?: boolean }[];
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
  /** None for a command that has a screen of its own. */
  place?: Place;
  offered?: When;
  danger?: boolean;
  warning?: string;
  /** A form that gets this refusal offers the command, with these fields from its price. */
  remedy?: { refusal: string; from_price: Record<string, string> };
  shortcut?: { label: string; when: When; values: Values };
  fields: Field[];
}

export interface System {
  id: string;
  name: string;
  /** Whom its rules come from. */
  credit: string;
  /** It is data, which the GM can edit in play. */
  editable: boolean;
  /** No purchase is rolled for. */
  diceless: boolean;
  scores: Scores;
  scales: Scales;
  partyScales: Scales;
  /** An award adds to a field that onlookers do not see. */
  privateAward: boolean;
  period: string;
  /** The number of the period that a table starts in. */
  firstPeriod: number;
  shiftUnit: string;
  lostOnFailure: boolean;
  dismissals: Record<string, string>;
  sheet: Field;
  price: Field;
  rules: Field;
  detail: Field;
  /** Without those that this game has no use for. */
  commands: ReadonlyMap<string, CommandSpec>;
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
  "x-coins"?: Coin[];
  "x-up-front"?: boolean | When;
  "x-rare"?: boolean;
  "x-hidden"?: boolean;
  "x-gm-only"?: boolean;
  "x-bookkeeping"?: boolean;
  "x-start"?: unknown;
  "x-blank"?: string;
  "x-choices"?: Record<string, string>;
  "x-gm-choices"?: unknown[];
  "x-purpose"?: Purpose;
  "x-unit"?: string;
  "x-sorted-by"?: string;
  "x-kind"?: string;
  "x-role"?: string;
  "x-quotable"?: boolean;
  "x-label"?: string;
  "x-place"?: Place;
  "x-offered"?: When;
  "x-danger"?: boolean;
  "x-warning"?: string;
  "x-remedy"?: CommandSpec["remedy"];
  "x-shortcut"?: CommandSpec["shortcut"];
}

type Formats = Record<string, Omit<Scale, "label">>;

export interface Schema {
  $defs: Record<string, Node>;
  "x-system": Record<"sheet" | "price" | "rules" | "detail", Node> & {
    id: string;
    name: string;
    scores: Scores;
    period: string;
    first_period: number;
    shift_unit: string;
    lost_on_failure: boolean;
    dismissals: Record<string, string>;
    commands: string[];
    credit?: string;
    editable?: boolean;
    diceless?: boolean;
    award?: { score: string | null };
    score_formats?: Formats;
    party?: Scores;
    party_formats?: Formats;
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

/** A longer list of choices is sorted by label. A shorter one keeps its order, as a scale must. */
const MAX_UNSORTED = 15;

export function newField(name: string, kind: Field["kind"], more: Partial<Field> = {}): Field {
  const label = humanize(name);
  const plain = { help: "", required: false, nullable: false, choices: [], fields: [] };
  return { kind, name, label, ...plain, ...more };
}

/** Leaves out the sentences that have `code` in them, which are meant for programmers. */
const forPeople = (text = "") =>
  text
    .split(/(?<=\.)\s+/)
    .filter((sentence) => !sentence.includes("`"))
    .join(" ");

function choicesOf(node: Node): Field["choices"] {
  const labels = new Map(Object.entries(node["x-choices"] ?? {}));
  const choices = (node.enum ?? []).map((value) => ({
    value,
    label: labels.get(`${value}`) ?? humanize(`${value}`),
    gmOnly: node["x-gm-choices"]?.includes(value),
  }));
  if (choices.length > MAX_UNSORTED) choices.sort((a, b) => a.label.localeCompare(b.label));
  return choices;
}

const scalesOf = (labels: Scores = {}, formats: Formats = {}): Scales =>
  Object.fromEntries(
    Object.entries(labels).map(([field, label]) => [field, { label, ...own(formats, field) }]),
  );

export function readSystem(schema: Schema): System {
  const about = schema["x-system"];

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
    // A game's own field can be called "type" too, but then it has a label.
    const { type: tag, ...untagged } = outer.properties ?? {};
    const properties = tag?.title ? (outer.properties ?? {}) : untagged;
    const field = newField(name, KINDS[outer.type ?? ""] ?? "none", {
      label: outer.title ?? humanize(name),
      kindLabel: outer["x-label"],
      help: forPeople(outer.description),
      required,
      default: outer.default,
      start: outer["x-start"],
      blank: outer["x-blank"],
      upFront: outer["x-up-front"],
      rare: outer["x-rare"],
      hidden: outer["x-hidden"],
      gmOnly: outer["x-gm-only"],
      bookkeeping: outer["x-bookkeeping"],
      purpose: outer["x-purpose"],
      offered: outer["x-offered"],
      unit: outer["x-unit"],
      sortedBy: outer["x-sorted-by"],
      min: outer.minimum ?? outer.minLength ?? outer.minItems,
      max: outer.maximum ?? outer.maxLength ?? outer.maxItems,
      whole: outer.type === "integer",
      coins: outer["x-coins"],
      ref: outer["x-ref"],
      tag: tag?.title ? undefined : tag?.enum?.[0]?.toString(),
      fields: Object.entries(properties).map(([key, node]) =>
        read(key, node, outer.required?.includes(key) ?? false),
      ),
    });
    if (anyOf) {
      const fields = some.map((option) => read(name, option, true));
      return { ...field, kind: "variant", nullable: some.length < anyOf.length, fields };
    }
    if (outer.enum) return { ...field, kind: "choice", choices: choicesOf(outer) };
    if (outer.items) {
      const entry = read(name, { ...outer.items, title: field.label }, true);
      return { ...field, fields: [entry] };
    }
    return field.ref ? { ...field, kind: "ref" } : field;
  }

  const commands = new Map<string, CommandSpec>();
  for (const node of Object.values(schema.$defs)) {
    if (node["x-kind"] !== "command" || node["x-hidden"]) continue;
    const { tag: type = "", fields, help } = read("", node, true);
    commands.set(type, {
      type,
      label: node["x-label"] ?? humanize(type),
      help,
      gmOnly: node["x-role"] === "gm",
      quotable: node["x-quotable"] ?? false,
      own: about.commands.includes(type),
      place: node["x-place"],
      offered: node["x-offered"],
      danger: node["x-danger"],
      warning: node["x-warning"],
      remedy: node["x-remedy"],
      shortcut: node["x-shortcut"],
      fields: fields.filter((field) => field.name !== "id" && field.kind !== "none"),
    });
  }
  return {
    id: about.id,
    name: about.name,
    credit: about.credit ?? "",
    editable: about.editable ?? false,
    diceless: about.diceless ?? false,
    scores: about.scores,
    scales: scalesOf(about.scores, about.score_formats),
    partyScales: scalesOf(about.party, about.party_formats),
    privateAward: about.award?.score === null,
    period: about.period,
    firstPeriod: about.first_period,
    shiftUnit: about.shift_unit,
    lostOnFailure: about.lost_on_failure,
    dismissals: about.dismissals,
    sheet: read("sheet", about.sheet, true),
    price: read("price", about.price, true),
    rules: read("rules", about.rules, true),
    detail: read("detail", about.detail, false),
    commands,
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
