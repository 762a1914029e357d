/** From what was typed to what the server takes, with every mistake that needs no server to see. */
import { type Coin, moneyIn, moneyText, sampleSum } from "../ui/money.ts";
import { humanize, numeral } from "../ui/words.ts";
import { coinsOf } from "./format/fields.ts";
import { isBlank, joined, listOf, type Row, rowOf, textOf, valueAt, withValue } from "./rows.ts";
import { type Parts, type Place, type Setting, settingsAt } from "./setting.ts";

export interface Mistake {
  path: string;
  message: string;
  /** Nothing is wrong, except that it is not filled in yet. */
  missing?: boolean;
}

export interface Reading {
  value: Row;
  mistakes: Mistake[];
  /** Each setting's path, and the labels that lead to it. */
  trails: Map<string, string[]>;
}

class Unreadable extends Error {}

const MAX_NUMBER = 10 ** 12;

function within(number: number, setting: Setting, inWords = numeral): number {
  const { min = -MAX_NUMBER, max = MAX_NUMBER } = setting;
  if (number < min) throw new Unreadable(`This must be at least ${inWords(min)}.`);
  if (number > max) throw new Unreadable(`This can be at most ${inWords(max)}.`);
  return number;
}

function wholeNumber(typed: unknown, setting: Setting): number {
  const text = textOf(typed).replace(/^[−–]/, "-");
  if (!/^[-+]?(\d+|\d{1,3}([, ]\d{3})+)$/.test(text)) throw new Unreadable("Type a whole number.");
  return within(Number(text.replace(/[, ]/g, "")) || 0, setting);
}

function sum(typed: unknown, setting: Setting, coins: Coin[]): number {
  if (coins.length === 0) return wholeNumber(typed, setting);
  const amount = typeof typed === "number" ? typed : moneyIn(coins, textOf(typed));
  if (amount === undefined) throw new Unreadable(`Type a sum, such as ${sampleSum(coins)}.`);
  return within(amount, setting, (bound) => moneyText(coins, bound));
}

function formula(typed: unknown) {
  const text = textOf(typed);
  if (text === "true" || text === "false") return text === "true";
  return /^-?\d{1,12}$/.test(text) ? Number(text) : text;
}

function readValue(setting: Setting, typed: unknown, root: Row): unknown {
  switch (setting.kind) {
    case "number":
      return wholeNumber(typed, setting);
    case "numbers":
      return textOf(typed)
        .split(/[\s,;]+/)
        .filter(Boolean)
        .map((each) => wholeNumber(each, setting));
    case "words":
      return Array.isArray(typed)
        ? typed
        : textOf(typed)
            .split(/\s*,\s*/)
            .filter(Boolean);
    case "money":
      return sum(typed, setting, coinsOf(root));
    case "formula":
      return formula(typed);
    case "choice":
    case "cards":
      if (setting.choices?.some(({ value }) => value === typed)) return typed;
      throw new Unreadable(`“${typed}” is not one of the choices. Choose another.`);
    case "flag":
      return Boolean(typed);
    case "picks":
      return typed;
    default:
      if (textOf(typed).length <= (setting.max ?? Infinity)) return textOf(typed);
      throw new Unreadable(`This can be at most ${setting.max} characters long.`);
  }
}

/** A row's label, or else its kind and number. */
export function titleOf(list: Setting, row: Row, index: number): string {
  const kind = humanize(list.noun?.replace(/^an? /, "") ?? "row");
  return textOf(row.label) || textOf(row.name) || textOf(row.id) || `${kind} ${index + 1}`;
}

export function read(parts: Parts, root: Row): Reading {
  const mistakes: Mistake[] = [];
  const trails = new Map<string, string[]>();

  function readRow(own: Parts | undefined, at: Place, trail: string[], into: Row = {}): Row {
    return settingsAt(own, at).reduce((row, setting) => {
      const inner = setting.label ? [...trail, setting.label] : trail;
      if (setting.kind === "section") return readRow(setting.parts, at, inner, row);
      const path = joined(at.path, setting.key);
      if (setting.kind !== "hidden") trails.set(path, inner);
      const value = readSetting(setting, path, valueAt(at.row, setting.key), trail, inner);
      return value === undefined || setting.unsaved ? row : withValue(row, setting.key, value);
    }, into);
  }

  function readSetting(it: Setting, path: string, typed: unknown, outer: string[], own: string[]) {
    if (it.kind === "hidden") return it.default;
    if (it.kind === "group") {
      const row = readRow(it.parts, { root, row: rowOf(typed), path }, own);
      return it.required || Object.keys(row).length > 0 ? row : undefined;
    }
    if (isBlank(typed)) {
      const message = it.noun ? `Add ${it.noun}.` : "Fill this in.";
      if (it.required) mistakes.push({ path, message, missing: true });
      return undefined;
    }
    if (it.parts) {
      const rows = listOf(typed).map(rowOf);
      if (rows.length > (it.max ?? Infinity)) {
        mistakes.push({ path, message: `There can be at most ${it.max} of these.` });
      }
      return rows.map((row, n) => {
        const [at, trail] = [{ root, row, path: `${path}[${n}]` }, [...outer, titleOf(it, row, n)]];
        trails.set(at.path, trail);
        return readRow(it.parts, at, trail);
      });
    }
    try {
      return readValue(it, typed, root);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      mistakes.push({ path, message: error.message });
      return undefined;
    }
  }

  return { value: readRow(parts, { root, row: root, path: "" }, []), mistakes, trails };
}

/** The path of the setting that holds what the server found fault with. Empty for the whole game. */
export function nearest(path: string, trails: Reading["trails"]): string {
  if (!path || trails.has(path)) return path;
  return nearest(path.slice(0, Math.max(0, path.lastIndexOf("."), path.lastIndexOf("["))), trails);
}
