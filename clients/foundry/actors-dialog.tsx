// Makes a character of each chosen actor, played by the actor's owners.
import { useRef, useState } from "preact/hooks";
import type { Table } from "../sdk/index.ts";
import { usePanel } from "../ui/context.ts";
import { Fields } from "../ui/forms/fields.tsx";
import { fillAll, readChanged } from "../ui/forms/values.ts";
import { newField, type System, type Values } from "../ui/schema.ts";
import { Dialog } from "../ui/widgets.tsx";
import { messageOf } from "../ui/words.ts";
import { type Actor, t, type User, users, valueAt } from "./foundry.ts";
import { numberIn } from "./score-sync.ts";
import { accountOf, shortName } from "./session.ts";
import { link, setting } from "./settings.ts";
import { useSubmit } from "./submit.tsx";

const playersOf = (actor: Actor) =>
  users().contents.filter((user) => !user.isGM && actor.testUserPermission(user, "OWNER"));

/** A player who has not joined yet gets a seat that waits for them. */
async function seatOf(user: User, table: Table, signal: AbortSignal): Promise<string> {
  const account = accountOf(user);
  const seats = [...(table.state?.seats.values() ?? [])];
  const known = seats.find((seat) => seat.role === "player" && seat.accounts?.includes(account));
  if (known) return known.id;
  return (await table.issue({ type: "invite", name: shortName(user.name), account }, { signal }))
    .seat;
}

async function addOrLink(
  actor: Actor,
  table: Table,
  existing: unknown,
  made: () => Values,
  signal: AbortSignal,
) {
  const character = table.state?.characters.get(`${existing}`);
  const described = character ? {} : made();
  const owners = new Set(character?.owners);
  for (const user of playersOf(actor)) owners.add(await seatOf(user, table, signal));
  const event = await table.send(
    character
      ? {
          type: "edit_character",
          character: character.id,
          owners: [...owners],
          expected: { owners: character.owners ?? [] },
        }
      : { type: "add_character", name: shortName(actor.name), owners: [...owners], ...described },
    { signal },
  );
  await link(character?.id ?? event.character ?? "", actor.uuid);
}

/** A sheet whose first score is this number, which is what the actor is then kept at. */
function startingSheet({ scales, sheet }: System, number: number | undefined): Values {
  const [[score = "", scale] = []] = Object.entries(scales);
  const field = sheet.fields.find(({ name }) => name === score);
  if (number === undefined || !scale) return {};
  if (!field) return { [scale.coins?.at(-1)?.id ?? ""]: number };
  const choice = field.choices.find(({ label }) => label === scale.labels?.[number]);
  return { [score]: field.kind === "choice" ? choice?.value : number };
}

export function ActorsDialog({ actors }: { actors: Actor[] }) {
  const { table, state, system, show } = usePanel();
  const [[score, scale] = []] = Object.entries(system.scales);
  const scored = [score, ...(scale?.coins ?? []).map(({ id }) => id)];
  const fields = (system.commands.get("add_character")?.fields ?? []).filter(
    // The actor supplies the name and the players, and there is nothing to rule on.
    (field) => !(field.purpose === "name" || field.gmOnly || field.hidden),
  );
  const choices = [...state.characters.values()].map(({ id, name }) => ({
    value: id,
    label: name,
  }));
  const existing = newField("existing", "choice", {
    label: t("character"),
    choices: [{ value: "new", label: t("newCharacter") }, ...choices],
  });
  const [drafts, setDrafts] = useState<Values[]>(() =>
    actors.map((actor) => ({
      existing: "new",
      ...fillAll(fields, {
        sheet: startingSheet(system, numberIn(valueAt(actor, setting("scorePath").trim()))),
        // An actor that no player owns may be one that the players must not know of yet.
        visibility: playersOf(actor).length > 0 ? "public" : "gm",
      }),
    })),
  );
  const done = useRef(new Set<Actor>()).current;

  const { submit, busy, alert } = useSubmit(async (signal) => {
    for (const [index, actor] of actors.entries()) {
      const draft = drafts[index] ?? {};
      if (done.has(actor)) continue;
      await addOrLink(actor, table, draft.existing, () => readChanged(fields, draft), signal).catch(
        (error) => {
          throw new Error(`${actor.name}: ${messageOf(error)}`);
        },
      );
      done.add(actor);
    }
    if (!signal.aborted) show(null);
  });

  function section(actor: Actor, index: number) {
    const values = drafts[index] ?? {};
    const onChange = (next: Values) =>
      setDrafts(drafts.map((old) => (old === values ? next : old)));
    const names = playersOf(actor).map((user) => user.name);
    const chooser = choices.length > 0 ? [existing] : [];
    const shown = values.existing === "new" ? [...chooser, ...fields] : chooser;
    return (
      <fieldset key={actor.uuid}>
        <legend>{actor.name}</legend>
        <p class="help">{names[0] ? t("playedBy", { names: names.join(", ") }) : t("noPlayer")}</p>
        <Fields
          fields={shown.map((field) => ({ ...field, required: true }))}
          {...{ values, onChange }}
          upFront={({ name }) => scored.includes(name)}
        />
      </fieldset>
    );
  }

  const button = (
    <button type="submit" class="primary" disabled={busy}>
      {t("addCharacters")}
    </button>
  );
  return (
    <Dialog
      title={t("actorsTitle")}
      {...{ alert }}
      footer={button}
      onClose={() => show(null)}
      onSubmit={submit}
    >
      {actors.map((actor, index) => !done.has(actor) && section(actor, index))}
    </Dialog>
  );
}
