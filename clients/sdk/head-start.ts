// A seat's first requests, for a page to make before the rest of its script has arrived.
import type { SystemSchema } from "./generated/common.server.ts";
import { SCHEMA_QUERY, unzipped } from "./system-schema.ts";
import { PROTOCOL, read } from "./wire.ts";

const QUERY_ID = "the-first-schema";

export interface HeadStart {
  token: string;
  /** It says hello by itself. */
  socket: WebSocket;
  /** What it has received, until `onmessage` is replaced. */
  frames: string[];
  /** Null if it was refused, or the socket closed first. */
  schema: Promise<SystemSchema | null>;
}

export function headStart(url: string, token: string): HeadStart {
  const socket = new WebSocket(url);
  const frames: string[] = [];
  socket.onopen = () => {
    socket.send(JSON.stringify({ type: "hello", protocol: PROTOCOL, token }));
    socket.send(JSON.stringify({ ...SCHEMA_QUERY, id: QUERY_ID }));
  };
  socket.onmessage = ({ data }) => frames.push(data);
  const schema = new Promise<SystemSchema | null>((resolve) => {
    socket.addEventListener("close", () => resolve(null));
    socket.addEventListener("message", function listen({ data }) {
      const message = read(data);
      if (!message || !("command" in message) || message.command !== QUERY_ID) return;
      socket.removeEventListener("message", listen);
      resolve(message.type === "reply" ? unzipped(message.result as SystemSchema) : null);
    });
  });
  return { token, socket, frames, schema };
}
