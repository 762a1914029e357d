/** Which commands a seat is offered in each place, and what they act on. */
import type { Item, TableState } from "../sdk/index.ts";
import { passes } from "./forms/values.ts";
import type { CommandSpec, Place, System } from "./schema.ts";

const requiredRef = (ref: RegExp) => (command?: CommandSpec) =>
  command?.fields.find((field) => field.required && ref.test(field.ref ?? ""));

export const itemField = requiredRef(/^item/);
export const characterField = requiredRef(/character$/);

export const cartField = (command: CommandSpec) =>
  command.fields.find((field) => field.kind === "list" && field.fields[0]?.ref === "ware");

export function commandsAt(place: Place, system: System, state: TableState): CommandSpec[] {
  return [...system.commands.values()].filter(
    (command) =>
      command.place === place &&
      (state.seat.role === "gm" || !command.gmOnly) &&
      (!command.offered || passes(command.offered, system.rules, state.campaign.rules)),
  );
}

/**
 * Whether a field with this `ref` takes the item. "item:TAG" takes those with that detail, and
 * "item:*" those with any. `goodsOnly` keeps unpriced holdings, such as loans, from a plain "item".
 */
export function fits(item: Item, ref: string, goodsOnly: boolean): boolean {
  const [, tag] = ref.split(":");
  if (tag) return Boolean(item.detail) && (tag === "*" || item.detail?.type === tag);
  return !goodsOnly || Boolean(item.price) || !item.detail;
}

/** Not a loan, a licence or a fund. */
export const isGoods = (item: Item) =>
  item.balance == null && !item.due && fits(item, "item", true);
