import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import type { Seed, TableEvent, Verdict } from "../types.ts";
import { drawFace, fairDraw } from "./chain.ts";
import { ASKED_TOO_SOON, failed, unverified, verified, WRONG_ID, worst } from "./verdict.ts";

const WRONG_SEED = failed("These are not the secret dice that the server had committed to.");
const WRONG_FACES = failed("These are not the faces that the server's locked-in dice give.");

interface Spent {
  hash: string;
  nonce: string;
  hidden: boolean;
}

/** Follows which seed each event spent, and judges secret dice against that. */
export class Seeds {
  /** Every hash ever heard of, with its place in that order. */
  #places = new Map<string, number>();
  #due: string[] = [];
  /** The id of the first event that spent each hash, in any log that this client has followed. */
  #spenders = new Map<string, string>();
  /** By `seq`, for all the events from `#first` to `#last`. */
  #spent = new Map<number, Spent>();
  #first = Number.POSITIVE_INFINITY;
  #last = 0;
  #reusers = new Set<number>();

  get announced(): number {
    return this.#places.size;
  }

  snapshot(hashes: string[]): void {
    if (hashes.join() === this.#due.join()) return;
    // Events were missed or the log is another one, so a `seq` may now mean something else.
    this.#spent.clear();
    this.#reusers.clear();
    this.#first = Number.POSITIVE_INFINITY;
    this.#due = [];
    this.#announce(hashes);
  }

  follow({ seq, id, type, epoch, seed_hashes: hashes, asked, command }: TableEvent): void {
    this.#first = Math.min(this.#first, seq);
    this.#last = seq;
    if (epoch != null) this.#due = [];
    const hash = hashes?.length ? this.#due.shift() : undefined;
    if (hash) {
      this.#spent.set(seq, { hash, nonce: asked ?? command ?? "", hidden: type === "hidden" });
      if ((this.#spenders.get(hash) ?? id) === id) this.#spenders.set(hash, id);
      else this.#reusers.add(seq);
    }
    this.#announce(hashes ?? []);
  }

  /** `knownAt` says how many seeds had been announced when this client sent a command. */
  check(event: TableEvent, knownAt: (nonce: string) => number | undefined): Verdict | null {
    const dice = (event.rolls ?? []).flatMap((roll) => (roll.secret ? roll.dice : []));
    if (dice.length === 0) return null;
    if (!event.seeds?.length) {
      return event.reveals && this.#spent.has(event.reveals)
        ? failed("The server left out the proof of these dice.")
        : unverified(
            "These secret dice came with no proof. It would give away dice that you may not see, " +
              "or they were rolled before vttbridge could prove secret rolls.",
          );
    }
    const verdicts = event.seeds.map((seed) => {
      if (!/^[0-9a-f]{64}$/.test(seed.seed) || seed.seq > event.seq) return WRONG_SEED;
      const [draw, own] = [fairDraw(seed.seed, seed.nonce), dice.splice(0, seed.dice)];
      const fits = own.every(({ sides, face }) => face === drawFace(sides, draw));
      return fits && own.length === seed.dice ? this.#checkSeed(seed, knownAt) : WRONG_FACES;
    });
    if (dice.length > 0) return WRONG_FACES;
    // Oldest first, so the least witnessed one speaks for them all.
    return worst(...verdicts);
  }

  #checkSeed({ seq, seed, nonce }: Seed, knownAt: (nonce: string) => number | undefined): Verdict {
    if (seq < this.#first || seq > this.#last) return verified(false);
    const [spent, hash] = [this.#spent.get(seq), bytesToHex(sha256(hexToBytes(seed)))];
    if (spent?.hash !== hash) return WRONG_SEED;
    if (this.#reusers.has(seq)) {
      return failed(
        "This roll reuses secret dice that were already spent, so it could be foreseen.",
      );
    }
    if (nonce !== spent.nonce) {
      if (!spent.hidden) return WRONG_ID;
      // A hidden event does not show that it let an earlier, waiting command go ahead.
      const waited = [...this.#spent].some(([at, e]) => at < seq && e.hidden && e.nonce === nonce);
      if (!waited) return unverified("This page never saw the command that made these dice.");
    }
    const known = knownAt(nonce) ?? this.announced;
    return (this.#places.get(hash) ?? 0) < known ? verified(true) : ASKED_TOO_SOON;
  }

  #announce(hashes: readonly string[]): void {
    for (const hash of hashes) {
      if (!this.#places.has(hash)) this.#places.set(hash, this.#places.size);
      this.#due.push(hash);
    }
  }
}
