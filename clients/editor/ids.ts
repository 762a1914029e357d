const MAX_STEM = 26;

/** The server reads formulas with Python's parser, so its keywords are taken too. */
const RESERVED = new Set(
  `and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield
  sheet party price rules input helper earlier clock purse modifiers quantity paid helped success
  true false money floor ceil round abs min max name stock hidden note`.split(/\s+/),
);

/** What typing becomes in a box for an id. */
export const asId = (text: string) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, "")
    .replace(/[^a-z0-9]+/g, "_");

/** An id that the server accepts anywhere, and that is none of `taken`. */
export function idFrom(label: string, taken: string[]): string {
  const words = asId(label).slice(0, MAX_STEM).replace(/^_|_$/g, "");
  // By itself, "d20" would be read as dice.
  const stem = /^(\d|d\d+$)/.test(words) ? `n${words}` : words || "entry";
  let id = stem;
  for (let n = 2; taken.includes(id) || RESERVED.has(id); n++) id = `${stem}_${n}`;
  return id;
}
