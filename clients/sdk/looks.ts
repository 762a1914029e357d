import type { Character, DiceStyle, TableEvent } from "./types.ts";

export interface FullLook {
  colour: string;
  /** Black or white, whichever reads better on `colour`. */
  ink: string;
  dice: DiceStyle;
}

type Characters = ReadonlyMap<string, Character>;

/** The default colours, by name. */
export const PALETTE = {
  Red: "#d6333f",
  Orange: "#f08024",
  Yellow: "#f3cf3a",
  Lime: "#9bd140",
  Green: "#1c8548",
  Mint: "#4fd6b5",
  Sky: "#4db8f5",
  Blue: "#2f5fe0",
  Violet: "#8a43d6",
  Pink: "#f583c0",
  Brown: "#85552f",
  Slate: "#56657d",
};
const COLOURS = Object.values(PALETTE);
/** The six that differ most are given out first. */
const FIRST = [
  PALETTE.Red,
  PALETTE.Green,
  PALETTE.Orange,
  PALETTE.Violet,
  PALETTE.Sky,
  PALETTE.Pink,
];
const TIERS = [FIRST, COLOURS.filter((colour) => !FIRST.includes(colour))];

const channels = (colour: string) =>
  [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));

/** By WCAG's relative luminance. One of the two always has a contrast of at least 4.5. */
function inkOn(colour: string): string {
  const [r = 0, g = 0, b = 0] = channels(colour).map((value) =>
    value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.179 ? "#000000" : "#ffffff";
}

function nearestDefault(colour: string): string {
  const own = channels(colour);
  const distance = (other: string) =>
    Math.hypot(...channels(other).map((value, index) => value - (own[index] ?? 0)));
  return COLOURS.reduce((best, other) => (distance(other) < distance(best) ? other : best));
}

/** Each key has a first choice, so that few colours move when someone joins or leaves. */
function freeColour(key: string, taken: ReadonlySet<string>): string {
  const hash = [...key].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65521, 0);
  const choices = TIERS.flatMap((tier) => [...tier, ...tier].slice(hash % tier.length));
  return choices.find((colour) => !taken.has(colour)) ?? choices[0] ?? "";
}

const dealt = new WeakMap<Characters, { colours: Map<string, string>; taken: Set<string> }>();

/** Public characters go first, so that every seat gives them the same colours. */
function defaultsFor(characters: Characters) {
  const known = dealt.get(characters);
  if (known) return known;
  const rank = ({ visibility = "public", owners, look }: Character) =>
    (visibility === "public" ? 0 : 3) + (look?.colour ? 0 : owners?.length ? 1 : 2);
  const found = { colours: new Map<string, string>(), taken: new Set<string>() };
  // The overlay lists the party's own scores as one more member.
  const members = [...characters.values()].filter(({ id }) => id !== "party");
  for (const { id, look } of members.sort((a, b) => rank(a) - rank(b))) {
    const colour = look?.colour ? nearestDefault(look.colour) : freeColour(id, found.taken);
    if (!look?.colour) found.colours.set(id, colour);
    found.taken.add(colour);
  }
  dealt.set(characters, found);
  return found;
}

const NOBODY: Characters = new Map();

/**
 * What was chosen, or else the default. `fallbackKey` stands for a roller with no character, such
 * as a seat's id. Pass the table's `characters`, and no two of the first twelve get one colour.
 */
export function lookOf(
  character: Character | undefined,
  fallbackKey: string,
  characters = NOBODY,
): FullLook {
  const { colours, taken } = defaultsFor(characters);
  const key = character?.id ?? fallbackKey;
  const colour = character?.look?.colour ?? colours.get(key) ?? freeColour(key, taken);
  return { colour, ink: inkOn(colour), dice: character?.look?.dice ?? "gloss" };
}

/**
 * Whose an event is, and the look that it takes: its own character's, or else that of the only
 * character of a seat that acted under its own name.
 */
export function ownerOf(event: TableEvent, characters = NOBODY) {
  const { character: id, seat, by, roller = by } = event;
  const played = [...characters.values()].filter(({ owners }) => seat && owners?.includes(seat));
  const only = played.length === 1 && roller === by ? played[0] : undefined;
  const character = id ? characters.get(id) : only;
  const key = (roller !== by && roller) || (seat ?? "");
  return { character, look: lookOf(character, key, characters) };
}
