import { concatBytes } from "@noble/hashes/utils.js";
import { fromBase64, toBase64 } from "./base64.ts";
import type { Piece } from "./generated/host.server.ts";
import type { Outbox } from "./outbox.ts";
import { RefusedError } from "./refusal.ts";
import type { Progress } from "./types.ts";

const PIECE_BYTES = 150_000;
const ATTEMPTS = 5;

/** The server holds one file for each socket, so transfers take turns and restart after a drop. */
export class Files {
  #outbox: Outbox;
  #last: Promise<unknown> = Promise.resolve();

  constructor(outbox: Outbox) {
    this.#outbox = outbox;
  }

  /** `use` asks the server to do something with the file, before the next one can replace it. */
  upload<T>(
    bytes: Uint8Array,
    onProgress: Progress | undefined,
    use: () => Promise<T>,
    signal?: AbortSignal,
  ) {
    return this.#transfer(async () => {
      let offset = 0;
      do {
        const piece = bytes.subarray(offset, offset + PIECE_BYTES);
        await this.#ask({ type: "upload", offset, data: toBase64(piece) }, signal);
        offset += piece.length;
        onProgress?.(offset, bytes.length);
      } while (offset < bytes.length);
      return use();
    });
  }

  backUp(table: string, onProgress?: Progress): Promise<Uint8Array<ArrayBuffer>> {
    return this.#transfer(async () => {
      const pieces: Uint8Array[] = [];
      let offset = 0;
      let piece = await this.#ask<Piece>({ type: "back_up_table", table });
      for (;;) {
        const bytes = fromBase64(piece.data);
        pieces.push(bytes);
        offset += bytes.length;
        onProgress?.(offset, piece.size);
        if (offset >= piece.size) return concatBytes(...pieces) as Uint8Array<ArrayBuffer>;
        piece = await this.#ask<Piece>({ type: "download", offset });
      }
    });
  }

  #ask<Answer>(
    request: { type: string; [field: string]: unknown },
    signal?: AbortSignal,
  ): Promise<Answer> {
    return this.#outbox.request(request, { slow: true, harmless: true, signal });
  }

  #transfer<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#last.then(async () => {
      for (let attempt = 1; ; attempt++) {
        try {
          return await work();
        } catch (error) {
          const lost = error instanceof RefusedError && error.code === "no_file";
          if (!lost || attempt === ATTEMPTS) throw error;
        }
      }
    });
    this.#last = done.catch(() => {});
    return done;
  }
}
