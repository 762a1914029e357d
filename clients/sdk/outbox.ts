import { utf8ToBytes } from "@noble/hashes/utils.js";
import { errorOf, RefusedError } from "./refusal.ts";
import type { Command, Refused, Unanswered } from "./types.ts";
import { backoff, FRAME_BYTES, newId } from "./wire.ts";

export interface Handling {
  /** The id that it had before. Otherwise it gets a new one. */
  id?: string;
  /** Wait for earlier ordered requests, since one that is told to retry must not be overtaken. */
  ordered?: boolean;
  /** The server may be silent for long while it works on this. */
  slow?: boolean;
  /** The server would do it twice, so fail rather than resend. */
  once?: boolean;
  /** It changes nothing, so it does not matter whether it was done. */
  harmless?: boolean;
  label?: string;
  signal?: AbortSignal;
  /** `signal` has aborted while it was on its way. */
  onCancel?: () => void;
  /** Called each time, just before it goes out. */
  onSend?: (body: Command) => void;
  /** The server has answered a later ping but not this. It is resent unless this settles it. */
  onPassed?: (body: Command) => void;
}

interface Request extends Handling {
  body: Command;
  frame: string;
  /** Its place among the frames of this socket, or 0 while it is not in flight. */
  sent: number;
  /** It has gone out at some time, so it may have been done. */
  tried?: boolean;
  refusals: number;
  /** `signal` is this one's, which the sender's signal aborts too. */
  controller: AbortController;
  answer: Promise<unknown>;
  pause?: ReturnType<typeof setTimeout>;
  resolve: (answer: unknown) => void;
  reject: (error: RefusedError) => void;
}

const interrupted = () =>
  new RefusedError("interrupted", "The answer was lost. Check whether it worked, then try again.");

function cancelled({ tried, harmless, signal }: Partial<Request>): RefusedError {
  if (signal?.reason instanceof RefusedError) return signal.reason;
  return tried && !harmless
    ? new RefusedError("interrupted", "That was cancelled on its way. Check whether it was done.")
    : new RefusedError("cancelled", "That was cancelled, and nothing was done.");
}

/** Requests that have no answer yet, oldest first. They outlive any one socket. */
export class Outbox {
  /** The ordered requests. The array is replaced when they change. */
  ordered: readonly Command[] = [];
  #requests = new Map<string, Request>();
  #pings = new Map<string, number>();
  #frames = 0;
  #transmit: ((frame: string) => void) | null = null;
  #closed: RefusedError | null = null;
  #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get slow(): boolean {
    return this.#inFlight().some((request) => request.slow);
  }

  get unanswered(): Unanswered[] {
    return this.ordered.flatMap(({ id }) => {
      const request = this.#requests.get(id);
      if (!request) return [];
      const { body: command, label, tried = false, answer, controller } = request;
      const cancel = (reason?: Error) => controller.abort(reason);
      return { command, label, tried, answer, signal: controller.signal, cancel };
    });
  }

  request<Answer>(fields: { type: string }, handling: Handling = {}): Promise<Answer> {
    if (this.#closed) return Promise.reject(this.#closed);
    if (handling.signal?.aborted) return Promise.reject(cancelled({}));
    const frame = JSON.stringify({ ...fields, id: handling.id ?? newId() });
    // The server would close the socket, and every reconnection would send it again.
    if (utf8ToBytes(frame).length > FRAME_BYTES) {
      return Promise.reject(new RefusedError("limit", "The limit is 256 kB for one request."));
    }
    const body: Command = JSON.parse(frame);
    const controller = new AbortController();
    const { signal } = controller;
    const request = {
      ...handling,
      body,
      frame,
      sent: 0,
      refusals: 0,
      controller,
      signal,
    } as Request;
    request.answer = new Promise((resolve, reject) => Object.assign(request, { resolve, reject }));
    this.#requests.set(body.id, request);
    signal.addEventListener("abort", () => this.#cancel(request));
    handling.signal?.addEventListener("abort", () => controller.abort());
    if (handling.ordered) this.ordered = [...this.ordered, body];
    this.#flush();
    if (handling.ordered) this.#onChange();
    return request.answer as Promise<Answer>;
  }

  open(transmit: (frame: string) => void): void {
    this.#transmit = transmit;
    this.#flush();
  }

  dropped(): void {
    this.#transmit = null;
    this.#pings.clear();
    for (const request of this.#inFlight()) this.#retry(request);
  }

  close(error: RefusedError): void {
    this.#transmit = null;
    this.#closed = error;
    for (const id of [...this.#requests.keys()]) this.#take(id)?.reject(error);
  }

  /** The server answers in order, so a ping's answer shows which requests got none. */
  ping(): void {
    if (!this.#transmit) return;
    const id = newId();
    this.#pings.set(id, ++this.#frames);
    this.#transmit(JSON.stringify({ type: "ping", id }));
  }

  resolve(id: string, answer: unknown): void {
    if (!this.#ponged(id)) this.#take(id)?.resolve(answer);
  }

  refuse(refusal: Refused): void {
    // With no id, the server could not read the frame, which must be the oldest unanswered one.
    const id = refusal.command ?? this.#inFlight()[0]?.body.id ?? "";
    const request = this.#requests.get(id);
    if (this.#ponged(id) || !request) return;
    if (!refusal.retryable || request.once || request.signal?.aborted) {
      this.#take(id)?.reject(errorOf(refusal));
      return;
    }
    request.sent = 0;
    request.pause = setTimeout(
      () => {
        request.pause = undefined;
        this.#flush();
      },
      backoff(request.refusals++, 100),
    );
  }

  #inFlight(): Request[] {
    return [...this.#requests.values()].filter(({ sent }) => sent).sort((a, b) => a.sent - b.sent);
  }

  #ponged(id: string): boolean {
    const place = this.#pings.get(id);
    if (place === undefined) return false;
    this.#pings.delete(id);
    for (const request of this.#inFlight().filter(({ sent }) => sent < place)) {
      request.onPassed?.(request.body);
      this.#retry(request);
    }
    this.#flush();
    return true;
  }

  #retry(request: Request): void {
    request.sent = 0;
    if (request.signal?.aborted) this.#cancel(request);
    else if (request.once) this.#take(request.body.id)?.reject(interrupted());
  }

  /** One that is on its way still gets its answer, but no longer counts as one to keep. */
  #cancel(request: Request): void {
    if (!request.sent) {
      this.#take(request.body.id)?.reject(cancelled(request));
    } else if (this.#requests.has(request.body.id)) {
      request.onCancel?.();
      this.#leaveOrder(request);
    }
  }

  #take(id: string): Request | undefined {
    const request = this.#requests.get(id);
    if (!request) return undefined;
    clearTimeout(request.pause);
    this.#requests.delete(id);
    this.#leaveOrder(request);
    return request;
  }

  #leaveOrder(request: Request): void {
    if (!request.ordered) return;
    this.ordered = this.ordered.filter((body) => body !== request.body);
    this.#flush();
    this.#onChange();
  }

  #flush(): void {
    if (!this.#transmit) return;
    for (const request of this.#requests.values()) {
      if (request.sent || request.pause) continue;
      if (request.ordered && request.body !== this.ordered[0]) continue;
      request.sent = ++this.#frames;
      request.tried = true;
      request.onSend?.(request.body);
      this.#transmit(request.frame);
    }
  }
}
