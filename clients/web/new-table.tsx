import { useState } from "preact/hooks";
import { type Fault, faultIn } from "../ui/forms/fault.ts";
import { Fields } from "../ui/forms/fields.tsx";
import { asValues, fillAll, read, readChanged, tidied } from "../ui/forms/values.ts";
import { useAnswer } from "../ui/hooks.ts";
import { loadSystem, type Values } from "../ui/schema.ts";
import { ActionDialog } from "./action-dialog.tsx";
import { GameList } from "./game-list.tsx";
import type { Hosting } from "./hosting.ts";
import { EXTRAS, NAME } from "./table-fields.ts";

export function NewTable(hosting: Hosting) {
  const { host, open, edit, show } = hosting;
  const systems = host.welcome?.systems ?? [];
  const [id, setId] = useState(systems[0]?.id ?? "");
  const [values, setValues] = useState<Values>({ name: "", starter_shop: true, trusting: false });
  const [edits, setEdits] = useState<Record<string, Values>>({});
  const { value: loaded } = useAnswer(() => loadSystem(host.address, id), [id]);
  const fields = loaded?.id === id ? loaded.rules.fields : [];
  const rules = edits[id] ?? fillAll(fields);

  const [fault, setFault] = useState<Fault>();

  function setRules(changed: Values) {
    setEdits({ ...edits, [id]: changed });
    setFault(undefined);
  }

  function pointOut(error: unknown): never {
    const found = faultIn(fields, error);
    setFault(found);
    throw found ? new Error("A house rule needs putting right.") : error;
  }

  async function create(signal: AbortSignal) {
    if (fields.length > 0) setRules(tidied(fields, rules));
    const table = await host.ask(
      {
        type: "create_table",
        ...values,
        name: `${read(NAME, values.name)}`,
        system: id,
        gm_only: true,
        rules: asValues(readChanged(fields, rules)),
      },
      { signal },
    );
    if (signal.aborted) return "The table was made before you closed the dialog.";
    open(table.tokens.gm ?? "");
    return undefined;
  }

  function openEditor(preset?: string) {
    show(null);
    edit({ preset, table: values });
  }

  return (
    <ActionDialog
      title="New table"
      submit="Create the table"
      hosting={hosting}
      perform={(signal) => create(signal).catch(pointOut)}
    >
      <Fields fields={[NAME]} values={values} onChange={setValues} upFront="all" />
      <GameList systems={systems} chosen={id} onChoose={setId} onEdit={openEditor} />
      <Fields fields={EXTRAS} values={values} onChange={setValues} upFront="all" />
      <details>
        <summary>House rules and tables</summary>
        <p class="help">You can change these at any time.</p>
        <Fields fields={fields} values={rules} fault={fault} onChange={setRules} upFront="all" />
      </details>
    </ActionDialog>
  );
}
