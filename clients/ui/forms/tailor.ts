/** Fitting a command's fields to one seat at one table. */
import type { TableState } from "../../sdk/index.ts";
import { fits } from "../places.ts";
import type { Field, System } from "../schema.ts";
import { plays } from "../waiting.ts";

export const PARTY = { id: "party", name: "The party" };

/** The panel fills these in, or offers them once they are needed. */
const UNASKED = ["appeal", "quoted", "expected", "account"];
const FOR_THE_GM = ["ruling", "owners"];

/** For a command that has no check to rule on. */
export const withoutRuling = (fields: Field[]) => fields.filter(({ name }) => name !== "ruling");

export function nameOf(state: TableState, id: string): string {
  const named = state.characters.get(id) ?? state.items.get(id) ?? state.seats.get(id);
  return (id === PARTY.id ? PARTY : named)?.name ?? "";
}

function candidates(field: Field, state: TableState, actor: unknown) {
  const [characters, items] = [[...state.characters.values()], [...state.items.values()]];
  const others = characters.filter(({ id }) => id !== actor);
  switch (field.ref?.split(":")[0]) {
    case "own_character":
      return characters.filter((character) => plays(state, character));
    case "character":
      return field.name === "character" ? characters : others;
    case "holder":
      return [...others, PARTY];
    case "account":
      return [...characters, ...items.filter((item) => item.balance != null)];
    case "seat":
      return [...state.seats.values()].filter((seat) => seat.role !== "spectator");
    case "shop":
      return [...state.shops.values()];
    case "item":
      return items.filter(
        (item) =>
          (actor ? [actor, PARTY.id].includes(item.holder) : true) &&
          (field.name === "lien" ? item.detail : fits(item, field.ref ?? "", true)),
      );
    default:
      return [];
  }
}

/** The fields to ask for, with names to pick from wherever the command takes an id. */
export function tailor(fields: Field[], system: System, state: TableState, actor: unknown) {
  const gm = state.seat.role === "gm";

  function fit(field: Field): Field[] {
    if (UNASKED.includes(field.name) || (!gm && FOR_THE_GM.includes(field.name))) return [];
    if (field.name === "helpers" && system.maxHelpers === 0) return [];
    const fitted = { ...field, fields: field.fields.flatMap(fit) };
    if (field.kind === "ref") {
      const named = candidates(field, state, actor);
      fitted.choices = named.map(({ id, name }) => ({ value: id, label: name }));
    } else if (!gm) {
      fitted.choices = field.choices.filter(({ value }) => value !== "gm");
    }
    if (field.name === "helpers") fitted.max = system.maxHelpers;
    const picked = field.kind === "list" ? fitted.fields[0] : fitted;
    const nothingToPick = picked?.kind === "ref" && picked.choices.length === 0;
    return nothingToPick && !field.required ? [] : [fitted];
  }
  return fields.flatMap(fit);
}
