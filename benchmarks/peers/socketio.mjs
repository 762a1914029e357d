// Socket.IO with a room for each table. Arguments: a port, a Redis URL and perhaps "alone".
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createAdapter } from "@socket.io/redis-adapter";
import { Redis } from "ioredis";
import { Server } from "socket.io";
import { eventsMessage, rollEvent } from "./roll.mjs";

const [port, redisUrl, alone] = process.argv.slice(2);
const redis = new Redis(redisUrl, { enableAutoPipelining: true });
redis.defineCommand("commit", {
  numberOfKeys: 2,
  lua: readFileSync(new URL("commit.lua", import.meta.url), "utf8"),
});

const http = createServer();
const io = new Server(http, {
  transports: ["websocket"],
  // The sharded adapter waits for Redis before it tells its own sockets, which is slower here.
  ...(alone ? {} : { adapter: createAdapter(redis, redis.duplicate()) }),
});
// Socket.IO's advice for saving memory.
io.engine.on("connection", (raw) => {
  raw.request = null;
});

const tables = new Map();

async function roll(table, command) {
  const { name, seq, id } = table;
  const event = rollEvent(seq + 1, command);
  const keys = [`{table:${name}}:log`, `{table:${name}}:meta`];
  const entry = [event.seq, event.id, `${event.seat}:${command.id}`, JSON.stringify(event)];
  if (!(await redis.commit(...keys, seq, id, ...entry))) throw new Error("A commit was refused.");
  table.seq = event.seq;
  table.id = event.id;
  io.to(name).emit("events", eventsMessage(event));
}

io.on("connection", (socket) => {
  const name = socket.handshake.auth.token;
  if (!tables.has(name)) tables.set(name, { name, seq: 0, id: "", turn: Promise.resolve() });
  const table = tables.get(name);
  socket.join(name);
  socket.on("roll", (command) => {
    table.turn = table.turn.then(() => roll(table, command));
  });
  socket.emit("welcome", { head: table.seq });
});

http.listen(Number(port), "127.0.0.1");
