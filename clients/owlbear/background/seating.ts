// How this browser gets a seat: a remembered token, a code or link, or asking the GM.
import OBR from "@owlbear-rodeo/sdk";
import { batch, computed, effect, signal } from "@preact/signals";
import { followSchema } from "../../sdk/follow-schema.ts";
import {
  askToJoin,
  pair,
  parseLink,
  RefusedError,
  type Table,
  type TableState,
} from "../../sdk/index.ts";
import { connectOwnSeat } from "../../sdk/own-seat.ts";
import { ADDRESS, type Step } from "../bridge.ts";
import { accountOf, broadcast, onBroadcast, pointRoomAt, type Room, warn } from "./room.ts";
import { storedText } from "./storage.ts";

/** Broadcasts are not stored, so one that was lost or refused is made again. */
const ANNOUNCE_MS = 10_000;
const ASK_AGAIN_MS = 5000;

export class Seating {
  readonly step = signal<Step>({ at: "outside" });
  readonly state = signal<TableState | null>(null);
  readonly online = signal(false);
  readonly table = computed(() => (this.step.value.at === "seated" ? this.step.value.table : null));
  readonly gmOf = computed(() =>
    this.state.value?.seat.role === "gm" ? this.state.value.table : null,
  );
  readonly tableMismatch = computed(() => {
    const [named, ours] = [this.room.table.value, this.asked.value ?? this.state.value?.table];
    if (named === null) return this.unclaimed.value && this.gmOf.value !== null;
    return ours !== undefined && named !== ours && named !== this.passedOver.value;
  });

  private readonly token = storedText("token", () => this.leave());
  private readonly asked = signal<string | null>(null);
  private readonly passedOver = signal<string | null>(null);
  private readonly unclaimed = signal(false);
  private current = new AbortController();
  private announce = () => {};
  private neverAsked = true;
  private justEntered = false;

  constructor(private readonly room: Room) {
    if (this.token.value) this.sit(this.token.value);
    // Ask by itself only for the first table that the room names: anyone could change that later.
    effect(() => {
      if (room.table.value && !room.isRoomGm.value && this.neverAsked) this.askToJoin();
    });
    // Replace another table's id only just after pairing, or two GMs would take turns forever.
    effect(() => {
      if (!this.gmOf.value || !room.isRoomGm.value) return;
      if (!room.table.value || this.justEntered) this.claimRoom().catch(warn);
      this.justEntered = false;
    });
    onBroadcast((message, connection) => {
      if (message.type === "listening") this.announce();
      if (message.type !== "turned_away" || message.player !== OBR.player.id || !this.asked.value)
        return;
      const sender = room.party.value.find((player) => player.connectionId === connection);
      if (sender?.role === "GM") this.begin({ at: "outside", why: "The GM did not let you in." });
    });
  }

  /** A link's own address is ignored: the GM's often says localhost while the room uses a tunnel. */
  async enter(typed: string) {
    const text = typed.trim();
    const isLink = /[/#]/.test(text);
    if (!text) throw new Error("Paste a pairing code or a link first.");
    const token = isLink ? parseLink(text).token : await pair({ address: ADDRESS, code: text });
    if (!token) throw new Error("That is not a seat's link, which has #token= in it.");
    const table = this.connect(token);
    // A bad link must not replace a good token. A code has been checked, and is spent.
    if (isLink) await welcomed(table);
    this.justEntered = true;
    this.sit(token, table);
  }

  askToJoin() {
    const table = this.room.table.peek();
    if (table) this.keepAsking(table, this.begin({ at: "asking" }, table));
  }

  stay() {
    this.passedOver.value = this.room.table.value;
  }

  leave() {
    this.token.value = "";
    this.begin({ at: "outside" });
  }

  async claimRoom() {
    const table = this.gmOf.peek();
    try {
      if (table) await pointRoomAt(table);
      this.unclaimed.value = false;
    } catch (error) {
      this.unclaimed.value = true;
      throw error;
    }
  }

  /** Ends the current step and starts this one. The signal aborts when this one ends. */
  private begin(step: Step, asked: string | null = null): AbortSignal {
    this.neverAsked = false;
    this.current.abort();
    this.current = new AbortController();
    batch(() => {
      this.step.value = step;
      this.asked.value = asked;
      this.state.value = null;
      this.online.value = false;
    });
    return this.current.signal;
  }

  private connect(token: string): Table {
    return connectOwnSeat({ address: ADDRESS, token }, (next) => {
      this.token.value = next;
    });
  }

  private sit(token: string, table = this.connect(token)) {
    this.token.value = token;
    const ended = this.begin({ at: "seated", table });
    const update = () =>
      batch(() => {
        this.state.value = table.state;
        this.online.value = table.status.state === "online";
        // The token stays stored: it is good again if the server merely opened the wrong data.
        if (table.status.state === "closed") {
          this.begin({ at: "outside", why: table.status.message });
        }
      });
    // The popover may first be opened during an outage.
    followSchema(table);
    const stop = table.on("change", update);
    ended.addEventListener("abort", () => {
      stop();
      table.close();
    });
    update();
  }

  private async keepAsking(table: string, ended: AbortSignal) {
    const report = (why?: string) => {
      if (!ended.aborted) this.step.value = { at: "asking", why };
    };
    const onRequest = (request: string) => {
      this.announce = () =>
        broadcast({ type: "knock", table, request }).then(
          () => report(),
          () => report("Owlbear did not pass the request on. Trying again."),
        );
      this.announce();
    };
    const timer = setInterval(() => this.announce(), ANNOUNCE_MS);
    ended.addEventListener("abort", () => {
      clearInterval(timer);
      this.announce = () => {};
      broadcast({ type: "withdrawn" }).catch(warn);
    });
    const account = accountOf(OBR.player.id);
    while (!ended.aborted) {
      try {
        this.sit(await askToJoin({ address: ADDRESS, table, account, onRequest, signal: ended }));
      } catch (error) {
        if (ended.aborted) return;
        this.announce = () => {};
        const code = error instanceof RefusedError ? error.code : "";
        if (code === "bad_token") {
          this.begin({ at: "outside", why: "This room's table is not on this server." });
        } else if (code !== "not_admitted") {
          report((error as Error).message);
          await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
        }
      }
    }
  }
}

function welcomed(table: Table) {
  return new Promise<void>((resolve, reject) => {
    const stop = table.on("change", () => {
      const { state, code, message } = table.status;
      if (state === "connecting" || (state === "online" && !table.state)) return;
      stop();
      if (state === "online") return resolve();
      table.close();
      reject(new Error(code === "unreachable" ? `Cannot reach ${ADDRESS}.` : message));
    });
  });
}
