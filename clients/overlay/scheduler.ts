// Decides what is on screen when.
// Callers pass in the time, so a hidden page whose timers run slow still catches up.

import { fitsTray, timesOf } from "../dice3d/plan.ts";
import type { Character, Table, TableEvent, TableState, Verdict } from "../sdk/index.ts";
import { type FullLook, lookOf } from "../sdk/looks.ts";
import { PARTY } from "../ui/scores.ts";
import { isOffStream } from "../ui/words.ts";
import type { Options } from "./options.ts";

export type Party = ReadonlyMap<string, Character>;

/** The party's own scores are those of one more member, whose id its changes have. */
export const partyOf = ({ characters, party }: TableState): Party =>
  party
    ? new Map([...characters, [PARTY.id, { ...party, ...PARTY, kind: "character" }]])
    : characters;

type Snapshot = Pick<TableState, "seq" | "characters" | "undone">;

export interface Result {
  event: TableEvent;
  verdict: Verdict | null;
}

/** The first roll lands before the others: a second, such as Wealth lost, would give it away. */
export type Phase = "rolling" | "following" | "landed" | "leaving";

export interface Card extends Result {
  key: number;
  phase: Phase;
  /** Whose card it is, if a character's. */
  character: Character | undefined;
  look: FullLook;
  /** Whether the tray throws its dice in 3D. */
  thrown: boolean;
  /** How long the first roll takes. */
  tumble: number;
  firstLands: number;
  allLand: number;
}

interface Update {
  came: number;
  /** By the delay when it came. A longer one since holds it longer. */
  due: number;
  /** What made the scores move, if that is known. */
  event: TableEvent | null;
  /** Its card, if it is to have one. */
  result: Result | null;
  before: Party;
  party: Party;
}

const TUMBLE_MS = 1300;
const READING_MS = 2500;
const GAP_MS = 600;
const LEAVING_MS = 400;
/** With more than this waiting, everything takes `FAST_PACE` of its usual time. */
const LONG_BACKLOG = 2;
const FAST_PACE = 0.4;
const MAX_WAITING = 8;
/** A card that could not be shown this long after it was due is dropped. */
const STALE_MS = 15_000;

/** The option that decides whether an event gets a card, or null if it never does. */
function filterOf({ type, title, rolls, changes }: TableEvent) {
  if (type === "hidden") return null;
  if (type === "roll" || type === "reveal") return "rolls";
  if (/^(buy|sell)/.test(type)) return "purchases";
  if (rolls?.length || changes?.length) return "wealth";
  return title && type !== "new_dice" ? "other" : null;
}

/** A secret undo does not name its event, so it is matched by its exactly reversed changes. */
function takesBack(undo: TableEvent, event: TableEvent): boolean {
  if (undo.undoes) return undo.undoes === event.seq;
  const [back, forth] = [undo.changes ?? [], event.changes ?? []];
  const reversed = forth.map((change) => ({
    ...change,
    before: change.after,
    after: change.before,
    before_text: change.after_text,
    after_text: change.before_text,
  }));
  return (
    undo.type === "hidden" && event.type === "hidden" && back.length > 0 && same(back, reversed)
  );
}

const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

const concerns = ({ character, changes }: TableEvent, ids: ReadonlySet<string>) =>
  ids.has(character ?? "") || !!changes?.some((change) => ids.has(change.character));

/** The event's own character, or else its roller's only one. */
export function characterOf({ character, seat }: TableEvent, party: Party): Character | undefined {
  if (character) return party.get(character);
  const played = [...party.values()].filter(({ owners }) => seat && owners?.includes(seat));
  return played.length === 1 ? played[0] : undefined;
}

const without = (party: Party, ids: ReadonlySet<string>): Party =>
  new Map([...party].filter(([id]) => !ids.has(id)));

export class Scheduler {
  options: Options;
  /** Newest first. */
  cards: Card[] = [];
  /** The scores on screen, which wait for their dice. Null until they are first known. */
  party: Party | null = null;
  /** Set by the tray once it can throw dice. */
  trayReady = false;
  /** Set by a feed that has a table. */
  portraits: Pick<Table, "portrait"> | null = null;
  #latest: Party | null = null;
  #waiting: Update[] = [];
  #moves: { at: number; party: Party }[] = [];
  #paused = false;
  #lastStart = Number.NEGATIVE_INFINITY;
  #keys = 0;

  constructor(options: Options) {
    this.options = options;
  }

  /** Whether time alone will change anything. */
  get busy(): boolean {
    return this.cards.length + this.#moves.length + (this.#paused ? 0 : this.#waiting.length) > 0;
  }

  /** Queue the latest scores and the result that led to them. Only a `live` result gets a card. */
  add(now: number, party: Party, result: Result | null = null, live = true): void {
    this.party ??= party;
    const event = result?.event ?? null;
    // With nothing to show it would only block the queue, if the delay were then shortened.
    const silent = !event || (event.type === "hidden" && !event.changes?.length);
    if (silent && this.#latest && same([...party], [...this.#latest])) return;
    const undone = this.#waiting.filter(
      (update) => event && update.event && takesBack(event, update.event),
    );
    const withdrawn = undone.at(-1);
    if (withdrawn) this.#withdraw(withdrawn);
    const filter = live && event && !withdrawn && filterOf(event);
    this.#waiting.push({
      came: now,
      due: Math.max(now + this.options.delay * 1000, this.#waiting.at(-1)?.due ?? now),
      event: withdrawn ? null : event,
      result: filter && this.options[filter] ? result : null,
      before: this.#latest ?? party,
      party,
    });
    this.#latest = party;
  }

  /** Queue a snapshot's scores, and drop queued results that are now hidden, undone or gone. */
  snapshot(now: number, { seq, characters, undone }: Snapshot): void {
    for (const update of [...this.#waiting].reverse()) {
      if (update.event && (update.event.seq > seq || undone.has(update.event.seq)))
        this.#withdraw(update);
    }
    const queued = [...this.#moves, ...this.#waiting];
    const known = [this.party, ...queued.map(({ party }) => party)];
    const ids = new Set(known.flatMap((party) => [...(party?.keys() ?? [])]));
    const hidden = new Set([...ids].filter((id) => !characters.has(id)));
    this.party &&= without(this.party, hidden);
    this.cards = this.cards.filter((card) => !concerns(card.event, hidden));
    for (const step of queued) step.party = without(step.party, hidden);
    for (const update of this.#waiting) {
      if (update.event && concerns(update.event, hidden)) update.result = null;
    }
    this.add(now, characters);
  }

  /** Drop the cards of these events, showing or waiting. Their scores still move. */
  takeOff(offStream: ReadonlySet<number>): void {
    this.cards = this.cards.filter(({ event }) => !isOffStream(event, offStream));
    for (const update of this.#waiting) {
      if (update.event && isOffStream(update.event, offStream)) update.result = null;
    }
  }

  /** Show a card at once, whatever the delay, filters or pause. */
  test(now: number, result: Result): void {
    this.#show(now, result, this.party ?? new Map(), 1);
  }

  pause(): void {
    this.#paused = true;
  }

  resume(now: number): void {
    if (!this.#paused) return;
    this.#paused = false;
    for (const update of this.#waiting) update.due = Math.max(update.due, now);
  }

  clear(): void {
    this.cards = [];
    for (const update of this.#waiting) update.result = null;
    for (const move of this.#moves) move.at = 0;
  }

  tick(now: number): void {
    const lasts = this.options.duration * 1000;
    this.cards = this.cards.filter((card) => now < card.allLand + lasts + LEAVING_MS);
    if (!this.#paused) this.#start(now);
    for (const card of this.cards) {
      if (now < card.allLand) card.phase = now < card.firstLands ? "rolling" : "following";
      else card.phase = now < card.allLand + lasts ? "landed" : "leaving";
    }
    for (let move = this.#moves[0]; move && move.at <= now; move = this.#moves[0]) {
      this.party = move.party;
      this.#moves.shift();
    }
  }

  /** Drop a waiting result's card, and keep the scores that it moved where they were. */
  #withdraw(update: Update): void {
    const { before, party } = update;
    const ids = [...new Set([...before.keys(), ...party.keys()])];
    const moved = ids.filter((id) => !same(before.get(id), party.get(id)));
    for (const later of this.#waiting.slice(this.#waiting.indexOf(update))) {
      const corrected = new Map(later.party);
      for (const id of moved.filter((id) => same(corrected.get(id), party.get(id)))) {
        const character = before.get(id);
        if (character) corrected.set(id, character);
        else corrected.delete(id);
      }
      later.party = corrected;
    }
    update.event = update.result = null;
  }

  #due({ came, due }: Update): number {
    return Math.max(due, came + this.options.delay * 1000);
  }

  /** Keep the newest cards that are due, and return how many that is. No score is lost. */
  #trim(now: number): number {
    const overdue = this.#waiting.filter((update) => update.result && this.#due(update) <= now);
    for (const update of overdue.slice(0, -MAX_WAITING)) update.result = null;
    return Math.min(overdue.length, MAX_WAITING);
  }

  #start(now: number): void {
    const pace = this.#trim(now) > LONG_BACKLOG ? FAST_PACE : 1;
    for (
      let update = this.#waiting[0];
      update && this.#due(update) <= now;
      update = this.#waiting[0]
    ) {
      let at = now;
      if (update.result && now - this.#due(update) < STALE_MS) {
        const displaced = this.cards[this.options.cards - 1];
        if (displaced && now < displaced.allLand + READING_MS * pace) return;
        if (now < this.#lastStart + GAP_MS * pace) return;
        at = this.#show(now, update.result, update.party, pace).allLand;
      }
      this.#moves.push({ at, party: update.party });
      this.#waiting.shift();
    }
  }

  #show(now: number, result: Result, party: Party, pace: number): Card {
    const [{ event }, { dice, motion }] = [result, this.options];
    const [first, ...rest] = event.rolls ?? [];
    const moving = motion && !!first?.dice.length;
    const thrown = moving && dice === "3d" && this.trayReady && fitsTray(event.rolls ?? []);
    const flat = [TUMBLE_MS, rest.some((roll) => roll.dice.length) ? TUMBLE_MS / 2 : 0] as const;
    const [firstMs, restMs] = thrown ? timesOf(event) : flat;
    const tumble = moving ? firstMs * pace : 0;
    const character = characterOf(event, party);
    const firstLands = now + tumble;
    const allLand = firstLands + (moving ? restMs * pace : 0);
    const card: Card = {
      ...result,
      key: this.#keys++,
      phase: "rolling",
      character,
      look: lookOf(character, event.seat ?? "", party),
      thrown,
      tumble,
      firstLands,
      allLand,
    };
    this.cards = [card, ...this.cards].slice(0, this.options.cards);
    this.#lastStart = now;
    return card;
  }
}
