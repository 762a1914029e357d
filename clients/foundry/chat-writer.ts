// Turns each public result into one chat message, however many browsers are connected.
import type { Table, TableEvent } from "../sdk/index.ts";

/** Of what happened before this browser connected, at most this much is posted. */
const BACKLOG = { results: 20, events: 500 };
const MAX_EVENTS_AT_ONCE = 2000;
const RETRY_MS = 1000;
const ATTEMPTS = 3;
/** A result is news for this long, which covers passing the lease to another browser. */
const NEWS_MS = 60_000;

export interface Chat {
  world: string;
  /** Whether this browser can reach Foundry's own server. */
  reachable(): boolean;
  preferred(): boolean;
  has(id: string): boolean;
  /** A `late` result is one of a backlog, which nobody is waiting to see rolled. */
  post(event: TableEvent, late: boolean): Promise<void>;
  failed(error: unknown): void;
}

export const isResult = (event: TableEvent) =>
  event.type !== "hidden" &&
  !event.message &&
  Boolean(event.rolls?.length || event.changes?.length || event.success != null || event.undoes);

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export class ChatWriter {
  /** Whether this browser held the lease, the sole right to post, when it last asked. */
  held = false;
  private arrivedAt = Number.POSITIVE_INFINITY;
  private renewMs = RETRY_MS;
  /** The lease has just passed to this browser, with events still unposted. */
  private inherited = false;
  private readonly news = new Set<string>();
  private busy = false;
  private woken = false;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly table: Table,
    private readonly chat: Chat,
  ) {
    table.on("event", ({ id }, { live }) => {
      if (live) {
        this.news.add(id);
        setTimeout(() => this.news.delete(id), NEWS_MS);
      }
      this.wake();
    });
    table.on("snapshot", () => this.wake());
  }

  private get head() {
    return this.table.state?.seq ?? 0;
  }

  private async wake(): Promise<void> {
    this.woken = true;
    if (this.busy) return;
    this.busy = true;
    clearTimeout(this.timer);
    let behind = true;
    while (this.woken && this.mayPost()) {
      this.woken = false;
      behind = await this.catchUp().catch(() => true);
    }
    this.busy = false;
    // Everyone keeps asking, in case the holder has gone, and sooner while events are unposted.
    if (this.mayPost()) {
      this.timer = setTimeout(() => this.wake(), behind ? RETRY_MS : this.renewMs);
    }
  }

  private mayPost(): boolean {
    return this.table.status.state !== "closed" && this.table.state?.seat.role !== "spectator";
  }

  /** Returns the last event that anyone has dealt with. */
  private async claim(posted?: number): Promise<number> {
    const { world } = this.chat;
    const preferred = this.chat.preferred();
    const lease = await this.table.ask({ type: "claim_poster", world, preferred, posted });
    if (lease.held && !this.held) this.inherited = true;
    if (lease.posted >= this.head) this.inherited = false;
    this.held = lease.held;
    this.renewMs = (lease.seconds * 1000) / 3;
    return lease.posted;
  }

  /** Returns whether anything is still unposted. */
  private async catchUp(): Promise<boolean> {
    const head = this.head;
    this.arrivedAt = Math.min(this.arrivedAt, head);
    if (!this.chat.reachable()) return true;
    let posted = await this.claim();
    if (!this.held || posted >= head) return posted < head;
    for (const event of await this.results(posted, head)) {
      if (this.inherited) {
        // The last holder may have a message on its way that it never got to report.
        await pause(RETRY_MS);
        this.inherited = false;
      }
      if (!this.chat.reachable()) return true;
      posted = await this.claim(event.seq - 1);
      if (!this.held || this.inherited) return true;
      if (posted < event.seq) await this.postOnce(event);
    }
    return (await this.claim(head)) < head;
  }

  private async postOnce(event: TableEvent): Promise<void> {
    for (let attempt = 1; !this.chat.has(event.id); attempt++) {
      try {
        return await this.chat.post(event, !this.news.has(event.id));
      } catch (error) {
        // One message that Foundry will not take must not hold up all the later ones.
        if (attempt === ATTEMPTS) return this.chat.failed(error);
        await pause(RETRY_MS);
      }
    }
  }

  /** Oldest first, and as a spectator sees them: this seat's own view may hold secrets. */
  private async results(posted: number, head: number): Promise<TableEvent[]> {
    const after = Math.max(posted, this.arrivedAt - BACKLOG.events, head - MAX_EVENTS_AT_ONCE);
    const results: TableEvent[] = [];
    let before: number | null = head + 1;
    while (before !== null && before > after + 1) {
      const limit = Math.min(before - after - 1, 500);
      const page = await publicHistory(this.table, before, limit);
      results.push(...page.events.filter(isResult));
      before = page.before;
    }
    const fresh = results.filter((event) => event.seq > this.arrivedAt).length;
    return results.slice(0, fresh + BACKLOG.results).reverse();
  }
}

function publicHistory(
  table: Table,
  before: number,
  limit: number,
): Promise<{ events: TableEvent[]; before: number | null }> {
  return table.ask({ type: "history", before, limit, public: true });
}
