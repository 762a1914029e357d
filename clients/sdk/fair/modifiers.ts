// What each modifier does to dice, or to the members of a pool.
import { compare, max, min, operate, type Ratio, ratio } from "./ratio.ts";

export const MODIFIER =
  /(kh|kl|dh|dl|df|min|max|ms|rr|r|xo(?!dd)|x|cs|cf|c|sf|even|odd)(\d*)(?:([<>]=?|=)(\d+))?/y;

/** A die or a pool's member. `success` is false for a miss, and absent if nothing tested it. */
export interface Result {
  face: Ratio;
  worth: Ratio;
  out: boolean;
  success?: boolean | undefined;
  failure?: boolean;
}

export const resultOf = (face: Ratio): Result => ({ face, worth: face, out: false });

export class Modifier {
  readonly text: string;
  readonly name: string;
  /** A count to keep or drop, a bound, or what faces are compared with. */
  readonly number: number;
  readonly comparison: string;
  #bare: boolean;
  #cap: number;

  /** From a match of MODIFIER, and the top face of the dice. */
  constructor([text = "", name = "", digits, comparison, target]: string[], top: number) {
    this.text = text;
    this.name = name;
    this.number = Number(target ?? (digits || (/^(x|cs)/.test(name) ? top : 1)));
    this.comparison = comparison ?? "=";
    this.#bare = !digits && !comparison;
    this.#cap = comparison && digits ? Number(digits) : Number.POSITIVE_INFINITY;
  }

  get scores(): boolean {
    return !/^(k|d[hl]|r|x|ms)/.test(this.name);
  }

  /** Changes the results that still count. `another` throws a die, for rerolls and explosions. */
  apply(live: Result[], another: () => Result): void {
    if (this.scores) for (const result of live) this.#score(result);
    else if (/^[kd]/.test(this.name)) this.#drop(live);
    else if (this.name !== "ms") this.#add(live, another);
  }

  #matches({ face }: Result): boolean {
    if (/even|odd/.test(this.name)) return (face[0] % 2n === 0n) === (this.name === "even");
    return this.comparison.includes("<=>".charAt(compare(face, ratio(this.number)) + 1));
  }

  #drop(live: Result[]): void {
    const order = this.name === "kl" || this.name === "dh" ? -1 : 1;
    const ranked = [...live].sort((a, b) => order * compare(a.face, b.face));
    const count = this.name.startsWith("k") ? Math.max(live.length - this.number, 0) : this.number;
    for (const result of ranked.slice(0, count)) result.out = true;
  }

  #add(live: Result[], another: () => Result): void {
    let room = this.#cap;
    // Walking the list itself also visits the dice that are added on the way.
    for (const result of this.name === "rr" || this.name === "x" ? live : [...live]) {
      if (!this.#matches(result) || room-- <= 0) continue;
      result.out = this.name.startsWith("r");
      live.push(another());
    }
  }

  #score(result: Result): void {
    const { name } = this;
    const hit = this.#matches(result);
    if (name === "min" || name === "max") {
      const bound = name === "min" ? max : min;
      result.worth = bound(result.worth, ratio(this.number));
    } else if (name === "df" || name === "sf") {
      if (this.#bare ? result.success === false : hit) {
        Object.assign(result, { success: undefined, failure: true });
      }
      if (result.failure)
        result.worth = operate("-", ratio(0), name === "df" ? ratio(1) : result.face);
    } else {
      result.worth = ratio(Number(hit));
      if (name === "cf") Object.assign(result, { failure: hit }, hit && { success: undefined });
      else Object.assign(result, { success: hit }, hit && name === "cs" && { failure: false });
    }
  }
}
