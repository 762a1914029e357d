// A seat that carries on when it replaces its own link.
import type { HeadStart } from "./head-start.ts";
import { Listeners } from "./listeners.ts";
import { connectOver } from "./table.ts";
import type { Credentials, LinkCommand, Table, TableListeners, TableState } from "./types.ts";
import { withMembers } from "./with-members.ts";

/** Like `connect`. `onReplaced` gets the token to keep in place of the old one. */
export function connectOwnSeat(
  { address, token }: Credentials,
  onReplaced: (token: string) => void,
  started?: HeadStart,
): Table {
  const listeners = new Listeners<TableListeners>();
  let lastState: TableState | null = null;
  let current = open(token, started);

  function open(token: string, from?: HeadStart): Table {
    const table = connectOver({ address, token }, from);
    table.on("change", () => table === current && listeners.emit("change"));
    table.on("event", (event, info) => listeners.emit("event", event, info));
    table.on("snapshot", () => listeners.emit("snapshot"));
    table.on("cue", (action) => listeners.emit("cue", action));
    return table;
  }

  const own: Pick<Table, "state" | "on" | "issue"> = {
    get state() {
      return current.state ?? lastState;
    },
    on: (name, listener) => listeners.on(name, listener),
    async issue(command: LinkCommand, options) {
      const old = current;
      const link = await old.issue(command, options);
      // The server sends the reply first, so the old socket has not heard that it is revoked.
      if (command.type === "reissue" && !command.keep && link.seat === old.state?.seat.id) {
        lastState = old.state;
        current = open(link.token);
        onReplaced(link.token);
        old.close();
        listeners.emit("change");
      }
      return link;
    },
  };
  return withMembers(() => current, own);
}
