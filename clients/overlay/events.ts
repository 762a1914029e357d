// What an event means to the overlay.
import type { TableEvent } from "../sdk/index.ts";
import { isPlain } from "../ui/dice/grades.ts";

export const isWare = ({ type }: TableEvent) => type === "show_ware";

/** The `seq` of the call for a roll that it is, or answers. */
export const callOf = ({ seq, call, called }: TableEvent) => call ?? (called ? seq : null);

export const ordered = ({ goods }: TableEvent) =>
  (goods ?? []).filter(({ result }) => result === "bought" || result === "missed");

export const mayHaveOdds = (event: TableEvent) =>
  isWare(event) || (ordered(event).length > 0 && !!event.rolls?.length);

/** The option that decides whether an event gets a card, or else whether it does. */
export function filterOf(event: TableEvent) {
  const { type, title, rolls, changes, epoch } = event;
  if (type === "hidden" || epoch) return false;
  if (isWare(event)) return true;
  if (isPlain(event) || callOf(event)) return "rolls";
  // A sale or an application that fails has no goods to know it by.
  if (ordered(event).length > 0 || /^(buy|sell)/.test(type)) return "purchases";
  if (rolls?.length || changes?.length) return "wealth";
  return title ? "other" : false;
}

/** "Kay buys a rifle" would tell how the dice will fall. */
export function titleBeforeDice({ title = "", success }: TableEvent, name = ""): string {
  const verb = ["buy", "sell"].find((word) => success && title.startsWith(`${name} ${word}s `));
  return verb ? `${name} tries to ${verb}${title.slice(`${name} ${verb}s`.length)}` : title;
}
