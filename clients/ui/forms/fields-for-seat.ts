/** Fitting a command's fields to one seat at one table. */
import type { Item, TableState } from "../../sdk/index.ts";
import { characterField, fits } from "../places.ts";
import type { CommandSpec, Field, System, Values } from "../schema.ts";
import { PARTY } from "../scores.ts";
import { plays } from "../waiting.ts";
import { counted, signed } from "../words.ts";
import { asValues, passes } from "./values.ts";

export function nameOf(state: TableState, id: string): string {
  const named = state.characters.get(id) ?? state.items.get(id) ?? state.seats.get(id);
  return (id === PARTY.id ? PARTY : named)?.name ?? "";
}

/** Names that tell items apart, as two cred sticks. */
function told(state: TableState, items: Item[], actor: unknown) {
  const times = new Map<string, number>();
  return items.map(({ id, name, quantity, balance, holder }) => {
    const facts = [balance != null && signed(balance), holder !== actor && nameOf(state, holder)];
    const said = facts.filter(Boolean).join(", ");
    const label = counted(name, quantity) + (said && ` (${said})`);
    const place = (times.get(label) ?? 0) + 1;
    times.set(label, place);
    return { id, name: place > 1 ? `${label}, no. ${place}` : label };
  });
}

/** What a field that takes an id can name. `actor` is the character that the command is about. */
function candidates(field: Field, state: TableState, actor: unknown, subject?: Item) {
  const [characters, items] = [[...state.characters.values()], [...state.items.values()]];
  const others = characters.filter(({ id }) => id !== actor);
  switch (field.ref?.split(":")[0]) {
    case "own_character":
      return characters.filter((character) => plays(state, character));
    case "character":
      return others;
    case "holder":
      return [...characters, PARTY].filter(
        ({ id }) => id !== (actor && (subject?.holder ?? actor)),
      );
    case "account":
      return [
        ...characters,
        ...told(
          state,
          items.filter((item) => item.balance != null),
          null,
        ),
      ];
    case "seat":
      return [...state.seats.values()].filter((seat) => seat.role !== "spectator");
    case "shop":
      return [...state.shops.values()];
    case "item":
      return told(
        state,
        items.filter(
          (item) =>
            item !== subject &&
            (actor ? [actor, PARTY.id].includes(item.holder) : true) &&
            fits(item, field.ref ?? "", true),
        ),
        actor,
      );
    default:
      return [];
  }
}

/** The fields to ask for, with names to pick from wherever the command takes an id. */
export function fieldsForSeat(
  fields: Field[],
  { state, system }: { state: TableState; system: System },
  command: CommandSpec | undefined,
  values: Values,
) {
  const gm = state.seat.role === "gm";
  const actorField = characterField(command)?.name ?? "";

  const offered = (field: Field) =>
    !field.offered || passes(field.offered, system.rules, state.campaign.rules);
  const inUse = ({ tag, name }: Field) =>
    tag ? asValues(values[name]).type === tag : values[name] != null;

  function fit(field: Field): Field[] {
    if (field.hidden || (field.gmOnly && !gm)) return [];
    if (field.kind === "list" && field.max === 0) return [];
    if (!(offered(field) || inUse(field))) return [];
    const fitted = { ...field, fields: field.fields.flatMap(fit) };
    if (field.kind === "ref") {
      const actor = field.name === actorField ? null : values[actorField];
      const subject = field.name === "item" ? undefined : state.items.get(`${values.item}`);
      const named = candidates(field, state, actor, subject);
      fitted.choices = named.map(({ id, name }) => ({ value: id, label: name }));
    } else {
      fitted.choices = field.choices.filter((choice) => gm || !choice.gmOnly);
    }
    const picked = field.kind === "list" ? fitted.fields[0] : fitted;
    const nothingToPick = picked?.kind === "ref" && picked.choices.length === 0;
    return nothingToPick && !field.required ? [] : [fitted];
  }
  return fields.flatMap(fit);
}
