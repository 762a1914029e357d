// Decides what is on screen when.
// Callers pass in the time, so a hidden page whose timers run slow still catches up.

import { fitsTray, timesOf } from "../dice3d/plan.ts";
import type {
  Character,
  PublicOdds,
  Table,
  TableEvent,
  TableState,
  Verdict,
} from "../sdk/index.ts";
import { type FullLook, ownerOf } from "../sdk/looks.ts";
import { type Grade, gradeOf, type Naturals } from "../ui/dice/grades.ts";
import { PARTY } from "../ui/scores.ts";
import { isOffStream } from "../ui/words.ts";
import { callOf, filterOf, isWare, mayHaveOdds } from "./events.ts";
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
  odds?: PublicOdds;
}

/** The first roll lands before the others: a second, such as Wealth lost, would give it away. */
export type Phase = "rolling" | "following" | "landed" | "leaving";

export interface Card extends Result {
  key: number;
  phase: Phase;
  /** Whose card it is, if a character's. */
  character: Character | undefined;
  look: FullLook;
  grade: Grade | undefined;
  /** It stays longer: a ware, or a call that still lacks answers. */
  lingers: boolean;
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
  /** When its odds were asked for. */
  asked?: number;
  before: Party;
  party: Party;
}

const TUMBLE_MS = 1300;
const READING_MS = 2500;
const GAP_MS = 600;
const LEAVING_MS = 400;
const LINGERING_MS = 20_000;
/** A purchase waits this long for its odds. A ware is nothing without its answer. */
const ODDS_MS = 600;
const MAX_CALL_PARTS = 200;
/** With more than this waiting, everything takes `FAST_PACE` of its usual time. */
const LONG_BACKLOG = 2;
const FAST_PACE = 0.4;
const MAX_WAITING = 8;
/** A card that could not be shown this long after it was due is dropped. */
const STALE_MS = 15_000;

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

/** A call's cards are drawn as one, in the place of the newest. */
const newestOfEach = (cards: Card[]) =>
  cards.filter(({ event }, at) => {
    const call = callOf(event);
    return !call || cards.findIndex((other) => callOf(other.event) === call) === at;
  });

const without = (party: Party, ids: ReadonlySet<string>): Party =>
  new Map([...party].filter(([id]) => !ids.has(id)));

export class Scheduler {
  options: Options;
  /** Newest first. */
  cards: Card[] = [];
  /** The scores on screen, which wait for their dice. Null until they are first known. */
  party: Party | null = null;
  oddsOf: ((event: TableEvent) => Promise<PublicOdds>) | null = null;
  naturals: Naturals = {};
  /** Set by the tray once it can throw dice. */
  trayReady = false;
  /** Set by a feed that has a table. */
  portraits: Pick<Table, "portrait"> | null = null;
  /** Recent calls and their answers, oldest first. A late answer brings the others back. */
  #callParts: Card[] = [];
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

  /** The cards to draw, newest first, but for a ware: results must not push it out of sight. */
  get drawn(): Card[] {
    return newestOfEach(this.cards).sort((a, b) => +isWare(b.event) - +isWare(a.event));
  }

  partsOf(call: number): Card[] {
    return this.#callParts.filter(({ event }) => callOf(event) === call);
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
      result: filter === true || (filter && this.options[filter]) ? result : null,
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
    this.#drop(({ event }) => concerns(event, hidden));
    this.#callParts = this.#callParts.filter(({ event }) => event.seq <= seq);
    for (const step of queued) step.party = without(step.party, hidden);
    for (const update of this.#waiting) {
      if (update.event && concerns(update.event, hidden)) update.result = null;
    }
    this.add(now, characters);
  }

  /** Drop the cards of these events, showing or waiting. Their scores still move. */
  takeOff(offStream: ReadonlySet<number>): void {
    this.#drop(({ event }) => isOffStream(event, offStream));
    for (const update of this.#waiting) {
      if (update.event && isOffStream(update.event, offStream)) update.result = null;
    }
  }

  /** Drop a ware whose shop is not among these. */
  keepShops(open: ReadonlyMap<string, unknown>): void {
    this.#drop(({ odds }) => !!odds?.ware && !open.has(odds.ware.shop));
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
    this.#drop(() => true);
    for (const update of this.#waiting) update.result = null;
    for (const move of this.#moves) move.at = 0;
  }

  tick(now: number): void {
    const leaves = ({ allLand, lingers }: Card) =>
      allLand + Math.max(this.options.duration * 1000, lingers ? LINGERING_MS : 0);
    this.cards = this.cards.filter((card) => now < leaves(card) + LEAVING_MS);
    if (!this.#paused) this.#start(now);
    for (const card of [...this.cards, ...this.#callParts]) {
      if (now < card.allLand) card.phase = now < card.firstLands ? "rolling" : "following";
      else card.phase = now < leaves(card) ? "landed" : "leaving";
    }
    for (let move = this.#moves[0]; move && move.at <= now; move = this.#moves[0]) {
      this.party = move.party;
      this.#moves.shift();
    }
  }

  #drop(unwanted: (card: Card) => boolean): void {
    this.cards = this.cards.filter((card) => !unwanted(card));
    this.#callParts = this.#callParts.filter((card) => !unwanted(card));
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
    for (const update of overdue.slice(0, -MAX_WAITING)) {
      // An answer takes only a line of its call's card, which would be wrong without it.
      if (!update.event?.call) update.result = null;
    }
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
        if (this.#awaitsOdds(now, update, update.result)) return;
        const displaced = this.#displacedBy(update.result.event)[0];
        if (displaced && now < displaced.allLand + READING_MS * pace) return;
        if (now < this.#lastStart + GAP_MS * pace) return;
        at = this.#show(now, update.result, update.party, pace).allLand;
      }
      const undone = update.event?.undoes;
      if (undone)
        this.#drop(({ event }) => event.seq === undone && (isWare(event) || !!callOf(event)));
      this.#moves.push({ at, party: update.party });
      this.#waiting.shift();
    }
  }

  /** They are asked for only when the card is due, so that what was hidden meanwhile stays so. */
  #awaitsOdds(now: number, update: Update, result: Result): boolean {
    const { event, odds } = result;
    if (odds || !this.oddsOf || !mayHaveOdds(event)) return false;
    if (update.asked === undefined) {
      update.asked = now;
      const take = (answer: PublicOdds) => {
        if (isWare(event) && !answer.ware) update.result = null;
        const cards = this.cards.filter((card) => card.event === event);
        for (const one of [result, ...cards]) one.odds = answer;
      };
      this.oddsOf(event).then(take, () => take({ type: "public_odds" }));
    }
    return isWare(event) || now < update.asked + ODDS_MS;
  }

  /** The cards that must make way, newest first. A ware makes way only for another. */
  #displacedBy(event: TableEvent): Card[] {
    const rivals = this.drawn.filter((card) => isWare(card.event) === isWare(event));
    const others = rivals.filter((card) => !event.call || callOf(card.event) !== event.call);
    return others.slice(isWare(event) ? 0 : this.options.cards - 1);
  }

  /** Add a card to its call's others, and say whether anyone has yet to answer. */
  #joinCall(card: Card, call: number): boolean {
    if (!card.event.call) this.#drop(({ event }) => callOf(event) === call);
    this.#callParts = [...this.#callParts, card].slice(-MAX_CALL_PARTS);
    const parts = this.partsOf(call);
    for (const part of parts) part.lingers = false;
    return parts.length <= (parts.find(({ event }) => !event.call)?.event.called?.length ?? 0);
  }

  #show(now: number, result: Result, party: Party, pace: number): Card {
    const [{ event }, { dice, motion }] = [result, this.options];
    const [first, ...rest] = event.rolls ?? [];
    const moving = motion && !!first?.dice.length;
    const thrown = moving && dice === "3d" && this.trayReady && fitsTray(event.rolls ?? []);
    const flat = [TUMBLE_MS, rest.some((roll) => roll.dice.length) ? TUMBLE_MS / 2 : 0] as const;
    const [firstMs, restMs] = thrown ? timesOf(event) : flat;
    const tumble = moving ? firstMs * pace : 0;
    const firstLands = now + tumble;
    const allLand = firstLands + (moving ? restMs * pace : 0);
    const card: Card = {
      ...result,
      key: this.#keys++,
      phase: "rolling",
      ...ownerOf(event, party),
      grade: gradeOf(event, this.naturals),
      lingers: isWare(event),
      thrown,
      tumble,
      firstLands,
      allLand,
    };
    const [call, displaced] = [callOf(event), this.#displacedBy(event)];
    const ended = displaced.map((old) => callOf(old.event)).filter(Boolean);
    if (call) card.lingers = this.#joinCall(card, call);
    const stays = (old: Card) => !displaced.includes(old) && !ended.includes(callOf(old.event));
    this.cards = [card, ...this.cards.filter(stays)];
    this.#lastStart = now;
    return card;
  }
}
