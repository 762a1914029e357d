import { useState } from "preact/hooks";
import type { ImportPreview, Shop } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { Labelled } from "../forms/fields.tsx";
import { useAnswer, useClosing, useId } from "../hooks.ts";
import { newField } from "../schema.ts";
import { Dialog, Problem } from "../widgets.tsx";
import { count, messageOf, numeral } from "../words.ts";

const REPLACE = newField("replace", "flag", { label: "Remove what the shop has now" });

function Preview({ wares, total, problems, remarks }: ImportPreview) {
  return (
    <>
      {problems.length > 0 && (
        <Problem>
          <b>Nothing can be imported until this is put right:</b>
          {problems.map((problem) => (
            <p key={problem}>{problem}</p>
          ))}
        </Problem>
      )}
      {remarks.map((remark) => (
        <p key={remark} class="note">
          {remark}
        </p>
      ))}
      {wares.length > 0 && (
        <table class="preview">
          <thead>
            <tr>
              <th scope="col">Item</th>
              <th scope="col">Price</th>
              <th scope="col">Stock</th>
            </tr>
          </thead>
          <tbody>
            {wares.map((ware, index) => (
              <tr key={index}>
                <td>
                  {ware.name} {ware.hidden && <span class="tag">Hidden</span>}
                  <p class="help">{ware.note}</p>
                </td>
                <td>{ware.price_text}</td>
                <td>{ware.stock == null ? "No limit" : numeral(ware.stock)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {total > wares.length && <p class="help">And {numeral(total - wares.length)} more.</p>}
    </>
  );
}

export function ImportDialog({ shop }: { shop: Shop }) {
  const { table, system, show, showError } = usePanel();
  const id = useId();
  const signal = useClosing();
  const [source, setSource] = useState<File | string>("");
  const [replace, setReplace] = useState<unknown>(false);
  const [failure, setFailure] = useState<unknown>();
  const [sending, setSending] = useState(false);
  // The server keeps one file for each connection, so a reading must end before the next starts.
  const [readings] = useState(() => ({ last: Promise.resolve() as Promise<unknown> }));

  function preview() {
    const file = typeof source === "string" ? new File([source], "pasted rows") : source;
    const reading = readings.last.then(async () => {
      await table.upload(new Uint8Array(await file.arrayBuffer()));
      return table.ask({ type: "preview_import", filename: file.name });
    });
    readings.last = reading.catch(() => null);
    return reading;
  }
  const { value, error, busy } = useAnswer(source ? preview : null, [source]);
  const ready = value && !busy && !sending && value.total > 0 && value.problems.length === 0;

  function choose(next: File | string) {
    setSource(next);
    setFailure(undefined);
  }

  async function submit() {
    if (!ready) return;
    setSending(true);
    await table.send({ type: "import_shop", shop: shop.id, replace }, { signal }).then(
      () => signal.aborted || show(null),
      (error) => (signal.aborted ? showError : setFailure)(error),
    );
    setSending(false);
  }

  const needed = system.price.fields.filter((field) => field.required);
  const columns = ["Name", ...needed.map(({ label }) => label)];
  const problem = failure ?? error;
  return (
    <Dialog
      title={`Import into ${shop.name}`}
      onClose={() => show(null)}
      onSubmit={submit}
      alert={problem ? <Problem>{messageOf(problem)}</Problem> : null}
      footer={
        <button type="submit" class="primary" disabled={!ready}>
          {busy ? "Reading…" : ready ? `Import ${count(value.total, "item")}` : "Import"}
        </button>
      }
    >
      <p class="muted">
        Start with a row of headings: {columns.join(", ")}. Stock, Hidden and Note are optional.
      </p>
      <div class="field">
        <label for={`${id}-file`}>A spreadsheet (xlsx, ods, CSV or TSV)</label>
        <input
          id={`${id}-file`}
          type="file"
          accept=".csv,.tsv,.txt,.xlsx,.ods"
          // So that a corrected file of the same name is read again.
          onClick={(event) => Object.assign(event.currentTarget, { value: "" })}
          onChange={(event) => choose(event.currentTarget.files?.[0] ?? "")}
        />
      </div>
      <div class="field">
        <label for={id}>Or paste rows</label>
        <textarea
          id={id}
          rows={4}
          placeholder={columns.join("\t")}
          value={typeof source === "string" ? source : ""}
          onInput={(event) => choose(event.currentTarget.value)}
        />
      </div>
      <Labelled field={REPLACE} value={replace} onChange={setReplace} />
      {value && <Preview {...value} />}
    </Dialog>
  );
}
