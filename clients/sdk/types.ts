// Types only: the build serves this file as a declaration, so it must hold no code.
import type * as client from "./generated/common.client.js";
import type * as server from "./generated/common.server.js";
import type * as hostClient from "./generated/host.client.js";
import type * as hostServer from "./generated/host.server.js";

export type * from "./generated/common.client.js";
export type * from "./generated/common.server.js";
export type {
  CartWare,
  Event as TableEvent,
  Fact,
  Loot,
  Weight,
} from "./generated/common.server.js";
export type { CreateTable } from "./generated/host.client.js";
export type {
  Addresses,
  BackupInfo,
  HostWelcome,
  ListedTable,
  Losses,
  NewTable,
  Restored,
  SeatLink,
  SystemInfo,
  Tables,
} from "./generated/host.server.js";

export type TableInfo = Pick<
  hostServer.ListedTable,
  "type" | "table" | "name" | "system" | "events"
>;

/** Any message of a seat's socket, in either direction. */
export type Root = client.Root | server.Root;

export type WithoutId<T> = T extends unknown ? Omit<T, "id"> : never;
export type CueAction = server.Cue["action"];
export type DiceStyle = NonNullable<server.Look["dice"]>;
export type Entity = NonNullable<server.Patch["after"]>;

/** The result of each query, by the query's type. */
export interface QueryResults {
  ping: server.Done;
  describe_system: server.SystemSchema;
  check_game: server.GameCheck;
  quote: server.Quoted;
  roll_odds: server.Odds;
  public_odds: server.PublicOdds;
  history: server.HistoryPage;
  browse_shop: server.ShopPage;
  check_cart: server.CheckedCart;
  recap_night: server.NightRecap;
  last_seen: server.Seen;
  get_portrait: server.Picture;
  cue_overlay: server.Done;
  report_overlay: server.Done;
  join_link: server.JoinLink;
  turn_away: server.Done;
  upload: server.Done;
  preview_import: server.ImportPreview;
  preview_loot: server.LootPreview;
  claim_poster: server.Lease;
  get_discord: server.DiscordStatus;
  set_discord: server.DiscordStatus;
  disconnect_discord: server.DiscordStatus;
}
export type Query = WithoutId<Extract<client.Root, { type: keyof QueryResults }>>;

/** A command that every system has. */
export type CommonCommand = WithoutId<
  Exclude<Extract<client.Root, { id: string }>, { type: keyof QueryResults }>
>;
/** A common command, or one of a system's own, less its id. */
export type NewCommand = CommonCommand | { type: string; [field: string]: unknown };
export type Command = { type: string; id: string; [field: string]: unknown };
export type LinkCommand = Extract<CommonCommand, { type: "invite" | "reissue" | "pair_code" }>;

/** `closed` is final. `message` says why the connection is down, in words fit to show. */
export interface Status {
  state: "connecting" | "online" | "offline" | "closed";
  code?: string;
  message?: string;
}

/** What this client makes of an event's dice. `failed` deserves a loud warning. */
export interface Verdict {
  state: "verified" | "unverified" | "failed";
  reason: string;
}

/** All that a seat can see. Each change makes a new one, which shares the untouched maps. */
export interface TableState {
  readonly seq: number;
  readonly table: string;
  readonly system: string;
  /** The address that the server puts in links. */
  readonly address: string;
  readonly seat: server.Seat;
  readonly campaign: server.Campaign;
  readonly clock: server.Clock;
  /** The scores that everyone shares, in a game that has any. */
  readonly party: server.Party | null;
  readonly seats: ReadonlyMap<string, server.Seat>;
  readonly characters: ReadonlyMap<string, server.Character>;
  readonly dossiers: ReadonlyMap<string, server.Dossier>;
  readonly items: ReadonlyMap<string, server.Item>;
  readonly shops: ReadonlyMap<string, server.Shop>;
  readonly pending: ReadonlyMap<string, server.Pending>;
  readonly savedRolls: ReadonlyMap<string, server.SavedRoll>;
  /** Oldest first. One with no `last` is under way. */
  readonly nights: ReadonlyMap<string, server.Night>;
  /** For a GM, the dice that were drawn for a tabletop and that no roll has used. */
  readonly draws: ReadonlyMap<string, server.Draw>;
  /** The `seq` of each event that was undone, revealed, or taken off the stream. */
  readonly undone: ReadonlySet<number>;
  readonly revealed: ReadonlySet<number>;
  readonly offStream: ReadonlySet<number>;
  /** The seats that are connected. */
  readonly present: ReadonlySet<string>;
  /** By seat: the overlays that are open and, for a GM, each one's stored settings. */
  readonly openOverlays: Readonly<Record<string, server.OpenOverlay>>;
  readonly overlays: ReadonlyMap<string, server.Overlay>;
  /** For an overlay seat, its own stored settings. */
  readonly overlay: server.Overlay["options"];
  /** The GM has paused the stream, so spectators get nothing new until it is resumed. */
  readonly paused: boolean;
  /** For a GM, the join link and who is asking through it, once the table has one. */
  readonly joining?: server.Joining;
  /** The last time that the host restored the table from a backup. */
  readonly restore?: server.Restore | null;
}

export interface TableListeners {
  /** `status`, `state` or `unconfirmed` has changed. */
  change: () => void;
  /** Each event once, in order, after the state has it. One caught up on later is not `live`. */
  event: (event: server.Event, info: { live: boolean }) => void;
  /** The state was replaced, so earlier events may have a gap after them or be another log's. */
  snapshot: () => void;
  cue: (action: CueAction) => void;
}

export type Progress = (done: number, total: number) => void;

export interface Cancellable {
  /** Once it aborts, the request is never sent, nor sent again. One on its way may still be done. */
  signal?: AbortSignal;
}

export interface SendOptions extends Cancellable {
  /** What to call it in a list of `unanswered` commands. It is not sent. */
  label?: string;
}

export interface NewLook {
  colour?: string | null;
  dice?: DiceStyle | null;
  portrait?: Uint8Array | null;
}

export interface Unanswered {
  readonly command: Command;
  readonly label?: string;
  /** It has gone out at some time, so it may have been done. */
  readonly tried: boolean;
  readonly answer: Promise<unknown>;
  /** Aborts when it is cancelled, by `cancel` or by its sender's own signal. */
  readonly signal: AbortSignal;
  /** Its sender's promise rejects with `reason`, if there is one. */
  cancel(reason?: Error): void;
}

/** A seat at a table. It reconnects by itself, and its promises reject with `RefusedError`. */
export interface Table {
  /** The http(s) base that it connects through, with no trailing slash. */
  readonly address: string;
  readonly status: Status;
  /** Null until the first whole snapshot. */
  readonly state: TableState | null;
  /** Commands that are sent or queued, and not answered yet. */
  readonly unconfirmed: readonly Command[];
  /** The same commands, each with its progress and a way to cancel it. */
  readonly unanswered: readonly Unanswered[];
  /** Returns a function that removes the listener. */
  on<K extends keyof TableListeners>(name: K, listener: TableListeners[K]): () => void;
  /** Commands take effect once each, in the order of the calls. */
  send(command: NewCommand, options?: SendOptions): Promise<server.Event>;
  /** Send one of an earlier page's `unconfirmed` commands. If it was done, nothing happens twice. */
  resend(command: Command): Promise<server.Event>;
  issue(command: LinkCommand, options?: Cancellable): Promise<server.Link>;
  /** Draw dice in secret, for `use_draws`. */
  draw(count: number, sides: server.Die["sides"], options?: Cancellable): Promise<server.Drawn>;
  ask<Q extends Query>(query: Q): Promise<QueryResults[Q["type"]]>;
  quote(command: NewCommand): Promise<server.Quote>;
  /** Send a file for `preview_import` to read. */
  upload(bytes: Uint8Array, onProgress?: Progress): Promise<void>;
  /** Change what is given of a look. `portrait` is a PNG, JPEG, WebP or GIF. Null is the default. */
  setLook(character: string, look: NewLook, options?: SendOptions): Promise<server.Event>;
  /** A URL for an `<img>`, fetched once. Null if it has no portrait that this seat may see. */
  portrait(character: Pick<server.Character, "look">): Promise<string | null>;
  /** For a live, replayed or history event. Null if it has no rolls. */
  verdict(event: server.Event): Verdict | null;
  close(): void;
}

/** The result of each host operation, by the operation's type. */
export interface OperationResults {
  list_tables: hostServer.Tables;
  create_table: hostServer.NewTable;
  rename_table: hostServer.Done;
  delete_table: hostServer.Done;
  gm_link: hostServer.Link;
  replace_links: hostServer.SeatLinks;
  set_address: hostServer.Addresses;
  get_addresses: hostServer.Addresses;
  share: hostServer.Addresses;
  stop_sharing: hostServer.Addresses;
  back_up_table: hostServer.Piece;
  download: hostServer.Piece;
  upload: hostServer.Done;
  preview_delete: hostServer.Losses;
  list_backups: hostServer.Backups;
  delete_backups: hostServer.Done;
  preview_restore: hostServer.Losses;
  restore_table: hostServer.Restored;
  repair_table: hostServer.Restored;
  check_game: hostServer.GameCheck;
  ping: hostServer.Done;
}
export type Operation = WithoutId<Extract<hostClient.Root, { id: string }>>;

/** The socket of whoever runs the server. */
export interface Host {
  readonly address: string;
  readonly status: Status;
  readonly welcome: hostServer.HostWelcome | null;
  /** The lasting token, once welcomed. */
  readonly token: string;
  on(name: "change", listener: () => void): () => void;
  ask<O extends Operation>(
    operation: O,
    options?: Cancellable,
  ): Promise<OperationResults[O["type"]]>;
  /** Upload a backup, and keep it on the server while `use` asks for something to be done with it. */
  withFile<T>(
    bytes: Uint8Array,
    use: () => Promise<T>,
    options?: Cancellable & { onProgress?: Progress },
  ): Promise<T>;
  backUp(table: string, onProgress?: Progress): Promise<Uint8Array<ArrayBuffer>>;
  restore(
    bytes: Uint8Array,
    replace?: boolean,
    onProgress?: Progress,
  ): Promise<hostServer.Restored>;
  close(): void;
}

export interface Credentials {
  /** The server's base, as http(s) or ws(s). */
  address: string;
  token: string;
}

export interface PairOptions {
  address: string;
  code: string;
  signal?: AbortSignal;
}

export interface JoinOptions {
  address: string;
  table: string;
  /** Who this user is in the tabletop. */
  account: string;
  /** Called with the request to announce to the GM's client. */
  onRequest: (request: string) => void;
  signal?: AbortSignal;
}
