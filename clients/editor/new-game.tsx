/** A game for a table that is not made yet, from the questions or from a preset. */
import { useState } from "preact/hooks";
import { Fields } from "../ui/forms/fields.tsx";
import { read } from "../ui/forms/values.ts";
import { useAnswer } from "../ui/hooks.ts";
import { EXTRAS, NAME } from "../web/table-fields.ts";
import { firstDraft, useDrafts } from "./draft.ts";
import { Editor, Opening } from "./editor.tsx";
import type { Draft, NewGameSubject, Page } from "./page.ts";
import { type Row, textOf } from "./rows.ts";
import { SaveDialog } from "./save-dialog.tsx";

type NewGameProps = NewGameSubject & { page: Page };

function Create(props: NewGameProps & { definition: Row; onClose(): void }) {
  const { host, page, table, definition, onCreated, onClose } = props;
  const [values, setValues] = useState<Row>({
    ...table,
    name: textOf(table?.name) || definition.name,
  });
  const extras = EXTRAS.filter(({ name }) => name !== "starter_shop" || definition.shop);
  async function create(signal: AbortSignal) {
    const name = `${read(NAME, values.name)}`;
    const table = { ...values, name, definition, gm_only: true };
    const made = await host.ask({ type: "create_table", ...table }, { signal });
    if (signal.aborted) return;
    page.store();
    onCreated(made.tokens.gm ?? "");
  }
  return (
    <SaveDialog
      title="New table"
      submit="Create the table"
      status={host.status}
      save={create}
      onClose={onClose}
    >
      <Fields fields={[NAME, ...extras]} values={values} onChange={setValues} upFront="all" />
      <p class="help">
        You can change the rules at any time, with Edit the game on the table's Game screen.
      </p>
    </SaveDialog>
  );
}

export function NewGame(props: NewGameProps) {
  const { host, page, preset } = props;
  async function starting(): Promise<Draft> {
    if (!preset) return firstDraft();
    return { game: (await host.ask({ type: "check_game", preset })).definition ?? {} };
  }
  const { value: first, error } = useAnswer(starting, []);
  const { draft, ...drafts } = useDrafts(page, first);
  const shared = { page, checker: host, title: preset ? "Change this game" : "Your own game" };
  if (!first || !draft) return <Opening {...shared} error={error} />;
  return (
    <Editor
      {...shared}
      drafts={{ ...drafts, draft }}
      restart={{ label: "Start again", act: () => drafts.change(() => first) }}
      submit="Use this game"
      dialog={(definition, onClose) => <Create {...props} {...{ definition, onClose }} />}
    />
  );
}
