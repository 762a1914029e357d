import type { Table } from "./types.ts";

/** As many as a table can have. */
const MAX_KEPT = 200;

/** Pictures by id. An id never names another picture, so each is fetched once. */
export class Portraits {
  #table: Pick<Table, "ask">;
  #urls = new Map<string, Promise<string | null>>();

  constructor(table: Pick<Table, "ask">) {
    this.#table = table;
  }

  url(portrait: string): Promise<string | null> {
    const url = this.#urls.get(portrait) ?? this.#fetch(portrait);
    this.#urls.delete(portrait);
    this.#urls.set(portrait, url);
    const [oldest = ""] = this.#urls.keys();
    if (this.#urls.size > MAX_KEPT) this.#urls.delete(oldest);
    return url;
  }

  async #fetch(portrait: string): Promise<string | null> {
    try {
      const { data } = await this.#table.ask({ type: "get_portrait", portrait });
      return `data:image/webp;base64,${data}`;
    } catch {
      // The character may be shown again, or the change undone.
      this.#urls.delete(portrait);
      return null;
    }
  }
}
