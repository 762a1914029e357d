// The operators and functions of a formula, as exact as the server's.

/** A numerator and a positive denominator. */
export type Ratio = [bigint, bigint];

/** Thrown where a roll has no total. */
export const VOID = Symbol("void");

export const ratio = (whole: number | bigint): Ratio => [BigInt(whole), 1n];

const size = (n: bigint) => (n < 0n ? -n : n);
const floor = ([n, d]: Ratio) => n / d - (n % d < 0n ? 1n : 0n);
const divisor = (a: bigint, b: bigint): bigint => (b === 0n ? a : divisor(b, a % b));
const MAX_TOTAL = BigInt(Number.MAX_SAFE_INTEGER);

/** Negative, zero or positive, as for `sort`. */
export const compare = ([a, b]: Ratio, [c, d]: Ratio) => Math.sign(Number(a * d - c * b));

export function wholeNumber([n, d]: Ratio): number {
  if (n % d !== 0n) throw VOID;
  return Number(n / d);
}

export function toTotal([n, d]: Ratio): number {
  if (size(n) > MAX_TOTAL * d) throw VOID;
  return Number(n / d) + Number(((n % d) << 128n) / d) / 2 ** 128;
}

export function operate(operator: string, [a, b]: Ratio, [c, d]: Ratio): Ratio {
  if (operator === "*") return [a * c, b * d];
  if (operator === "+" || operator === "-") return [a * d + (operator === "+" ? c : -c) * b, b * d];
  if (c === 0n) throw VOID;
  if (operator === "%") return [(a * d) % (c * b), b * d];
  return c < 0n ? [-a * d, -b * c] : [a * d, b * c];
}

function power(base: Ratio, exponent: Ratio): Ratio {
  if (exponent[0] % exponent[1] !== 0n) throw VOID;
  const whole = floor(exponent);
  if (whole === 0n) return ratio(1);
  const [n, d] = whole < 0n ? operate("/", ratio(1), base) : base;
  // Of 0, 1 and -1 there are powers of any height, and only its parity matters.
  if (n === 0n || size(n) === d) return ratio((n / d) ** (2n + (whole % 2n)));
  if (size(whole) > 53n) throw VOID;
  const common = divisor(size(n), d);
  const result: Ratio = [(n / common) ** size(whole), (d / common) ** size(whole)];
  if (result.some((part) => size(part) > MAX_TOTAL)) throw VOID;
  return result;
}

export const max = (...all: Ratio[]) => all.reduce((a, b) => (compare(a, b) < 0 ? b : a));
export const min = (...all: Ratio[]) => all.reduce((a, b) => (compare(a, b) > 0 ? b : a));

export const abs = ([n, d]: Ratio): Ratio => [size(n), d];
export const ceil = ([n, d]: Ratio) => ratio(-floor([-n, d]));

/** By name, with "" for plain brackets. */
export const FUNCTIONS: Record<string, (...all: Ratio[]) => Ratio> = {
  "": (inside) => inside,
  abs,
  ceil,
  floor: (inside) => ratio(floor(inside)),
  round: ([n, d]) => ratio(floor([2n * n + d, 2n * d])),
  sign: (inside) => ratio(compare(inside, ratio(0))),
  trunc: ([n, d]) => ratio(n / d),
  max,
  min,
  clamp: (inside, low, high) => min(max(inside, low), high),
  pow: power,
};
