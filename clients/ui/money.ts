/** Sums in a game's coins, such as "2 gp 5 sp". Each is a whole number of the smallest coin. */

/** A game lists its coins from the largest down. Only those with `change` are used to show a sum. */
export interface Coin {
  id: string;
  label: string;
  value: number;
  change: boolean;
}

export function moneyText(coins: readonly Coin[], amount: number): string {
  const usual = coins.filter((coin) => coin.change);
  let left = Math.abs(amount);
  const parts = usual.flatMap(({ id, value }) => {
    const count = Math.floor(left / value);
    left -= count * value;
    return count ? [`${count.toLocaleString("en")} ${id}`] : [];
  });
  return `${amount < 0 ? "−" : ""}${parts.join(" ") || `0 ${usual[0]?.id}`}`;
}

/** A sum to show as an example of what to type. */
export const sampleSum = (coins: readonly Coin[]) =>
  coins
    .filter((coin) => coin.change)
    .slice(0, 2)
    .map(({ id }, place) => `${place ? 5 : 2} ${id}`)
    .join(" ");

const FIGURE = String.raw`(\d{1,3}(?:,\d{3})+|\d+)(?:[.,](\d\d?))?`;

/**
 * Reads "2 gp 5 sp", "1,500gp" or "2.5 gold". Undefined if it is no whole sum, or if it names no
 * coin where there are several: a sword at "15" must not sell for 15 copper.
 */
export function moneyIn(coins: readonly Coin[], typed: string): number | undefined {
  const text = typed.toLowerCase().trim().replace(/\s+/g, " ");
  const worth = new Map(
    coins.flatMap(({ id, label, value }) => [label.toLowerCase(), id].map((n) => [n, value])),
  );
  if (coins.length === 1 || text === "0") worth.set("", 1);
  const names = [...worth.keys()]
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const part = new RegExp(
    `${FIGURE} ?(${names.join("|")})s?\\.?(?:$|(?<=[^\\d\\s.]\\.?),? ?(?:and )?(?=\\d))`,
    "gy",
  );
  const sum = text.replace(/^[-−–+] ?/, "");
  const parts = [...sum.matchAll(part)];
  if (!sum || parts.map(([all]) => all).join("") !== sum) return undefined;
  let hundredths = 0;
  for (const [, whole = "", fraction = "", name = ""] of parts) {
    hundredths +=
      Number(whole.replaceAll(",", "") + fraction.padEnd(2, "0")) * (worth.get(name) ?? 0);
  }
  if (hundredths % 100) return undefined;
  return (/^[-−–]/.test(text) ? -hundredths : hundredths) / 100;
}
