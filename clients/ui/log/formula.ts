/** A count of repeats, the dice, and a comment. A `#` inside a `[label]` starts nothing. */
const PARTS = /^(\s*\d+\s*#(?=\s*$|\s*#|[^#]*?(?:\dd|\bd\s*[\d%f]))|)((?:\[[^\]]*\]|[^#])*)(.*)$/is;

/** The formula with one more die, before any comment: a second d6 makes 2d6. */
export function withDie(formula: string, sides: number): string {
  const [, repeats = "", typed = "", comment = ""] = PARTS.exec(formula) ?? [];
  const sum = typed.trim();
  const [, start = "", number] = new RegExp(`^(|.*\\+\\s*)(\\d+)d${sides}$`).exec(sum) ?? [];
  const joint = /(^|[-+*/(])$/.test(sum) ? " " : " + ";
  const dice = number ? `${start}${Number(number) + 1}d${sides}` : `${sum}${joint}1d${sides}`;
  return `${repeats}${dice.trim()}${comment && ` ${comment}`}`;
}
