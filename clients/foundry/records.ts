// Looks up the server's record of the cards in the chat log, a page at a time.
import type { HistoryPage, Table, TableEvent } from "../sdk/index.ts";

const PAGE = 100;
const MAX_KEPT = 2000;

export class Records {
  private readonly known = new Map<number, TableEvent>();
  private readonly wanted = new Set<number>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly table: Table,
    private readonly view: "public" | "own",
  ) {
    table.on("snapshot", () => this.known.clear());
  }

  /** Null if the table's log has no such event. */
  find(seq: number, id: string): Promise<TableEvent | null> {
    this.wanted.add(seq);
    const found = this.queue.then(async () => {
      if (!this.known.has(seq)) await this.fetchAround(seq);
      this.wanted.delete(seq);
      const event = this.known.get(seq);
      return event?.id === id ? event : null;
    });
    this.queue = found.catch(() => {});
    return found;
  }

  private async fetchAround(seq: number): Promise<void> {
    if (this.known.size > MAX_KEPT) this.known.clear();
    const near = [seq, ...this.wanted].filter((other) => Math.abs(other - seq) < PAGE);
    const first = Math.min(...near);
    let before: number | null = Math.max(...near) + 1;
    while (before !== null && before > seq) {
      const page: HistoryPage = await this.table.ask({
        type: "history",
        before,
        limit: before - first,
        public: this.view === "public",
      });
      for (const event of page.events) this.known.set(event.seq, event);
      before = page.before;
    }
  }
}
