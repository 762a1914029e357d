// This browser's seat: how it gets one, and what runs while it has one.
import { baseOf } from "../sdk/address.ts";
import { followSchema } from "../sdk/follow-schema.ts";
import { askToJoin, connect, pair, RefusedError, type Table } from "../sdk/index.ts";
import { connectOwnSeat } from "../sdk/own-seat.ts";
import { broadcast, me, onBroadcast, onHook, report, t, type User, worldId } from "./foundry.ts";
import { saveSetting, setting } from "./settings.ts";

const ASK_AGAIN_MS = 10_000;
const NAME_LENGTH = 100;

export const accountOf = (user: User) => `foundry:${worldId()}:${user.id}`;
export const shortName = (name: string) => [...name.trim()].slice(0, NAME_LENGTH).join("");

const tableOf = (token: string) => token.split(".")[0] ?? "";

// Client settings are shared by every world and user of a browser. With the address in the key,
// a server that the world is later pointed at never receives another's token.
const tokenKey = (address: string, table: string) =>
  `${address.trim().replace(/\/+$/, "")} ${table} ${accountOf(me())}`;

/** Resolves once the server has accepted the token. */
function tryToken(address: string, token: string): Promise<string> {
  const trial = connect({ address, token });
  return new Promise<string>((resolve, reject) => {
    trial.on("change", () => {
      const { state, code = "", message = "" } = trial.status;
      if (trial.state) resolve(trial.state.seat.role);
      else if (state !== "connecting") reject(new RefusedError(code, message));
    });
  }).finally(() => trial.close());
}

export class Session {
  table: Table | null = null;
  /** Why this player's last request to join failed. */
  problem = "";
  private readonly listeners = new Set<() => void>();
  private seatedAs = "";
  private joining?: AbortController;
  private request = "";

  /** `onTable` is given each new table before anything has arrived on it. */
  constructor(private readonly onTable: (table: Table) => void) {
    onBroadcast((payload, sender) => this.receive(Object(payload), sender));
    onHook("userConnected", (user, connected) => connected && user.isGM && this.announce());
  }

  on(_name: "change", listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
  }

  /** The table, for a command. It throws the reason if there is none. */
  seated(): Table {
    if (!this.table) throw new RefusedError("no_seat", t("noSeat"));
    return this.table;
  }

  /** Brings the connection into line with the settings. */
  refresh(): void {
    const [address, table] = [setting("address"), setting("table")];
    const key = tokenKey(address, table);
    const token = setting("tokens")[key] ?? "";
    if (this.seatedAs !== `${key} ${token}`) {
      this.seatedAs = `${key} ${token}`;
      this.joining?.abort();
      this.table?.close();
      this.table = token ? this.sit(address, token) : null;
      this.problem = "";
      if (!token && table && !me().isGM) this.join(address, table);
    }
    this.announceAdmitting();
    this.changed();
  }

  private sit(address: string, token: string): Table {
    const table = connectOwnSeat({ address, token }, (next) => {
      // The table has the new token already, so saving it must not start another.
      this.seatedAs = `${tokenKey(address, tableOf(next))} ${next}`;
      this.keep(address, next).catch(report);
    });
    // The panel may first be opened during an outage.
    followSchema(table);
    let last = "";
    table.on("change", () => {
      if (table.status.state === last) return;
      last = table.status.state;
      this.announceAdmitting();
      this.changed();
    });
    this.onTable(table);
    return table;
  }

  private keep(address: string, token: string, table = tableOf(token)): Promise<void> {
    return saveSetting("tokens", { ...setting("tokens"), [tokenKey(address, table)]: token });
  }

  /** Forgets this browser's token. A player then asks to join again. */
  leave(): Promise<void> {
    return this.keep(setting("address"), "", setting("table"));
  }

  /** Takes a pairing code, or the token of a seat's link. */
  async enter(typedAddress: string, secret: { code: string } | { token: string }): Promise<void> {
    const address = me().isGM ? baseOf(typedAddress) : setting("address");
    const table = tableOf("code" in secret ? secret.code.trim().toLowerCase() : secret.token);
    const ours = table === setting("table");
    if (!ours && !me().isGM) throw new RefusedError("other_table", t("otherTable"));
    const token = "code" in secret ? await pair({ address, code: secret.code }) : secret.token;
    const role = await tryToken(address, token);
    if (!ours && role !== "gm") throw new RefusedError("not_gm", t("notGmSeat"));
    await this.keep(address, token);
    if (address !== setting("address")) await saveSetting("address", address);
    if (!ours) await saveSetting("table", table);
  }

  private async join(address: string, table: string): Promise<void> {
    this.joining = new AbortController();
    const { signal } = this.joining;
    const onRequest = (request: string) => {
      this.request = request;
      this.problem = "";
      this.announce();
      this.changed();
    };
    while (!signal.aborted) {
      try {
        const account = accountOf(me());
        const token = await askToJoin({ address, table, account, onRequest, signal });
        this.request = "";
        return await this.keep(address, token);
      } catch (error) {
        this.request = "";
        if (signal.aborted) return;
        // A request lapses after a few minutes, which only means that no GM has come yet.
        if (error instanceof RefusedError && error.code === "not_admitted") continue;
        this.problem = (error as Error).message;
        this.changed();
        await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
      }
    }
  }

  /** A request is no secret: only the socket that made it gets the token. */
  private announce(): void {
    if (this.request) broadcast({ type: "join", request: this.request });
  }

  private get admitting(): boolean {
    const online = this.table?.status.state === "online";
    return online && this.table?.state?.seat.role === "gm" && setting("admitPlayers");
  }

  private announceAdmitting(): void {
    if (this.admitting) broadcast({ type: "admitting" });
  }

  private receive({ type, request }: Record<string, unknown>, sender: User): void {
    if (type === "admitting") this.announce();
    if (type !== "join" || typeof request !== "string" || !this.admitting) return;
    const name = shortName(sender.name);
    this.table
      ?.send({ type: "admit", request, account: accountOf(sender), name })
      .catch((error) => {
        // Another GM's browser was quicker, or the request is not the sender's own.
        if (!["bad_join", "bad_request"].includes(error.code)) report(error);
      });
  }
}
