/** What a formula can use where it stands, and a formula put into words. */
import { humanize } from "../ui/words.ts";
import { listOf, type Row, rowOf, rowsOf, textOf, valueAt } from "./rows.ts";

/** `text` is how a formula writes it. */
export interface Name {
  text: string;
  label: string;
  /** The field that it stands for, if it is one. */
  field?: Row;
}

export interface NameGroup {
  label: string;
  names: Name[];
}

const named = (labels: Record<string, string>): Name[] =>
  Object.entries(labels).map(([text, label]) => ({ text, label }));

const fieldNames = (prefix: string, fields: unknown, whose = ""): Name[] =>
  rowsOf(fields)
    .filter(({ id }) => id)
    .map((field) => ({
      text: `${prefix}${field.id}`,
      label: whose + (textOf(field.label) || humanize(`${field.id}`)),
      field,
    }));

/** A roll's label is for its card, and may hold the number to beat. */
function diceNames(steps: Row, prefix = "", whose = ""): Name[] {
  const readings = rowsOf(steps.rolls).flatMap((roll) => [roll, ...rowsOf(roll.readings)]);
  const plain = readings.map(({ id, label }) => (/\{/.test(`${label}`) ? { id } : { id, label }));
  return fieldNames(prefix, plain, whose);
}

function earlierNames(game: Row, choice: Row): Name[] {
  const offers = (steps: Row) =>
    rowsOf(steps.outcomes).some(({ choices }) => listOf(choices).includes(choice.id));
  const names = [rowOf(game.buy), ...rowsOf(game.actions)]
    .filter(offers)
    .flatMap((steps) => [
      ...fieldNames("earlier.", [...rowsOf(steps.inputs), ...rowsOf(steps.values)], "Earlier: "),
      ...diceNames(steps, "earlier.", "Earlier: "),
    ]);
  return [...new Map(names.map(({ text, label }) => [text, { text, label }])).values()];
}

/** The steps that a path is in, what they act on, and the rest of the path. */
export function stepsAt(game: Row, path: string) {
  const [, head = "", rest = ""] = /^(buy|actions\[\d+\])\.?(.*)/.exec(path) ?? [];
  const steps = head ? rowOf(valueAt(game, head)) : {};
  return { steps, rest, on: head === "buy" ? "buy" : head && `${steps.on ?? "character"}` };
}

const isHelped = (game: Row, on: string) =>
  Boolean(rowOf(game.buy).helper) && (on === "buy" || on === "choice");
const purseOf = (game: Row) => (rowsOf(game.coins).length ? named({ purse: "Purse" }) : []);
export const publicFields = (game: Row) => rowsOf(game.sheet).filter((field) => field.public);

function stepNames(game: Row, path: string): Record<string, Name[] | false> {
  const { steps, rest, on } = stepsAt(game, path);
  const forParty = rest.startsWith("party_effects");
  // Whether a choice is offered is settled before its own inputs and dice exist.
  const own = !forParty && rest !== "when";
  const goods = ["buy", "item", "choice"].includes(on);
  const afterDice = own && /^(values|effects|outcomes)/.test(rest);
  const afterOutcome = /^effects|^outcomes\[\d+\]\.(effects|notes|text)/.test(rest);
  const hasModifiers = rowsOf(steps.modifiers).length > 0 && !rest.startsWith("modifiers");
  return {
    Dice: afterDice && diceNames(steps),
    Character: on !== "party" &&
      !forParty && [...purseOf(game), ...fieldNames("sheet.", game.sheet)],
    Price: goods && [...fieldNames("price.", game.price), ...named({ quantity: "How many" })],
    Party: fieldNames("party.", game.party),
    Asked: rest !== "when" && fieldNames("input.", steps.inputs),
    Helper: isHelped(game, on) && [
      ...named({ helped: "Someone helps" }),
      ...fieldNames("helper.", publicFields(game), "Helper's "),
    ],
    "Worked out": [
      ...(own ? fieldNames("", steps.values) : []),
      ...named(own && hasModifiers ? { modifiers: "The modifiers" } : {}),
      ...named(afterOutcome ? { success: "It succeeded" } : {}),
      ...named(on === "item" && !forParty ? { paid: "What buying it cost" } : {}),
      ...(on === "choice" ? earlierNames(game, steps) : []),
    ],
    "House rules": fieldNames("rules.", game.rules),
    Time: named({ "clock.hour": "Game hours so far", "clock.period": "Periods ended" }),
  };
}

export function namesAt(game: Row, path: string): NameGroup[] {
  let groups: Record<string, Name[] | false>;
  if (path === "price_text") groups = { Price: fieldNames("price.", game.price) };
  else if (path.startsWith("conditions")) {
    const scores = [...purseOf(game), ...fieldNames("sheet.", publicFields(game))];
    groups = { Character: scores, "House rules": fieldNames("rules.", game.rules) };
  } else groups = stepNames(game, path);
  groups.Tables = fieldNames("", game.tables).map(({ text, label }) => ({
    text: `${text}()`,
    label,
  }));
  return Object.entries(groups).flatMap(([label, names]) =>
    names && names.length > 0 ? [{ label, names }] : [],
  );
}

/** What an effect at this path can change. */
export function changeableAt(game: Row, path: string): Name[] {
  const { rest, on } = stepsAt(game, path);
  const party = fieldNames("party.", game.party, "The party's ");
  if (on === "party" || rest.startsWith("party_effects")) return party;
  const onSheets = [...rowsOf(game.sheet), ...rowsOf(game.coins)];
  const helper = isHelped(game, on) ? fieldNames("helper.", onSheets, "The helper's ") : [];
  return [...purseOf(game), ...fieldNames("sheet.", onSheets), ...party, ...helper];
}

const SIGN_WORDS = {
  ">=": "is at least",
  "<=": "is at most",
  ">": "is above",
  "<": "is below",
  "=": "is",
  "!=": "is not",
  "+": "+",
  "-": "−",
  "*": "×",
  "/": "÷",
};

export const SIGNS = named({ ...SIGN_WORDS, and: "and", or: "or", not: "not" });

export const FUNCTIONS = named({
  "max(, )": "The higher of",
  "min(, )": "The lower of",
  "if(, , )": "If, then, otherwise",
  "floor()": "Round down",
  "ceil()": "Round up",
  "round()": "Round",
  "abs()": "Without its sign",
  "()": "Brackets",
});

const FUNCTION_WORDS = {
  max: "higher of ",
  min: "lower of ",
  floor: "round down ",
  ceil: "round up ",
};

/** "roll >= price.cost" becomes "Wealth roll is at least Cost". */
export function inWords(formula: unknown, game: Row, path: string): string {
  const names = namesAt(game, path).flatMap((group) => group.names);
  const options = names.flatMap(({ field }) => rowsOf(field?.options));
  const words = new Map<string, string>([
    ...Object.entries({ ...FUNCTION_WORDS, true: "yes", false: "no" }),
    ...Object.entries(SIGN_WORDS).map(([sign, word]): [string, string] => [
      sign,
      /\w/.test(word) ? ` ${word} ` : word,
    ]),
    ...options.map(({ id, label }): [string, string] => [`"${id}"`, `${label}`]),
    ...names.map(({ text, label }): [string, string] => [text.replace("()", ""), label]),
  ]);
  return textOf(formula)
    .replace(/"\w*"|[\w.]+|[<>!]?=|[-<>*/]/g, (part) => words.get(part) ?? part)
    .replace(/\s+/g, " ")
    .trim();
}

/** "Costs {price.cost}" becomes "Costs [Cost]". */
export const templateInWords = (template: unknown, game: Row, path: string) =>
  textOf(template).replace(/\{(.*?)\}/g, (_, formula) => `[${inWords(formula, game, path)}]`);

/** A box's text with a name or sign in place of its selection, and where the caret goes. */
export function inserted(text: string, [from, to]: [number, number], piece: string) {
  const [before, after] = [text.slice(0, from), text.slice(to)];
  const negates = /(^|[(,{])\s*-$/.test(before);
  const start = /[^\s({]$/.test(before) && !negates ? `${before} ` : before;
  const inside = /\(.*\)/.test(piece) ? piece.indexOf("(") + 1 : piece.length;
  const end = /^[\w("]/.test(after) ? ` ${after}` : after;
  return { text: start + piece + end, caret: start.length + inside };
}
