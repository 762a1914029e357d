// Gives Foundry's own rolls their faces, from secret draws on the server.
import type { Die, Drawn, Status, Table } from "../sdk/index.ts";
import type { DiceTerm } from "./foundry.ts";

const WAIT_MS = 2500;
/** After one wait in vain, the rest of that roll does not wait again. */
const REST_MS = 10_000;
const MAX_DICE_IN_A_DRAW = 100;

/** By its range, since a game system's own kind of die can have any class. */
function sidesOf(term: DiceTerm): Die["sides"] | null {
  const { faces } = term;
  const ends = [0.5 / faces, 1 - 0.5 / faces].map((uniform) => term.mapRandomFace(uniform));
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  if (high - low + 1 !== faces) return null;
  if (low === 1) return faces;
  if (low === -1 && faces === 3) return "F";
  return low === 0 && faces === 2 ? "C" : null;
}

export class SheetDice {
  /** The draws that this browser has made, and no message has shown yet. */
  readonly unused = new Set<string>();
  private readonly spare = new WeakMap<DiceTerm, number[]>();
  private resting?: { until: number; status: Status };

  /** Foundry asks once for each die, rerolls and explosions included. */
  async face(table: Table | null, term: DiceTerm): Promise<number | undefined> {
    const spare = this.spare.get(term) ?? [];
    // A term starts afresh, since a copied one has its original's options.
    const record = (this.spare.has(term) && term.options.vttbridge) || { draws: [] };
    term.options.vttbridge = record;
    this.spare.set(term, spare);
    if (spare.length === 0 && !record.local) {
      const drawn = table && (await this.draw(table, term));
      if (drawn) {
        record.draws.push(drawn.draw);
        this.unused.add(drawn.draw);
        spare.push(...drawn.faces);
      } else {
        record.local = true;
      }
    }
    return spare.shift();
  }

  private async draw(table: Table, term: DiceTerm): Promise<Drawn | null> {
    const sides = sidesOf(term);
    if (sides === null || this.isResting(table.status)) return null;
    const count = Math.min(Math.max(term.number - term.results.length, 1), MAX_DICE_IN_A_DRAW);
    const waiting = new AbortController();
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.resting = { until: Date.now() + REST_MS, status: table.status };
        waiting.abort();
        resolve(null);
      }, WAIT_MS);
      table
        .draw(count, sides, { signal: waiting.signal })
        .then(resolve, () => resolve(null))
        .finally(() => clearTimeout(timer));
    });
  }

  private isResting(now: Status): boolean {
    const reconnected = now.state === "online" && now !== this.resting?.status;
    return Date.now() < (this.resting?.until ?? 0) && !reconnected;
  }
}
