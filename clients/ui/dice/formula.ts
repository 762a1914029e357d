/** A count of repeats, the dice, and a comment. A `#` inside a `[label]` starts nothing. */
const PARTS = /^(\s*\d+\s*#(?=\s*$|\s*#|[^#]*?(?:\dd|\bd\s*[\d%f]))|)((?:\[[^\]]*\]|[^#])*)(.*)$/is;

/** Words after the dice, which the server also takes for a comment. */
const LAST_WORDS = /(?<=[\w)\]}%!])(?:\s+\p{L}[\p{L}'’]*)+\s*$/u;

/** What comes before any `#` comment, and the comment's words. */
export function splitComment(formula: string): [string, string] {
  const [, repeats = "", dice = "", comment = ""] = PARTS.exec(formula) ?? [];
  return [`${repeats}${dice}`.trim(), comment.slice(1).trim()];
}

/** The formula with one more die, before any comment: a second d6 makes 2d6. */
export function withDie(formula: string, sides: number): string {
  const [, repeats = "", typed = "", comment = ""] = PARTS.exec(formula) ?? [];
  const [words = ""] = LAST_WORDS.exec(typed) ?? [];
  const sum = typed.slice(0, typed.length - words.length).trim();
  const [, start = "", number] = new RegExp(`^(|.*\\+\\s*)(\\d+)d${sides}$`).exec(sum) ?? [];
  const joint = /(^|[-+*/(])$/.test(sum) ? " " : " + ";
  const dice = number ? `${start}${Number(number) + 1}d${sides}` : `${sum}${joint}1d${sides}`;
  return `${repeats}${dice.trim()}${words.trimEnd()}${comment && ` ${comment}`}`;
}
