import { Connection, type Owner } from "./connection.ts";
import { Verifier } from "./fair/verifier.ts";
import { Files } from "./files.ts";
import { gameOf } from "./follow-schema.ts";
import type { SystemSchema } from "./generated/common.server.ts";
import type { HeadStart } from "./head-start.ts";
import { Listeners } from "./listeners.ts";
import { Portraits } from "./portraits.ts";
import { applied, fromSnapshot } from "./state.ts";
import { SCHEMA_QUERY, unzipped } from "./system-schema.ts";
import type {
  Cancellable,
  Character,
  Command,
  Credentials,
  Die,
  Drawn,
  Entity,
  Events,
  Link,
  LinkCommand,
  NewCommand,
  NewLook,
  Progress,
  Query,
  QueryResults,
  Quote,
  Quoted,
  SendOptions,
  Table,
  TableEvent,
  TableListeners,
  TableState,
  Welcome,
} from "./types.ts";
import { type Message, PROTOCOL } from "./wire.ts";

export const connect = (credentials: Credentials): Table => new LiveTable(credentials);

/** Carries on from the page's first requests. */
export const connectOver = (credentials: Credentials, started?: HeadStart): Table =>
  new LiveTable(credentials, started);

class LiveTable implements Table {
  state: TableState | null = null;
  #connection: Connection;
  #files: Files;
  #listeners = new Listeners<TableListeners>();
  #portraits = new Portraits(this);
  #verifier = new Verifier();
  /** Null while only a snapshot can bring the state up to date. */
  #cursor: string | null = null;
  #head = 0;
  #arriving: { welcome: Welcome; pages: Entity[][] } | null = null;
  /** Commands that wait for a link, each with its event once that has come. */
  #issuing = new Map<string, TableEvent | null>();
  /** It describes the first snapshot's campaign, and is used once. */
  #firstSchema?: Pick<HeadStart, "schema"> & { campaign?: object };
  /** It answers during an outage, so that a panel can still open. */
  #lastSchema?: { game: string | null; schema: SystemSchema };

  constructor({ address, token }: Credentials, started?: HeadStart) {
    const owner: Owner = {
      greeting: () => ({ type: "hello", protocol: PROTOCOL, token, resume: this.#cursor }),
      receive: (message) => this.#receive(message),
      changed: () => this.#listeners.emit("change"),
    };
    this.#connection = new Connection(address, owner, started);
    this.#files = new Files(this.#outbox);
    this.#firstSchema = started && { schema: started.schema };
  }

  get address() {
    return this.#connection.address;
  }

  get status() {
    return this.#connection.status;
  }

  get unconfirmed() {
    return this.#outbox.ordered;
  }

  get unanswered() {
    return this.#outbox.unanswered;
  }

  get #outbox() {
    return this.#connection.outbox;
  }

  on<K extends keyof TableListeners>(name: K, listener: TableListeners[K]) {
    return this.#listeners.on(name, listener);
  }

  send(command: NewCommand, { signal, label }: SendOptions = {}): Promise<TableEvent> {
    const onSend = (body: Command) => this.#verifier.sending(body, this.state);
    return this.#outbox.request(command, { ordered: true, onSend, signal, label });
  }

  resend(command: Command): Promise<TableEvent> {
    return this.#outbox.request(command, { ordered: true, id: command.id });
  }

  async issue(command: LinkCommand, { signal }: Cancellable = {}): Promise<Link> {
    let id = "";
    const answer = await this.#outbox
      .request<Link | TableEvent>(command, {
        ordered: true,
        signal,
        onSend: (body) => {
          id = body.id;
          this.#issuing.set(id, null);
        },
        onPassed: () => {
          const event = this.#issuing.get(id);
          if (event) this.#outbox.resolve(id, event);
        },
      })
      .finally(() => this.#issuing.delete(id));
    if (!("seq" in answer)) return answer;
    // It was done, but the one reply that held the token was lost. Make another for that seat.
    const seat = answer.created ?? "";
    return this.issue(command.type === "invite" ? { type: "reissue", seat } : command, { signal });
  }

  draw(count: number, sides: Die["sides"], { signal }: Cancellable = {}): Promise<Drawn> {
    const command = { type: "draw_dice", count, sides };
    const onSend = (body: Command) => this.#verifier.sending(body, this.state);
    return this.#outbox.request(command, { ordered: true, onSend, signal });
  }

  async ask<Q extends Query>(query: Q): Promise<QueryResults[Q["type"]]> {
    if (query.type === "describe_system") {
      return this.#schema() as Promise<QueryResults[Q["type"]]>;
    }
    const slow = query.type === "preview_import";
    const result = await this.#outbox.request<QueryResults[Q["type"]]>(query, { slow });
    if (result.type === "history_page") this.#verifier.addPastAnchors(result.anchors ?? []);
    return result;
  }

  async #schema() {
    const last = this.#lastSchema;
    if (this.status.state !== "online" && last?.game === gameOf(this.state)) return last.schema;
    const first = this.#firstSchema;
    this.#firstSchema = undefined;
    const current = first?.campaign === this.state?.campaign && (await first?.schema);
    const schema = current || (await unzipped(await this.#outbox.request(SCHEMA_QUERY)));
    this.#lastSchema = { game: gameOf(this.state), schema };
    return schema;
  }

  async quote(command: NewCommand): Promise<Quote> {
    // The server wants a whole command, but makes no use of its id.
    const query = { type: "quote", command: { ...command, id: "only-a-quotation" } };
    return (await this.#outbox.request<Quoted>(query)).quote;
  }

  upload(bytes: Uint8Array, onProgress?: Progress): Promise<void> {
    return this.#files.upload(bytes, onProgress, async () => {});
  }

  setLook(character: string, look: NewLook, options: SendOptions = {}): Promise<TableEvent> {
    const { portrait } = look;
    const command = { ...look, type: "set_look", character, portrait: portrait && "uploaded" };
    const send = () =>
      this.#outbox.request<TableEvent>(command, { ...options, ordered: true, slow: true });
    return portrait ? this.#files.upload(portrait, undefined, send, options.signal) : send();
  }

  portrait({ look }: Pick<Character, "look">): Promise<string | null> {
    return look?.portrait ? this.#portraits.url(look.portrait) : Promise.resolve(null);
  }

  verdict(event: TableEvent) {
    return this.#verifier.verdict(event);
  }

  close(): void {
    this.#connection.close();
  }

  #receive(message: Message): void {
    switch (message.type) {
      case "welcome":
        this.#welcome(message);
        break;
      case "entities":
        this.#page(message.entities, message.more);
        break;
      case "events":
        this.#events(message);
        break;
      case "presence":
        this.state &&= {
          ...this.state,
          present: new Set(message.seats),
          paused: !!message.paused,
          openOverlays: message.overlays ?? {},
        };
        this.#listeners.emit("change");
        break;
      case "overlay_settings":
        this.state &&= { ...this.state, overlay: message.options };
        this.#listeners.emit("change");
        break;
      case "new_address":
        this.state &&= { ...this.state, address: message.address };
        this.#listeners.emit("change");
        break;
      case "joining":
        this.state &&= { ...this.state, joining: message };
        this.#listeners.emit("change");
        break;
      case "cue":
        this.#listeners.emit("cue", message.action);
        break;
    }
  }

  #welcome(welcome: Welcome): void {
    this.#head = welcome.head;
    this.#arriving = welcome.snapshot ? { welcome, pages: [] } : null;
    if (welcome.snapshot) {
      this.#page(welcome.entities ?? [], welcome.more);
    } else if (this.state) {
      const { address, seat, overlay } = welcome;
      this.state = { ...this.state, address, seat, overlay: overlay ?? {} };
      this.#openIfCaughtUp();
      this.#listeners.emit("change");
    }
  }

  /** Sending waits for the replay: a roll sent before its chain is known cannot be verified. */
  #openIfCaughtUp(): void {
    const caughtUp = this.#cursor && this.state && this.state.seq >= this.#head;
    if (caughtUp && this.status.state === "offline") this.#connection.welcomed();
  }

  #page(entities: Entity[], more = false): void {
    this.#arriving?.pages.push(entities);
    if (!this.#arriving || more) return;
    const { welcome, pages } = this.#arriving;
    this.#arriving = null;
    this.#cursor = welcome.cursor;
    const { present = new Set<string>(), paused, joining, openOverlays = {} } = this.state ?? {};
    this.state = { ...fromSnapshot(welcome, pages.flat(), present, paused), joining, openOverlays };
    if (this.#firstSchema) this.#firstSchema.campaign ??= this.state.campaign;
    this.#verifier.snapshot(welcome.chains ?? {});
    this.#connection.welcomed();
    this.#listeners.emit("snapshot");
    this.#listeners.emit("change");
  }

  #events({ cursor, events }: Events): void {
    for (const event of events) {
      if (!this.state || this.status.state === "closed") return;
      if (event.seq > this.state.seq + 1) {
        this.#cursor = null;
        this.#connection.drop();
        return;
      }
      if (event.seq > this.state.seq) {
        this.#verifier.follow(event, this.state);
        this.state = applied(this.state, event);
        // A change of access is followed by a snapshot. Resuming from here would skip it.
        if (event.access) this.#cursor = null;
        else if (this.#cursor && event === events.at(-1)) this.#cursor = cursor;
        this.#listeners.emit("event", event, { live: event.seq > this.#head });
      }
      this.#answer(event);
    }
    this.#openIfCaughtUp();
    this.#listeners.emit("change");
  }

  #answer(event: TableEvent): void {
    const id = event.command;
    // Ids are public, and another seat may use the same one.
    if (!id || (event.seat && event.seat !== this.state?.seat.id)) return;
    // Its answer is the reply that follows.
    if (event.type === "draw_dice") return;
    if (this.#issuing.has(id)) {
      this.#issuing.set(id, event);
      this.#outbox.ping();
    } else {
      this.#outbox.resolve(id, event);
    }
  }
}
