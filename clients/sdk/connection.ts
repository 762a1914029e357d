import { baseOf, socketUrl, unreachableText } from "./address.ts";
import type { HeadStart } from "./head-start.ts";
import { Outbox } from "./outbox.ts";
import { RefusedError } from "./refusal.ts";
import type { Refused, Status } from "./types.ts";
import { backoff, type Message, read } from "./wire.ts";

const IDLE_MS = 15_000;
const UNANSWERED_MS = 3_000;
const TIMEOUT_MS = 12_000;
const SLOW_TIMEOUT_MS = 300_000;
/** A connection that lasts this long starts the backoff afresh. */
const STEADY_MS = 2_000;
/** Timers run slow in a hidden tab and stop in sleep, so these events check the socket too. */
const WAKE_EVENTS = ["online", "visibilitychange"];

export interface Owner {
  greeting(): object;
  /** Every message but replies and refusals. The owner calls `welcomed` when it is ready. */
  receive(message: Message): void;
  changed(): void;
}

/** A socket that reconnects, until the server or its owner closes it for good. */
export class Connection {
  address: string;
  status: Status = { state: "connecting" };
  readonly outbox: Outbox;
  #owner: Owner;
  #url = "";
  #socket: WebSocket | null = null;
  /** One timer serves in turn for the retry, the next ping and the wait for an answer. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  #expecting = false;
  #attempts = 0;
  #onlineAt = 0;
  /** The last message, if it was a refusal of the connection itself. It explains a close. */
  #closeReason: Refused | null = null;

  constructor(address: string, owner: Owner, started?: HeadStart) {
    this.address = address;
    this.#owner = owner;
    this.outbox = new Outbox(() => owner.changed());
    try {
      this.address = baseOf(address);
      this.#url = socketUrl(this.address);
    } catch (error) {
      const { code, message } = error as RefusedError;
      this.status = { state: "closed", code, message };
      this.outbox.close(error as RefusedError);
      // Later, so that a listener added straight after connecting hears of it.
      queueMicrotask(() => owner.changed());
      return;
    }
    for (const name of WAKE_EVENTS) globalThis.addEventListener?.(name, this.#wake);
    queueMicrotask(() => this.#open(started));
  }

  welcomed(): void {
    if (this.status.state === "online") {
      // A snapshot may have taken the place of a command's event.
      if (this.outbox.ordered.length > 0) this.outbox.ping();
      return;
    }
    this.status = { state: "online" };
    this.#onlineAt = Date.now();
    this.#resetTimer();
    this.outbox.open((frame) => {
      this.#socket?.send(frame);
      if (!this.#expecting) this.#after(UNANSWERED_MS, () => this.#probe());
      this.#expecting = true;
    });
  }

  /** Give up on this socket, and try another soon. */
  drop(closeCode?: number): void {
    const steady = this.status.state === "online" && Date.now() - this.#onlineAt > STEADY_MS;
    if (steady) this.#attempts = 0;
    const { code, message } = this.#closeReason ?? {
      code: "unreachable",
      message: closeCode ? undefined : `${unreachableText(this.address)} Trying again.`,
    };
    this.#closeSocket(closeCode);
    this.status = { state: "offline", code, message };
    this.outbox.dropped();
    this.#after(backoff(this.#attempts++), () => this.#open());
    this.#owner.changed();
  }

  close(code = "closed", message = "The connection was closed."): void {
    if (this.status.state === "closed") return;
    this.#closeSocket();
    for (const name of WAKE_EVENTS) globalThis.removeEventListener?.(name, this.#wake);
    this.status = { state: "closed", code, message };
    this.outbox.close(new RefusedError(code, message));
    this.#owner.changed();
  }

  #open(started?: HeadStart): void {
    if (this.status.state === "closed") started?.socket.close();
    if (this.status.state === "closed" || this.#socket) return;
    const greeted = started && started.socket.readyState <= WebSocket.OPEN ? started : undefined;
    let socket: WebSocket;
    try {
      socket = this.#socket = greeted?.socket ?? new WebSocket(this.#url);
    } catch (error) {
      this.close("blocked", `The browser would not connect: ${(error as Error).message}`);
      return;
    }
    this.#awaitAnswer();
    socket.onopen ??= () => socket.send(JSON.stringify(this.#owner.greeting()));
    socket.onmessage = ({ data }) => this.#receive(read(data));
    socket.onclose = ({ code, reason }) => {
      if (code < 4000 || code > 4099) return this.drop();
      const said = this.#closeReason;
      this.close(said?.code ?? (reason || "closed"), said?.message ?? "The server said goodbye.");
    };
    for (const frame of greeted?.frames.splice(0) ?? []) {
      if (this.#socket === socket) this.#receive(read(frame));
    }
  }

  #receive(message: Message | null): void {
    this.#resetTimer();
    this.#closeReason = message?.type === "refused" && !message.command ? message : null;
    if (message?.type === "reply") this.outbox.resolve(message.command, message.result);
    else if (message?.type === "refused") this.outbox.refuse(message);
    else if (message) this.#owner.receive(message);
  }

  #resetTimer(): void {
    this.#expecting = false;
    if (this.status.state === "online") this.#after(IDLE_MS, () => this.#probe());
    else this.#awaitAnswer();
  }

  #probe(): void {
    this.outbox.ping();
    this.#awaitAnswer();
  }

  #awaitAnswer(): void {
    this.#expecting = true;
    this.#after(this.outbox.slow ? SLOW_TIMEOUT_MS : TIMEOUT_MS, () => this.drop());
  }

  #wake = (): void => {
    if (!this.#socket) this.#open();
    else if (!this.#expecting) this.#probe();
  };

  #after(milliseconds: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }

  #closeSocket(closeCode?: number): void {
    clearTimeout(this.#timer);
    if (this.#socket) {
      // A dead socket may take minutes to report its close, so stop listening now.
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close(closeCode);
    }
    this.#socket = this.#closeReason = null;
  }
}
