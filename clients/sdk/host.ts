import { Connection } from "./connection.ts";
import { Files } from "./files.ts";
import { Listeners } from "./listeners.ts";
import type {
  Cancellable,
  Credentials,
  Host,
  HostWelcome,
  Operation,
  OperationResults,
  Progress,
} from "./types.ts";
import { PROTOCOL } from "./wire.ts";

/** Unlike a table's commands, these are not known again by their ids. */
const UNREPEATABLE = new Set([
  "create_table",
  "delete_table",
  "restore_table",
  "repair_table",
  "delete_backups",
]);
const HARMLESS = new Set(["list_tables", "list_backups", "preview_delete", "preview_restore"]);
/** The server stops these if the socket closes with this code before they have taken effect. */
const STOPPABLE = new Set([...UNREPEATABLE, "preview_restore"]);
const CLOSE_CANCELLED = 4200;

export const connectHost = (credentials: Credentials): Host => new LiveHost(credentials);

class LiveHost implements Host {
  welcome: HostWelcome | null = null;
  token: string;
  #connection: Connection;
  #files: Files;
  #listeners = new Listeners<{ change: () => void }>();

  constructor({ address, token }: Credentials) {
    this.token = token;
    this.#connection = new Connection(address, {
      greeting: () => ({ type: "host_hello", protocol: PROTOCOL, token: this.token }),
      receive: (message) => {
        if (message.type !== "host_welcome") return;
        this.welcome = message;
        this.token = message.token ?? this.token;
        this.#connection.welcomed();
        this.#listeners.emit("change");
      },
      changed: () => this.#listeners.emit("change"),
    });
    this.#files = new Files(this.#connection.outbox);
  }

  get address() {
    return this.#connection.address;
  }

  get status() {
    return this.#connection.status;
  }

  on(name: "change", listener: () => void) {
    return this.#listeners.on(name, listener);
  }

  async ask<O extends Operation>(
    operation: O,
    { signal }: Cancellable = {},
  ): Promise<OperationResults[O["type"]]> {
    const once = UNREPEATABLE.has(operation.type);
    const harmless = HARMLESS.has(operation.type);
    const result = await this.#connection.outbox.request<OperationResults[O["type"]]>(operation, {
      ordered: true,
      once,
      harmless,
      slow: once || harmless,
      signal,
      onCancel: () => STOPPABLE.has(operation.type) && this.#connection.drop(CLOSE_CANCELLED),
    });
    const answer: OperationResults[keyof OperationResults] = result;
    if (answer.type === "addresses" && this.welcome) {
      this.welcome = { ...this.welcome, addresses: answer };
      this.#listeners.emit("change");
    }
    return result;
  }

  backUp(table: string, onProgress?: Progress) {
    return this.#files.backUp(table, onProgress);
  }

  withFile<T>(
    bytes: Uint8Array,
    use: () => Promise<T>,
    { signal, onProgress }: Cancellable & { onProgress?: Progress } = {},
  ) {
    return this.#files.upload(bytes, onProgress, use, signal);
  }

  restore(bytes: Uint8Array, replace = false, onProgress?: Progress) {
    const restore = () => this.ask({ type: "restore_table", replace });
    return this.#files.upload(bytes, onProgress, restore);
  }

  close(): void {
    this.#connection.close();
  }
}
