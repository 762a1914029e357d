/** Making, changing and removing saved rolls. */
import type { SavedRoll } from "../../sdk/index.ts";
import { type Panel, usePanel } from "../context.ts";
import type { Form } from "../forms/form.ts";
import type { Values } from "../schema.ts";
import { Actions } from "../widgets.tsx";
import { audiences } from "./rolling.ts";

export function savingForm(
  { state, gm }: Panel,
  owner: string,
  initial: Values,
  saved?: string,
): Form {
  const character = state.characters.get(owner);
  const choices = [{ value: "public", label: "As the dice box says" }, ...audiences(gm).slice(1)];
  return {
    type: "save_roll",
    title: saved ? "Edit a saved roll" : "Save a roll",
    lead: character ? `It is kept for ${character.name}, whose players and GM can use it.` : "",
    submit: "Save",
    fixed: { character: character?.id ?? null, saved: saved ?? null },
    initial,
    fields: (own) => own.map((field) => (field.kind === "choice" ? { ...field, choices } : field)),
  };
}

const removalForm = ({ id, name, formula }: SavedRoll): Form => ({
  type: "remove_saved_roll",
  title: `Remove “${name}”?`,
  lead: formula,
  submit: "Remove",
  danger: true,
  fixed: { saved: id },
});

export function SavedList({ saved }: { saved: SavedRoll[] }) {
  const panel = usePanel();
  return (
    <ul class="lines saved-list">
      {saved.map((one) => (
        <li key={one.id} class="line">
          <div class="what">
            <span class="strong">{one.name}</span> <span class="help">{one.formula}</span>
          </div>
          <Actions
            of={one.name}
            shown={[
              {
                label: "Edit",
                act: () => panel.ask(savingForm(panel, one.owner, { ...one }, one.id)),
              },
              { label: "Remove", act: () => panel.ask(removalForm(one)) },
            ]}
          />
        </li>
      ))}
    </ul>
  );
}
