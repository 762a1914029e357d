/** What a seat has done that the server has not answered, in words. */
import type { Command, NewCommand, Table, TableState } from "../sdk/index.ts";
import { nameOf } from "./forms/fields-for-seat.ts";
import { asValues } from "./forms/values.ts";
import type { System } from "./schema.ts";
import { humanize } from "./words.ts";

export interface PendingAction {
  command: Command;
  name: string;
  /** Only while it has not been sent. */
  cancel?(): void;
  /** It was made so long ago that it waits for `send`. */
  since?: number;
  send?(): void;
  /** How it ended, which shows until `dismiss`. */
  done?: boolean;
  refusal?: string;
  dismiss?(): void;
}

/** The wares, offer or named thing that a command gets for a character. */
export function goodsOf(command: NewCommand): unknown[] {
  const { character, ware, wares, offer, item } = asValues(command);
  return character ? [ware, wares, offer, asValues(item).name].flat().filter(Boolean) : [];
}

/** Such as "Buy Rifle for Kay". Wares are not in the state, so their name is the form's `title`. */
export function actionName(
  command: NewCommand,
  at?: { state: TableState; system: System },
  title?: string,
): string {
  const { type, formula, name, character, pending, item, ...rest } = asValues(command);
  const verb = at?.system.commands.get(`${type}`)?.label ?? humanize(`${type}`);
  if (type === "roll") return `${verb} ${formula}${rest.title ? ` # ${rest.title}` : ""}`;
  const named = (id: unknown) => (at && nameOf(at.state, `${id}`)) || undefined;
  const who = named(character);
  const what =
    (rest.ware || rest.wares || rest.offer ? title : undefined) ??
    at?.state.pending.get(`${pending}`)?.title ??
    named(item) ??
    asValues(item).name ??
    name;
  const words = what ? `${verb}${verb.includes(" ") || pending ? ":" : ""} ${what}` : title || verb;
  return who && !words.includes(who) ? `${words} for ${who}` : words;
}

export const pendingActions = (table: Table): PendingAction[] =>
  table.unanswered.map(({ command, label, tried, cancel }) => ({
    command,
    name: label ?? actionName(command),
    cancel: tried ? undefined : () => cancel(),
  }));

/** An action that gets the same goods for the same character, which its maker may have forgotten. */
export function repeatedBy(command: NewCommand, actions: PendingAction[]) {
  const goods = goodsOf(command);
  return actions.find(
    ({ command: other, refusal }) =>
      !refusal &&
      other.character === asValues(command).character &&
      goodsOf(other).some((one) => goods.includes(one)),
  );
}
