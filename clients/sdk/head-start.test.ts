import assert from "node:assert/strict";
import { test } from "node:test";
import type { HeadStart } from "./head-start.ts";
import { connectOver } from "./table.ts";

Object.assign(globalThis, { WebSocket: { OPEN: 1 } });

const campaign = { kind: "campaign", id: "only", name: "Evening", system: "coins", rules: {} };
const seat = { kind: "seat", id: "ann", name: "Ann", role: "player" };
const welcome = {
  type: "welcome",
  head: 1,
  cursor: "1",
  snapshot: true,
  seat,
  entities: [campaign],
};
const described = (title: string) => ({ type: "system_schema", schema: { title } });

/** The title of the schema that a page gets, if these came before its script did. */
async function schemaAfter(...messages: object[]) {
  const socket = {
    readyState: 1,
    close() {},
    onmessage(_: { data: string }) {},
    send(frame: string) {
      const reply = { type: "reply", command: JSON.parse(frame).id, result: described("Second") };
      queueMicrotask(() => socket.onmessage({ data: JSON.stringify(reply) }));
    },
  };
  const frames = messages.map((message) => JSON.stringify(message));
  const started = { socket, frames, schema: Promise.resolve(described("First")) };
  const credentials = { address: "http://localhost", token: "token" };
  const table = connectOver(credentials, started as unknown as HeadStart);
  await new Promise<void>((resolve) => table.on("snapshot", resolve));
  const { schema } = await table.ask({ type: "describe_system" });
  table.close();
  return schema.title;
}

test("a table carries on from what came during its head start", async () => {
  assert.equal(await schemaAfter(welcome), "First");
});

test("a game that was edited meanwhile is described again", async () => {
  const patches = [{ kind: "campaign", id: "only", after: { ...campaign, edition: 2 } }];
  const events = [{ type: "edit_game", seq: 2, id: "edit", patches }];
  assert.equal(await schemaAfter(welcome, { type: "events", cursor: "2", events }), "Second");
});
