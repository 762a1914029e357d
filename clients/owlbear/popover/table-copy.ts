// The background page's table, as the panel in the popover sees it.
import type { Command, Table, TableEvent, TableListeners, Verdict } from "../../sdk/index.ts";
import { Listeners } from "../../sdk/listeners.ts";
import type { TableUpdate } from "../messages.ts";

export interface Remote {
  call(method: string, args: unknown[]): Promise<unknown>;
  cancel(command: string): void;
}

/**
 * Its facts are copies, and any method that it lacks is called on the background page's table.
 * No promise or signal can be copied, so `unanswered` has neither `answer` nor `signal`.
 */
export function copyOfTable({ call, cancel }: Remote) {
  const listeners = new Listeners<TableListeners>();
  const verdicts = new WeakMap<TableEvent, Verdict | null>();
  const own = {
    state: null as object | null,
    unconfirmed: [] as readonly Command[],
    on: listeners.on.bind(listeners),
    verdict: (event: TableEvent) => verdicts.get(event) ?? null,
    send(command: Command, options: object = {}) {
      // At once, since the panel looks here to tell a double tap from a second command.
      own.unconfirmed = [...own.unconfirmed, command];
      return call("send", [command, options]);
    },
  };
  const table = new Proxy(own, {
    get: (_, name) =>
      name in own || typeof name !== "string"
        ? Reflect.get(own, name)
        : (...args: unknown[]) => call(name, args),
  }) as unknown as Table;

  function apply({ address, unconfirmed, status, state, ...update }: TableUpdate) {
    const unanswered = update.unanswered.map((each) => ({
      ...each,
      cancel: () => cancel(each.command.id),
    }));
    Object.assign(own, { address, unconfirmed, unanswered }, status && { status });
    if (!state || Object.keys(state).length > 0) own.state = state && { ...own.state, ...state };
    for (const [event, verdict] of update.verdicts) verdicts.set(event, verdict);
  }

  const emit = listeners.emit.bind(listeners) as (name: string, ...args: unknown[]) => void;
  return { table, apply, emit };
}
