import { baseOf, socketUrl, unreachableText } from "./address.ts";
import { errorOf, RefusedError } from "./refusal.ts";
import type { JoinOptions, PairOptions, Waiting } from "./types.ts";
import { PROTOCOL, read } from "./wire.ts";

const TIMEOUT_MS = 15_000;

interface LinkOptions extends PairOptions {
  name: string;
  /** From an earlier `onWaiting`, to take up that request again. */
  ticket?: string;
  onWaiting(waiting: Waiting): void;
}

/** One socket and no retry, since a code or a request is good only once. */
function obtainToken(
  opener: object,
  { address, signal, ...told }: Pick<JoinOptions, "address"> & Partial<JoinOptions & LinkOptions>,
): Promise<string> {
  let finish = () => {};
  return new Promise<string>((resolve, reject) => {
    signal?.throwIfAborted();
    const base = baseOf(address);
    const socket = new WebSocket(socketUrl(base));
    const unreachable = () => reject(new RefusedError("unreachable", unreachableText(base)));
    const abort = () => reject(signal?.reason);
    let timer = setTimeout(unreachable, TIMEOUT_MS);
    signal?.addEventListener("abort", abort);
    finish = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      socket.close();
    };
    socket.onopen = () => socket.send(JSON.stringify({ ...opener, protocol: PROTOCOL }));
    socket.onclose = unreachable;
    socket.onmessage = ({ data }) => {
      const message = read(data);
      if (message?.type === "paired") resolve(message.token);
      else if (message?.type === "refused") reject(errorOf(message));
      else if (message?.type === "join_request" || message?.type === "waiting") {
        clearTimeout(timer);
        timer = setTimeout(unreachable, message.seconds * 1000 + TIMEOUT_MS);
        if (message.type === "waiting") told.onWaiting?.(message);
        else told.onRequest?.(message.request);
      }
    };
  }).finally(() => finish());
}

export const pair = (options: PairOptions) =>
  obtainToken({ type: "pair", code: options.code }, options);

export function joinByLink(options: LinkOptions) {
  const { code, name, ticket } = options;
  return obtainToken({ type: "join_by_link", code, name, ticket }, options);
}

export const askToJoin = (options: JoinOptions) =>
  obtainToken({ type: "ask_to_join", table: options.table, account: options.account }, options);
