// The server's rolls in the form that Foundry stores its own, so that nothing is rolled again.
import { type DiceTerm, diceTerms, withoutLabels } from "../sdk/fair/total.ts";
import type { Die, Rolled } from "../sdk/index.ts";

interface Result {
  result: number;
  active: boolean;
  discarded?: true;
  rerolled?: true;
  exploded?: true;
  success?: true;
  failure?: true;
  count?: number;
}

type Term = { options: object; evaluated: true } & (
  | {
      class: "Die" | "FateDie" | "Coin";
      number: number;
      faces: number;
      modifiers: string[];
      results: Result[];
    }
  | { class: "OperatorTerm"; operator: string }
  | { class: "NumericTerm"; number: number }
);

export interface RollData {
  class: "Roll";
  options: object;
  formula: string;
  terms: Term[];
  dice: Term[];
  total: number;
  evaluated: true;
}

const DICE = "?";
const TOKEN = /[\d.]+|[a-z]*\(|\}[a-z\d<>=]*|./g;
const OPERATOR = /^[-+*/%]$/;
const SPECIAL = {
  F: { class: "FateDie", faces: 3, letter: "F" },
  C: { class: "Coin", faces: 2, letter: "c" },
} as const;

const done = () => ({ options: {}, evaluated: true }) as const;

function result(die: Die): Result {
  return {
    result: die.face,
    active: !die.dropped && !die.rerolled,
    ...(die.dropped && { discarded: true }),
    ...(die.rerolled && { rerolled: true }),
    ...(die.exploded && { exploded: true }),
    ...(die.success && { success: true }),
    ...(die.failure && { failure: true }),
    ...(die.value != null && { count: die.value }),
  };
}

function diceTerm({ count, sides, modifiers }: DiceTerm, dice: Die[]): Term {
  const special = typeof sides === "string" ? SPECIAL[sides] : undefined;
  const margin = modifiers.find(({ name }) => name === "ms");
  const side = margin?.comparison.startsWith("<") ? "marginFailure" : "marginSuccess";
  return {
    ...done(),
    ...(margin && { options: { [side]: margin.number } }),
    class: special?.class ?? "Die",
    number: count,
    faces: special?.faces ?? Number(sides),
    modifiers: modifiers.map(({ text }) => text),
    results: dice.map(result),
  };
}

/** With the count and the size that were worked out, so `(2+1)d8` becomes `3d8`. */
function notation({ count, sides, modifiers }: DiceTerm): string {
  const size = typeof sides === "string" ? SPECIAL[sides].letter : sides;
  return `${count < 0 ? `(${count})` : count}d${size}${modifiers.map(({ text }) => text).join("")}`;
}

/** Null for a void roll. Labels are a player's text, and are left out altogether. */
export function rollData(roll: Rolled): RollData | null {
  const { total, dice } = roll;
  const found = diceTerms(roll);
  if (total === null || !found) return null;
  const thrown = found.map((term, index) => ({
    ...term,
    data: diceTerm(
      term,
      dice.filter((die) => (die.term ?? 0) === index),
    ),
  }));
  // The others gave a count or a size to one of these.
  const outer = thrown.filter(
    ({ start, end }) => !found.some((o) => o.start < start && end < o.end),
  );
  const outline = outer.reduceRight(
    (text, { start, end }) => text.slice(0, start) + DICE + text.slice(end),
    withoutLabels(roll.formula),
  );
  const tokens: string[] = outline.replace(/^-/, "0-").match(TOKEN) ?? [];
  const waiting = [...outer];
  const parts = tokens.map((token): [string, Term] => {
    const term = token === DICE && waiting.shift();
    if (term) return [notation(term), term.data];
    if (OPERATOR.test(token)) return [token, { ...done(), class: "OperatorTerm", operator: token }];
    return [token, { ...done(), class: "NumericTerm", number: Number(token) }];
  });
  const flat = tokens.every(
    (token, index) => !/[(){}]/.test(token) && OPERATOR.test(token) === (index % 2 === 1),
  );
  return {
    ...done(),
    class: "Roll",
    formula: parts.map(([text]) => text).join(flat ? " " : ""),
    // Anything nested collapses to its total, and its dice go where Foundry keeps inner dice.
    terms: flat
      ? parts.map(([, term]) => term)
      : [{ ...done(), class: "NumericTerm", number: total }],
    dice: thrown.filter((term) => !(flat && outer.includes(term))).map(({ data }) => data),
    total,
  };
}
