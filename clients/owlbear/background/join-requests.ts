// The GM's side of joining: who is asking, according to Owlbear, and letting them in.
import type { Player } from "@owlbear-rodeo/sdk";
import { computed, effect, signal, untracked } from "@preact/signals";
import { RefusedError } from "../../sdk/index.ts";
import type { JoinRequest } from "../bridge.ts";
import { accountOf, broadcast, onBroadcast, type Room, warn } from "./room.ts";
import type { Seating } from "./seating.ts";

interface Requester {
  player: Player;
  request: string;
  /** The GM has admitted this Owlbear player before. */
  known: boolean;
}

const nameOf = (player: Player) => [...player.name.trim()].slice(0, 100).join("") || "Player";

export class JoinRequests {
  /** One request for each connection, so nobody can crowd the list. */
  private readonly requests = signal<ReadonlyMap<string, string>>(new Map());
  private readonly admitting = new Set<string>();
  private readonly requesters = computed((): Requester[] => {
    if (!this.seating.gmOf.value) return [];
    const seats = [...(this.seating.state.value?.seats.values() ?? [])];
    const accounts = seats.flatMap((seat) => (seat.role === "player" && seat.accounts) || []);
    // In order of arrival, so that a newcomer's buttons never slide under the GM's pointer.
    return [...this.requests.value].flatMap(([connection, request]) => {
      const player = this.room.party.value.find((each) => each.connectionId === connection);
      return player ? { player, request, known: accounts.includes(accountOf(player.id)) } : [];
    });
  });

  /** New players, once each however many tabs they have open. */
  readonly waiting = computed((): JoinRequest[] => {
    const newcomers = this.requesters.value.filter(({ known }) => !known);
    return [...new Map(newcomers.map(({ player }) => [player.id, player])).values()].map(
      (player) => ({
        player: player.id,
        name: nameOf(player),
        color: player.color,
        namesake: this.room.party.value.some(
          (other) =>
            other.id !== player.id && nameOf(other).toLowerCase() === nameOf(player).toLowerCase(),
        ),
      }),
    );
  });

  constructor(
    private readonly room: Room,
    private readonly seating: Seating,
  ) {
    onBroadcast(({ type, table, request }, connection) => {
      if (type === "withdrawn") this.setRequest(connection, null);
      if (type !== "knock" || table !== seating.gmOf.value) return;
      if (typeof request === "string" && request.length <= 300)
        this.setRequest(connection, request);
    });
    effect(() => {
      this.requests.value = new Map();
      if (seating.gmOf.value && seating.online.value) broadcast({ type: "listening" }).catch(warn);
    });
    // A refusal here means that another of the GM's tabs was quicker, or that the request was false.
    effect(() => {
      for (const requester of this.requesters.value) {
        if (requester.known) untracked(() => this.letIn(requester).catch(() => {}));
      }
    });
  }

  async admit(player: string, seat?: string) {
    const requester = this.requesters.value.find((each) => each.player.id === player);
    if (!requester) return;
    try {
      await this.letIn(requester, seat);
    } catch (error) {
      if (!(error instanceof RefusedError && error.code === "bad_join")) throw error;
      const reason = "That request has lapsed, or was made in another player's name.";
      throw new Error(`${nameOf(requester.player)} was not admitted. ${reason}`);
    }
  }

  turnAway(id: string) {
    for (const { player } of this.requesters.value) {
      if (player.id === id) this.setRequest(player.connectionId, null);
    }
    broadcast({ type: "turned_away", player: id }).catch(warn);
  }

  private setRequest(connection: string, request: string | null) {
    const requests = new Map(this.requests.value);
    if (request) requests.set(connection, request);
    else requests.delete(connection);
    this.requests.value = requests;
  }

  private async letIn({ player, request }: Requester, seat?: string) {
    const connection = player.connectionId;
    if (this.admitting.has(connection)) return;
    this.admitting.add(connection);
    try {
      const who = { account: accountOf(player.id), name: nameOf(player) };
      await this.seating.table.value?.send({ type: "admit", request, seat, ...who });
    } finally {
      this.admitting.delete(connection);
      // A newer request, made meanwhile, is stored again so that it is answered too.
      const latest = this.requests.value.get(connection) ?? request;
      this.setRequest(connection, latest === request ? null : latest);
    }
  }
}
