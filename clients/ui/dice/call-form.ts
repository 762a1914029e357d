import type { Panel } from "../context.ts";
import type { Form } from "../forms/form.ts";
import { asList } from "../forms/values.ts";
import { newField } from "../schema.ts";
import type { Visibility } from "./rolling.ts";

/** Characters and the players who have none share one list, with the whole party ticked. */
export function callingForm({ state }: Panel, visibility: Visibility): Form {
  const characters = [...state.characters.values()];
  const played = characters.filter((one) => one.owners?.length && one.visibility !== "gm");
  const unattached = [...state.seats.values()].filter(
    ({ id, role }) => role === "player" && !played.some(({ owners }) => owners?.includes(id)),
  );
  const everyone = new Set([...played, ...unattached, ...characters]);
  const choices = [...everyone].map(({ id, name }) => ({ value: id, label: name }));
  const who = newField("who", "list", {
    label: "Who rolls",
    required: true,
    min: 1,
    fields: [newField("who", "choice", { choices })],
  });
  const ticked = [...played, ...unattached.filter(({ id }) => state.present.has(id))];
  return {
    type: "call_roll",
    lead: "",
    submit: "Call for it",
    initial: { who: ticked.map(({ id }) => id), visibility },
    fields: (own) =>
      own.flatMap((field) =>
        field.name === "characters" ? who : field.name === "seats" ? [] : field,
      ),
    build: ({ who: ids, ...rest }) => ({
      ...rest,
      characters: asList(ids).filter((id) => !state.seats.has(`${id}`)),
      seats: asList(ids).filter((id) => state.seats.has(`${id}`)),
    }),
  };
}
