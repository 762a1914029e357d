import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import type { Root as TableMessage } from "./generated/common.server.ts";
import type { Root as HostMessage } from "./generated/host.server.ts";

export const PROTOCOL = 1;
export const FRAME_BYTES = 256 * 1024;

export type Message = TableMessage | HostMessage;

export const newId = () => bytesToHex(randomBytes(16));

/** Null for a frame that is no message at all, which a client ignores like an unknown one. */
export function read(frame: unknown): Message | null {
  try {
    const message = JSON.parse(frame as string);
    return typeof message?.type === "string" ? message : null;
  } catch {
    return null;
  }
}

/** From `first` milliseconds, doubling up to ten seconds. Jitter spreads out clients' retries. */
export function backoff(attempt: number, first = 250): number {
  return Math.min(first * 2 ** attempt, 10_000) * (0.5 + Math.random() / 2);
}
