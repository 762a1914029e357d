// Not crypto.subtle, which pages on plain http do not have.
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Die } from "../types.ts";

export const CHAIN_LENGTH = 1024;
const WORD_VALUES = 2 ** 32;

/** The links of one chain that are known to hash back to its anchor. */
export class Chain {
  /** The highest link that has been revealed, in any log that this client has followed. */
  spent = 0;
  /** The id of the event that each link served. */
  readonly served = new Map<number, string>();
  /** How many links had been revealed by the time this client was given the anchor. */
  readonly missed: number;
  #links: string[];

  constructor(anchor: string, missed = 0) {
    this.missed = missed;
    this.#links = [anchor];
  }

  /** Whether `link` is link number `n`. It hashes back only as far as the last one known. */
  has(n: number, link: string): boolean {
    if (!Number.isInteger(n) || n < 1 || n > CHAIN_LENGTH) return false;
    if (!/^[0-9a-f]{64}$/.test(link)) return false;
    const found: string[] = [];
    let hash = link;
    for (let at = n; at >= this.#links.length; at--) {
      found.push(hash);
      hash = bytesToHex(sha256(hexToBytes(hash)));
    }
    if (hash !== this.#links[n - found.length]) return false;
    this.#links.push(...found.reverse());
    return true;
  }
}

/** The one source for all the public dice of an event. It gives faces from 1 to `sides`. */
export function fairDraw(link: string, nonce: string): (sides: number) => number {
  const key = hexToBytes(link);
  const words: number[] = [];
  let block = 0;
  return (sides) => {
    if (!Number.isInteger(sides) || sides < 1 || sides > WORD_VALUES) return Number.NaN;
    // Words past the last whole multiple of `sides` would favour the low faces.
    const limit = WORD_VALUES - (WORD_VALUES % sides);
    for (;;) {
      const word = words.shift();
      if (word === undefined) {
        const digest = hmac(sha256, key, utf8ToBytes(`${nonce}:${block++}`));
        const view = new DataView(digest.buffer, digest.byteOffset);
        for (let at = 0; at < digest.length; at += 4) words.push(view.getUint32(at));
      } else if (word < limit) {
        return (word % sides) + 1;
      }
    }
  };
}

/** A Fate die shows -1, 0 or 1, and a coin 0 or 1. */
export const drawFace = (sides: Die["sides"], draw: (sides: number) => number) =>
  sides === "F" ? draw(3) - 2 : sides === "C" ? draw(2) - 1 : draw(sides);
