import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "./outbox.ts";

function sentAndCancelled() {
  const [outbox, controller, frames] = [
    new Outbox(() => {}),
    new AbortController(),
    [] as string[],
  ];
  const connect = () => outbox.open((frame) => frames.push(frame));
  connect();
  const answer = outbox.request({ type: "revoke" }, { ordered: true, signal: controller.signal });
  controller.abort();
  return { outbox, frames, connect, answer, id: JSON.parse(frames[0] ?? "").id };
}

test("a request that is cancelled on its way still gets its answer", async () => {
  const { outbox, answer, id } = sentAndCancelled();
  assert.deepEqual(outbox.ordered, []);
  outbox.resolve(id, "done");
  assert.equal(await answer, "done");
});

test("it is not sent again on a new socket", async () => {
  const { outbox, frames, connect, answer } = sentAndCancelled();
  outbox.dropped();
  connect();
  await assert.rejects(answer, { code: "interrupted" });
  assert.equal(frames.length, 1);
});

test("nor when the server asks for it to be tried again", async () => {
  const { outbox, answer, id } = sentAndCancelled();
  outbox.refuse({
    type: "refused",
    command: id,
    code: "unavailable",
    message: "",
    retryable: true,
  });
  await assert.rejects(answer, { code: "unavailable" });
});
