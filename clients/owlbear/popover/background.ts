// Finds this tab's background page, and gives its bridge to the popover.
import OBR from "@owlbear-rodeo/sdk";
import { RefusedError } from "../../sdk/refusal.ts";
import { newId } from "../../sdk/wire.ts";
import type { Bridge, Step, View } from "../bridge.ts";
import {
  type Call,
  type Failure,
  onDestroyed,
  popoverChannel,
  roomChannel,
  type ToBackground,
  type ToPopover,
} from "../messages.ts";
import { copyOfTable } from "./table-copy.ts";

const RETRY_MS = 1000;

const errorOf = ({ message = "", code, waivable, quote, suggestions }: Failure) =>
  typeof code === "string"
    ? new RefusedError(code, message, waivable, quote, suggestions)
    : new Error(message);

const INTERRUPTED: Failure = {
  code: "interrupted",
  message: "Owlbear restarted the extension. Check whether that worked, then try again.",
};

/** One background page, from its welcome until it has gone. */
function connect(post: (message: ToBackground) => void, forms: Map<string, string>) {
  const calls = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  const watchers = new Set<(view: View) => void>();
  let lastId = 0;
  let view: View | undefined;
  let copy: ReturnType<typeof copyOfTable> | undefined;
  let ended = false;

  const call = (to: Call["to"], method: string, given: unknown[] = []) =>
    new Promise<unknown>((resolve, reject) => {
      if (ended) throw errorOf(INTERRUPTED);
      const id = ++lastId;
      const { signal, ...options }: { signal?: AbortSignal } =
        "signal" in Object(given.at(-1)) ? Object(given.at(-1)) : {};
      const args = signal ? [...given.slice(0, -1), options] : given;
      post({ type: "call", id, to, method, args, aborted: signal?.aborted });
      calls.set(id, { resolve, reject });
      signal?.addEventListener("abort", () => calls.has(id) && post({ type: "abort", id }));
    });
  const ask = async (method: keyof Bridge, ...args: unknown[]) => {
    await call("bridge", method, args);
  };
  const tell = (method: keyof Bridge, ...args: unknown[]) =>
    void ask(method, ...args).catch(() => {});

  const formState = new Map(forms);
  formState.set = (key, text) => {
    post({ type: "form", key, text });
    return Map.prototype.set.call(formState, key, text);
  };
  const bridge: Bridge = {
    formState,
    watch(listener) {
      watchers.add(listener);
      if (view) listener(view);
      return () => watchers.delete(listener);
    },
    enter: (typed) => ask("enter", typed),
    askToJoin: () => tell("askToJoin"),
    stay: () => tell("stay"),
    leave: () => tell("leave"),
    claimRoom: () => ask("claimRoom"),
    admit: (player, seat) => ask("admit", player, seat),
    turnAway: (player) => tell("turnAway", player),
    mute: (muted) => tell("mute", muted),
  };

  function hear(message: ToPopover) {
    if (message.type === "view" && message.update) {
      copy = copyOfTable({
        call: (method, args) => call("table", method, args),
        cancel: (command) => post({ type: "cancel", command }),
      });
    }
    if (message.update) copy?.apply(message.update);
    if (message.type === "view") {
      const latest = { ...message.view, step: { ...message.step, table: copy?.table } as Step };
      view = latest;
      for (const watcher of watchers) watcher(latest);
    } else if (message.type === "emit") {
      copy?.emit(message.name, ...message.args);
    } else if (message.type === "answer") {
      const { id, value, failure } = message;
      if (failure) calls.get(id)?.reject(errorOf(failure));
      else calls.get(id)?.resolve(value);
      calls.delete(id);
    }
  }

  function end() {
    ended = true;
    for (const { reject } of calls.values()) reject(errorOf(INTERRUPTED));
    calls.clear();
  }

  return { bridge, hear, end };
}

/** Either page may load first, and Owlbear may load the background page again. */
export function followBackground(onChange: (bridge: Bridge | undefined) => void): void {
  OBR.onReady(() => {
    const popover = newId();
    let background: ReturnType<typeof connect> | undefined;
    const channel = popoverChannel<ToBackground, ToPopover>(popover, (message) => {
      if (message.type !== "welcome" && message.type !== "gone") return background?.hear(message);
      background?.end();
      background =
        message.type === "welcome" ? connect(channel.post, message.formState) : undefined;
      onChange(background?.bridge);
    });
    const room = roomChannel(({ type }) => type === "background_started" && greet());
    function greet() {
      OBR.player.getConnectionId().then(
        (connection) => room.post({ type: "popover_opened", connection, popover }),
        () => {},
      );
    }
    greet();
    setInterval(() => background || greet(), RETRY_MS);
    onDestroyed(() => channel.post({ type: "gone" }));
  });
}
