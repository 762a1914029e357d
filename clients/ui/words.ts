/** Results and odds in plain words. No DOM, so adapters can use these anywhere. */
import type { Change, Clock, Die, Item, Rolled, Spread, TableEvent } from "../sdk/index.ts";

/** The labels of a system's scores, by sheet field. */
export type Scores = Readonly<Record<string, string>>;

export function humanize(name: string): string {
  const words = name.replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const numeral = (n: number) => n.toLocaleString("en").replace("-", "−");
export const signed = (n: number) => (n < 0 ? numeral(n) : `+${numeral(n)}`);
export const count = (n: number, noun: string) => `${numeral(n)} ${noun}${n === 1 ? "" : "s"}`;

/** A refusal of one value starts with its path, as in "rules.cash[2].dc: That must be at least 1." */
export function refusedAt(error: unknown) {
  const { code, message = "" } = Object(error);
  const [, path, sentence = ""] = /^([a-z][\w.[\]]*): (.*)/s.exec(message) ?? [];
  return code === "bad_message" && path ? { path: path.match(/\w+/g) ?? [], sentence } : undefined;
}

export const counted = (name: string, quantity = 1) =>
  quantity === 1 ? name : `${numeral(quantity)} × ${name}`;
export const messageOf = (error: unknown) =>
  refusedAt(error)?.sentence ?? (error instanceof Error ? error.message : `${error}`);

/** Only what is impossible reads 0%, and only what is certain reads 100%. */
export function percent(chance: number): string {
  if (chance > 0 && chance < 0.005) return "<1%";
  if (chance < 1 && chance >= 0.995) return ">99%";
  return `${Math.round(chance * 100)}%`;
}

/** One sum for each unit, since a shop's units are only words. Empty if nothing has a weight. */
export function totalWeight(items: Pick<Item, "weight" | "quantity">[]): string {
  const sums = new Map<string, number>();
  for (const { weight, quantity = 1 } of items) {
    const unit = weight?.unit?.toLowerCase().replace(/^(lb|kg)s\.?$/, "$1") ?? "";
    if (weight) sums.set(unit, (sums.get(unit) ?? 0) + weight.amount * quantity);
  }
  const texts = [...sums].map(([unit, n]) =>
    unit ? `${numeral(n)} ${unit}` : `Weight ${numeral(n)}`,
  );
  return texts.join(" + ");
}

export function duration(hours: number): string {
  if (hours < 48) return count(hours, "hour");
  const days = count(Math.floor(hours / 24), "day");
  return hours % 24 ? `${days} ${count(hours % 24, "hour")}` : days;
}

/** In this device's time zone. */
export const dateText = (milliseconds: number) =>
  new Date(milliseconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Shorter than `dateText`: it leaves out this year. */
export function momentText(milliseconds: number): string {
  const moment = new Date(milliseconds);
  const year = moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const time = { hour: "numeric", minute: "2-digit" } as const;
  return moment.toLocaleString(undefined, { year, month: "short", day: "numeric", ...time });
}

export const hourText = (hour: number) =>
  `Day ${numeral(Math.floor(hour / 24) + 1)}, ${`${hour % 24}`.padStart(2, "0")}:00`;

export function clockText(clock: Clock, system: { period: string; firstPeriod: number }): string {
  const [time, period] = [hourText(clock.hour ?? 0), (clock.period ?? 0) + system.firstPeriod];
  return system.period && period ? `${system.period} ${period} · ${time}` : time;
}

/** A game may call a field "constructor", which every object seems to have. */
export const own = <T>(values: Readonly<Record<string, T>>, name: string) =>
  Object.hasOwn(values, name) ? values[name] : undefined;

/** A game that is data puts the words on each change. Otherwise `scores` has its label. */
export function changeWords(change: Change, scores: Scores = {}) {
  return {
    label: change.label || (own(scores, change.field) ?? humanize(change.field)),
    before: change.before_text || numeral(change.before),
    after: change.after_text || numeral(change.after),
  };
}

export function changeText(change: Change, scores?: Scores): string {
  const { label, before, after } = changeWords(change, scores);
  return `${change.name}: ${label} ${before} → ${after}`;
}

export function dieText(die: Die): string {
  const fates = (["dropped", "rerolled", "exploded", "success", "failure"] as const).filter(
    (fate) => die[fate],
  );
  const worth = die.value == null ? [] : [`counts as ${die.value}`];
  const remarks = [...fates, ...worth].join(", ");
  return `d${die.sides}: ${numeral(die.face)}${remarks && ` (${remarks})`}`;
}

export const totalText = (roll: Rolled) => (roll.total === null ? "void" : numeral(roll.total));

export function rollText(roll: Rolled): string {
  const faces = roll.dice.length ? ` [${roll.dice.map(dieText).join("; ")}]` : "";
  const label = roll.label ? `${roll.label}: ` : "";
  const entered = roll.entered ? ", entered by the GM" : "";
  return `${label}${roll.formula}${faces} = ${totalText(roll)}${entered}`;
}

/** For a screen reader, to which a formula beside a total is just a row of numbers. */
export function rollSpoken(roll: Rolled): string {
  const label = roll.label ? `${roll.label}: ` : "";
  const how = roll.entered ? "the GM entered" : "rolled";
  const total = roll.total === null ? "void" : `total ${numeral(roll.total)}`;
  const said = `${label}${how} ${roll.formula}${roll.secret ? " in secret" : ""}, ${total}`;
  return said.charAt(0).toUpperCase() + said.slice(1);
}

export const NOTE_MARKS = {
  ruling: "GM's ruling",
  ours: "Not in the book",
  hit: "Hit",
  miss: "Miss",
} as const;

export function titleOf(event: TableEvent): string {
  if (event.type === "hidden") return "Behind the scenes";
  if (event.roller && event.title) return `${event.roller}: ${event.title}`;
  return event.title || `${event.roller ?? event.by ?? "Someone"} rolls`;
}

/** For where no byline follows. A roll's comment, unlike other titles, does not say whose it is. */
export const headlineOf = (event: TableEvent) =>
  titleOf(event.type === "roll" ? { ...event, roller: event.roller ?? event.by } : event);

/** Whether this seat has anything to see of an event. */
export const isShown = (event: TableEvent) =>
  event.type === "hidden"
    ? Boolean(event.changes?.length)
    : !/^(new_dice|draw_dice|clear_draws|set_overlay)$/.test(event.type) || Boolean(event.restore);

/** Whether an event shows everyone dice that were drawn in secret. */
export const isReveal = ({ secret, reveals, message }: TableEvent) =>
  !secret && Boolean(reveals || message);

/** Whether it, or what it takes back, was taken off the stream. */
export const isOffStream = ({ seq, undoes }: TableEvent, offStream: ReadonlySet<number>) =>
  offStream.has(seq) || offStream.has(undoes ?? 0);

/** Alone, "Wealth +8" would read as a gain. */
export const modifiersLabel = (rolled: boolean) =>
  rolled ? "Roll modifiers" : "Check without dice";

export function modifiersText(event: TableEvent): string {
  const each = (event.modifiers ?? []).map(({ name, value }) => `${name} ${signed(value)}`);
  const label = modifiersLabel(Boolean(event.rolls?.length));
  return each.length ? `${label}: ${each.join(", ")}` : "";
}

/** An event as lines of plain text, its title first. Empty when there is nothing to see. */
export function eventLines(event: TableEvent, scores?: Scores): string[] {
  if (!isShown(event)) return [];
  return [
    headlineOf(event),
    ...(event.rolls?.map(rollText) ?? [event.formula ?? ""]),
    modifiersText(event),
    event.outcome ?? "",
    ...(event.changes ?? []).map((change) => changeText(change, scores)),
    event.hours ? `Takes ${duration(event.hours)}` : "",
    ...(event.notes ?? []).map(({ mark, text }) => (mark ? `${NOTE_MARKS[mark]}: ${text}` : text)),
  ].filter(Boolean);
}

/** What happened, briefly enough to hear while doing something else. */
export function eventSpoken(event: TableEvent, scores?: Scores): string {
  const changes = (event.changes ?? []).map((change) => {
    const { label, before, after } = changeWords(change, scores);
    return `${change.name}: ${label} from ${before} to ${after}`;
  });
  const rolls = (event.rolls ?? []).map((roll) =>
    rollSpoken(isReveal(event) ? { ...roll, secret: false } : roll),
  );
  return [headlineOf(event), ...rolls, event.outcome ?? "", ...changes]
    .filter(Boolean)
    .map((sentence) => (/[.!?]$/.test(sentence) ? sentence : `${sentence}.`))
    .join(" ");
}

export function span(amounts: number[], word: (n: number) => string): string {
  const [low, high] = [Math.min(...amounts), Math.max(...amounts)];
  return low === high ? word(low) : `${word(low)} to ${word(high)}`;
}

/** Each amount with its chance or, where there are many, their range. */
export function spreadText({ amounts }: Spread, word = signed, listed = 3): string {
  const moves = amounts.filter(({ amount }) => amount !== 0);
  const moved = moves.reduce((sum, { chance }) => sum + chance.value, 0);
  if (amounts.length === 1) return word(amounts[0]?.amount ?? 0);
  const still = amounts.length > moves.length ? [`no change (${percent(1 - moved)})`] : [];
  if (moves.length <= listed) {
    const each = moves.map(({ amount, chance }) => `${word(amount)} (${percent(chance.value)})`);
    return [...each, ...still].join(", ");
  }
  const mean = moves.reduce((sum, { amount, chance }) => sum + amount * chance.value, 0) / moved;
  const sizes = moves.map(({ amount }) => amount);
  const range = `${span(sizes, word)}, about ${word(Math.round(mean))} on average`;
  return [range, ...still].join(", or ");
}
