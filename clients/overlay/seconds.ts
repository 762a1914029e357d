// Lengths of time as people type them.

const NUMBER = String.raw`(\d+\.?\d*|\.\d+)`;
const CLOCK = /^(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)$/;
const WORDS = new RegExp(
  `^(?:${NUMBER} ?h[a-z]* ?)?(?:${NUMBER} ?m(?:in[a-z]*)? ?)?(?:${NUMBER} ?(?:s[a-z]*)?)?$`,
);

/** "90", "90s", "1:30", "1m30", "1,5 min" or "1500ms". NaN for anything else. */
export function readSeconds(typed: string): number {
  const text = typed.trim().toLowerCase().replace(",", ".").replace(/\s+/g, " ");
  if (!/\d/.test(text)) return Number.NaN;
  if (text.endsWith("ms")) return Number(text.slice(0, -2)) / 1000;
  const match = CLOCK.exec(text) ?? WORDS.exec(text);
  if (!match) return Number(text);
  const [, hours = 0, minutes = 0, seconds = 0] = match;
  return +hours * 3600 + +minutes * 60 + +seconds;
}

/** In words that `readSeconds` reads back. */
export function secondsText(total: number): string {
  const [minutes, seconds] = [Math.floor(total / 60), Number((total % 60).toFixed(3))];
  return [minutes && `${minutes} min`, (seconds || !minutes) && `${seconds} s`]
    .filter(Boolean)
    .join(" ");
}
