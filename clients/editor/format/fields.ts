/** The settings of fields, coins and look-up tables. docs/game-format.md is the reference. */
import { moneyIn } from "../../ui/money.ts";
import { count } from "../../ui/words.ts";
import { idsOf, isBlank, type Row, rowOf, rowsOf, textOf, valueAt } from "../rows.ts";
import { type Choice, choices, type Place, type Setting, setting } from "../setting.ts";

const MAX_LABEL = 60;

/** The list that a row is in, and its place there. */
export function siblingsOf({ root, path }: Place) {
  const [, list = "", index] = /^(.*)\[(\d+)\]$/.exec(path) ?? [];
  const rows = rowsOf(valueAt(root, list));
  return { rows, index: Number(index), others: rows.filter((_, n) => `${n}` !== index) };
}

export const label = (more: Partial<Setting> = {}) =>
  setting("text", "label", "Name", { required: true, max: MAX_LABEL, ...more });

/** A name, and the id that is made from it. */
export function naming(at: Place, alsoTaken: string[] = [], more: Partial<Setting> = {}) {
  const takenIds = [...idsOf(siblingsOf(at).others), ...alsoTaken];
  const id = setting("id", "id", "Id", {
    help: "Formulas and stored values go by this, so it stays the same when you rename.",
    required: !isBlank(at.row.label),
    rare: true,
    max: 30,
  });
  return [label({ takenIds, ...more }), id];
}

export const asChoices = (rows: unknown): Choice[] =>
  rowsOf(rows)
    .filter(({ id }) => id)
    .map(({ id, label }) => ({ value: `${id}`, label: textOf(label) || `${id}` }));

export const labelsOf = (rows: unknown, none = "None") =>
  asChoices(rows)
    .map(({ label }) => label)
    .join(", ") || none;

/** The coins that are finished enough to count in, the dearest first. */
export const coinsOf = (game: Row) =>
  rowsOf(game.coins)
    .map(({ id, label, value, change }) => ({
      id: textOf(id),
      label: textOf(label),
      value: Number(textOf(value).replace(/[, ]/g, "")),
      change: change !== false || Number(value) === 1,
    }))
    .filter(({ id, value }) => id && Number.isInteger(value) && value > 0)
    .sort((a, b) => b.value - a.value);

/** A setting that takes one value of a field. */
export function settingFor(
  game: Row,
  field: Row,
  key: string,
  more: Partial<Setting> = {},
): Setting {
  const kinds = { choice: "choice", yes_no: "flag", money: "money" } as const;
  const kind = kinds[field.kind as keyof typeof kinds] ?? "number";
  const coins = kind === "money" ? coinsOf(game) : [];
  function bound(typed: unknown) {
    if (typeof typed === "string" && coins.length > 0) return moneyIn(coins, typed);
    return /^-?\d+$/.test(textOf(typed)) ? Number(typed) : undefined;
  }
  return setting(kind, key, textOf(field.label), {
    choices: asChoices(field.options),
    default: field.default,
    min: bound(field.min),
    max: bound(field.max),
    ...more,
  });
}

export const mustBeGiven = (field: Row) =>
  isBlank(field.default) && field.kind !== "yes_no" && isBlank(field.starts_as);

const KINDS = { number: "A number", choice: "One of a list", yes_no: "Yes or no", money: "Money" };

const OPTIONS = setting("grid", "options", "The list", {
  help: "“Counts as” is the number that formulas get. Left empty, they count 0, 1, 2 and so on.",
  noun: "an option",
  required: true,
  max: 40,
  parts: (at) => [
    ...naming(at),
    setting("number", "value", "Counts as", { default: siblingsOf(at).index }),
  ],
});

type Group = "sheet" | "party" | "price" | "rules" | "inputs";

function fieldParts(group: Group, at: Place): (Setting | false)[] {
  const { row, root } = at;
  const kind = row.kind ?? "number";
  const amount = kind === "money" ? "money" : kind === "number" && "number";
  const asked = group === "price" || group === "inputs";
  const { rows, index } = siblingsOf(at);
  const usual = settingFor(root, row, "default", {
    label: asked ? "Usually" : "Starts at",
    default: undefined,
    blank: asked ? "Must be given" : kind === "choice" ? "The first" : "0",
  });
  return [
    ...naming(at, group === "sheet" ? idsOf(root.coins) : []),
    setting("choice", "kind", "It is", {
      choices: choices(KINDS),
      default: "number",
      brings: (value) => ({
        default: undefined,
        ...(value === "choice" && !row.options && { options: [{}, {}] }),
      }),
    }),
    kind === "choice" && OPTIONS,
    amount && setting(amount, "min", "Lowest", { default: 0 }),
    amount && setting(amount, "max", "Highest", { blank: kind === "money" ? "Any" : "1,000" }),
    kind === "yes_no" ? { ...usual, label: "Yes, unless it is changed" } : usual,
    group === "sheet" &&
      setting("flag", "public", "Everyone can see it", {
        help: "Otherwise only the character's players and the GM can.",
      }),
    (group === "party" || Boolean(row.public)) &&
      setting("flag", "burden", "More is worse", {
        help: "As with heat or debt. Cards then show a rise in red.",
        rare: true,
      }),
    group === "inputs" &&
      setting("flag", "ask_gm", "A player who changes it waits for the GM", { rare: true }),
    setting("text", "help", "Hint on forms", { rare: true, max: 300 }),
    (index > 0 || !isBlank(row.starts_as)) &&
      setting("choice", "starts_as", "Left empty, it is the same as", {
        choices: asChoices(rows.slice(0, index)),
        blank: "Nothing else",
        rare: true,
      }),
  ];
}

function fieldSummary({ row }: Place): string {
  const kind = KINDS[(row.kind ?? "number") as keyof typeof KINDS];
  const range = `${textOf(row.min) || 0} to ${textOf(row.max) || "1,000"}`;
  const what = row.kind === "choice" ? labelsOf(row.options) : kind === KINDS.number ? range : kind;
  return row.public ? `${what} · everyone sees it` : what;
}

export const fields = (group: Group, title: string, more: Partial<Setting>) =>
  setting("list", group, title, {
    parts: (at) => fieldParts(group, at),
    summary: fieldSummary,
    ...more,
  });

export const COINS = setting("grid", "coins", "", {
  help: "Give each coin's worth in the smallest one, which is worth 1. Prices are typed with the short names, as in 2 gp 5 sp.",
  noun: "a coin",
  max: 8,
  parts: (at) => [
    label({ takenIds: [...idsOf(siblingsOf(at).others), ...idsOf(at.root.sheet)] }),
    setting("id", "id", "Short name", { required: true, max: 30 }),
    setting("number", "value", "Worth", { required: true, min: 1, max: 10 ** 6 }),
    setting("flag", "change", "Given as change", { default: true, rare: true }),
  ],
});

/** A book writes a row's range in one cell: "3–5", "6+", "2 or less". */
function rangeCells(line: string[]): string[] {
  const cells = line.length > 1 ? line : (/^(.*\S)\s+(\S+)$/.exec(`${line[0]}`)?.slice(1) ?? line);
  const [range = "", value = ""] = cells;
  const [, first, second] =
    /([-−]?\d[\d,]*)(?:\s*(?:[-–—]|to)\s*([-−]?\d[\d,]*))?/.exec(range) ?? [];
  if (cells.length !== 2 || !first) return cells;
  if (second) return [first, second, value];
  if (/\d\s*\+|or (more|higher|above|over)|≥|>=/i.test(range)) return [first, "", value];
  if (/or (less|fewer|lower|below|under)|up to|≤|<=/i.test(range)) return ["", first, value];
  // "Under 5" is not guessed at: it stays in its cell, to be shown as a mistake.
  return [range, range, value];
}

function everyOption(game: Row): Choice[] {
  const inputs = [rowOf(game.buy), ...rowsOf(game.actions)].map((steps) => steps.inputs);
  const all = [game.sheet, game.party, game.price, game.rules, ...inputs].flatMap(rowsOf);
  const options = all.flatMap((field) => (field.kind === "choice" ? asChoices(field.options) : []));
  return [...new Map(options.map((option) => [option.value, option])).values()];
}

function tableParts(at: Place): Setting[] {
  const by = at.row.by ?? (rowsOf(at.row.rows).some(({ key }) => key) ? "option" : "number");
  const gives = setting("number", "value", "Gives", { required: true });
  const byNumber = [setting("number", "at_least", "From"), setting("number", "at_most", "To")];
  const byOption = setting("choice", "key", "Option", {
    choices: everyOption(at.root),
    required: true,
  });
  const inSteps = [rowOf(at.root.buy), ...rowsOf(at.root.actions)].flatMap(namesInSteps);
  return [
    ...naming(at, inSteps, { required: isBlank(at.row.id) }),
    setting("choice", "by", "It looks up", {
      choices: choices({ number: "A number", option: "An option of a list" }),
      default: by,
      unsaved: true,
    }),
    setting("grid", "rows", "Rows", {
      help: "The first row that fits is used. Leave From or To empty for no limit.",
      noun: "a row",
      required: true,
      max: 100,
      parts: () => (by === "option" ? [byOption, gives] : [...byNumber, gives]),
      ...(by === "number" && { cellsOf: rangeCells }),
    }),
    setting("number", "otherwise", "If no row fits, it gives", { default: 0 }),
  ];
}

/** The ids that formulas in these steps use with no group before them. */
export const namesInSteps = ({ values, rolls }: Row) => [
  ...idsOf(values),
  ...idsOf(rolls),
  ...rowsOf(rolls).flatMap(({ readings }) => idsOf(readings)),
];

export const TABLES = setting("list", "tables", "", {
  help: "A table turns one number into another, such as a price into a loss. Any formula can use it.",
  noun: "a table",
  max: 20,
  start: { rows: [{}] },
  parts: tableParts,
  summary: ({ row }) => count(rowsOf(row.rows).length, "row"),
});
