// Works a roll out again from its faces. It reads only the canonical notation that events carry.
import type { Die, Rolled } from "../types.ts";
import { MODIFIER, Modifier, type Result, resultOf } from "./modifiers.ts";
import {
  abs,
  ceil,
  compare,
  FUNCTIONS,
  operate,
  type Ratio,
  ratio,
  toTotal,
  VOID,
  wholeNumber,
} from "./ratio.ts";

const MAX_DICE = 1000;
const MAX_SIDES = 1_000_000;
const CALL = new RegExp(`(${Object.keys(FUNCTIONS).join("|")})\\(`, "y");

const WRONG = Symbol("wrong");
const UNREADABLE = Symbol("unreadable");

/** A dice term with its count and size worked out, and its place in the formula less its labels. */
export interface DiceTerm {
  count: number;
  sides: Die["sides"];
  modifiers: Modifier[];
  start: number;
  end: number;
}

export const withoutLabels = (formula: string) => formula.replace(/\[[^\]]*\]/g, "");

const sumOf = (results: Result[]) =>
  results.reduce((sum, { worth }) => operate("+", sum, worth), ratio(0));

class Evaluator {
  readonly thrown: Result[] = [];
  readonly terms: DiceTerm[] = [];
  #text: string;
  #at = 0;
  #dice: readonly Die[];

  constructor({ formula, dice }: Rolled) {
    this.#text = withoutLabels(formula);
    this.#dice = dice;
  }

  /** Null if the roll is void. */
  total(): number | null {
    try {
      const total = this.#sum();
      if (this.#at < this.#text.length) throw UNREADABLE;
      return toTotal(total);
    } catch (reason) {
      if (reason === VOID) return null;
      throw reason;
    }
  }

  #take(pattern: RegExp): string[] | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #sum(): Ratio {
    return this.#run(/[+-]/y, () => this.#run(/[*/%]/y, () => this.#operand()));
  }

  #run(operators: RegExp, operand: () => Ratio): Ratio {
    let value = operand();
    for (let step = this.#take(operators); step; step = this.#take(operators)) {
      value = operate(step[0] ?? "", value, operand());
    }
    return value;
  }

  #list<T>(closing: RegExp, entry: () => T): T[] {
    const entries = [entry()];
    while (this.#take(/,/y)) entries.push(entry());
    if (!this.#take(closing)) throw UNREADABLE;
    return entries;
  }

  #operand(): Ratio {
    if (this.#take(/-/y)) return operate("-", ratio(0), this.#operand());
    if (this.#take(/\{/y)) return this.#pool();
    const start = this.#at;
    const value = this.#numberOrBrackets();
    return this.#take(/d/y) ? this.#term(value, start) : value;
  }

  #numberOrBrackets(): Ratio {
    const [, whole, decimals = ""] = this.#take(/(\d+)(?:\.(\d+))?/y) ?? [];
    if (whole) return [BigInt(whole + decimals), 10n ** BigInt(decimals.length)];
    const call = FUNCTIONS[this.#take(CALL)?.[1] ?? "none"];
    if (!call) throw UNREADABLE;
    return call(...this.#list(/\)/y, () => this.#sum()));
  }

  #sides(): Die["sides"] {
    if (this.#take(/F/y)) return "F";
    if (this.#take(/c/y)) return "C";
    const sides = wholeNumber(this.#numberOrBrackets());
    if (sides < 1 || sides > MAX_SIDES) throw VOID;
    return sides;
  }

  #modifiers(top: number): Modifier[] {
    const modifiers = [];
    for (let match = this.#take(MODIFIER); match; match = this.#take(MODIFIER)) {
      modifiers.push(new Modifier(match, top));
    }
    return modifiers;
  }

  #throw(sides: Die["sides"]): Result {
    if (this.thrown.length === MAX_DICE) throw VOID;
    const die = this.#dice[this.thrown.length];
    if (die?.sides !== sides || !Number.isInteger(die.face)) throw WRONG;
    const result = resultOf(ratio(die.face));
    this.thrown.push(result);
    return result;
  }

  /** As in Foundry, part of a die is a whole die, and a negative count subtracts. */
  #term(asked: Ratio, start: number): Ratio {
    const sides = this.#sides();
    const [count, sign] = [wholeNumber(ceil(abs(asked))), compare(asked, ratio(0))];
    if (count > MAX_DICE) throw VOID;
    const modifiers = this.#modifiers(Number(sides));
    this.terms.push({ count: sign * count, sides, modifiers, start, end: this.#at });
    const another = () => this.#throw(sides);
    const live = modified(Array.from({ length: count }, another), modifiers, another);
    const total = operate("*", ratio(sign), sumOf(live));
    const margin = modifiers.find(({ name }) => name === "ms");
    if (!margin) return total;
    const target = ratio(margin.number);
    return margin.comparison.startsWith("<")
      ? operate("-", target, total)
      : operate("-", total, target);
  }

  #pool(): Ratio {
    const members = this.#list(/\}/y, () => {
      const first = this.thrown.length;
      const result = resultOf(this.#sum());
      return { result, dice: this.thrown.slice(first).filter(({ out }) => !out) };
    });
    const modifiers = this.#modifiers(0);
    const live = modified(
      members.map(({ result }) => result),
      modifiers,
      () => {
        throw UNREADABLE;
      },
    );
    const counted = modifiers.some(({ scores }) => scores);
    // A member's dice are marked as it is: dropped, a success or a failure.
    for (const { result, dice } of members) {
      const { out, success, failure, worth } = result;
      const marks = counted && !out ? { success, failure, ...(!worth[0] && { worth }) } : { out };
      for (const die of dice) Object.assign(die, marks);
    }
    return sumOf(live);
  }
}

/** The results that still count after the modifiers. */
function modified(results: Result[], modifiers: Modifier[], another: () => Result): Result[] {
  let live = results;
  for (const modifier of modifiers) {
    modifier.apply(live, another);
    live = live.filter(({ out }) => !out);
  }
  return live;
}

const isMarkedAs = (die: Die, { out, worth, success, failure }: Result) =>
  out === Boolean(die.dropped || die.rerolled) &&
  wholeNumber(worth) === (die.value ?? die.face) &&
  !success === !die.success &&
  !failure === !die.failure;

/** Whether the formula asks for just these dice and gives this total. Null for unknown notation. */
export function addsUp(roll: Rolled): boolean | null {
  const evaluator = new Evaluator(roll);
  let total: number | null;
  try {
    total = evaluator.total();
  } catch (reason) {
    return reason === WRONG ? false : null;
  }
  if (evaluator.thrown.length !== roll.dice.length) return false;
  if (total === null || roll.total === null) return total === roll.total;
  const marked = evaluator.thrown.every((result, at) => isMarkedAs(roll.dice[at] as Die, result));
  // A fraction may round differently in its last place.
  const slack = Number.isInteger(total) ? 0 : Math.abs(total) * 1e-15;
  return marked && Math.abs(total - roll.total) <= slack;
}

/** A roll's dice terms in the order drawn, or null if its dice do not fit its formula. */
export function diceTerms(roll: Rolled): DiceTerm[] | null {
  const evaluator = new Evaluator(roll);
  try {
    evaluator.total();
  } catch {
    return null;
  }
  return evaluator.terms;
}
