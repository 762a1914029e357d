import { useState } from "preact/hooks";
import type { Shop } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useDraft } from "../form-state.ts";
import { useClosing, useId } from "../hooks.ts";
import { Dialog, Problem, Unsent } from "../widgets.tsx";
import { count, messageOf } from "../words.ts";
import { ImportReview } from "./import-review.tsx";
import { useImport } from "./importing.ts";

/** A web page's tables as rows. Its plain text would turn 7¹ into 71, and a line break into a row. */
function rowsOfPage(html: string): string | undefined {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  if (!body.querySelector("table :is(sup, br)")) return undefined;
  for (const gap of body.querySelectorAll("br")) gap.replaceWith(" ");
  for (const mark of body.querySelectorAll("sup")) {
    mark.replaceWith(mark.textContent.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(+digit)));
  }
  const text = (part: Element) => part.textContent.replace(/\s+/g, " ").trim();
  const parts = body.querySelectorAll("tr, caption, :is(p, h1, h2, h3, h4):not(table *)");
  return [...parts]
    .map((part) => (part.matches("tr") ? [...part.children].map(text).join("\t") : text(part)))
    .join("\n");
}

export function ImportDialog({ shop }: { shop: Shop }) {
  const { table, system, show, showError } = usePanel();
  const id = useId();
  const signal = useClosing();
  const [pasted, setPasted] = useDraft(`import ${shop.id}`);
  const [file, setFile] = useState<File>();
  const [failure, setFailure] = useState<unknown>();
  const [sending, setSending] = useState(false);
  const importing = useImport(shop.id, file ?? pasted);
  const { preview, busy, ready } = importing;

  function choose(text: string, chosen?: File) {
    setPasted(text);
    setFile(chosen);
    setFailure(undefined);
  }

  function paste(box: HTMLTextAreaElement, event: ClipboardEvent) {
    const rows = rowsOfPage(event.clipboardData?.getData("text/html") ?? "");
    if (!rows) return;
    event.preventDefault();
    box.setRangeText(rows, box.selectionStart, box.selectionEnd, "end");
    choose(box.value);
  }

  async function submit() {
    if (!ready || sending) return;
    setSending(true);
    try {
      await importing.send(signal);
      setPasted("");
      if (!signal.aborted) show(null);
    } catch (error) {
      (signal.aborted ? showError : setFailure)(error);
    }
    setSending(false);
  }

  const columns = ["Name", ...system.price.fields.slice(0, 1).map(({ label }) => label)];
  const problem = failure ?? importing.error;
  return (
    <Dialog
      title={`Import into ${shop.name}`}
      onClose={() => show(null)}
      onSubmit={submit}
      alert={
        problem ? <Problem>{messageOf(problem)}</Problem> : sending && <Unsent {...table.status} />
      }
      footer={
        <button type="submit" class="primary" disabled={!ready || sending}>
          {busy ? "Reading…" : ready ? `Import ${count(preview?.total ?? 0, "item")}` : "Import"}
        </button>
      }
    >
      <div class="field">
        <label for={id}>Paste a table, with its headings</label>
        <textarea
          id={id}
          rows={4}
          class="pasted-table"
          placeholder={`From a spreadsheet, a web page, a PDF or Markdown\n${columns.join("\t")}`}
          value={pasted}
          onPaste={(event) => paste(event.currentTarget, event)}
          onInput={(event) => choose(event.currentTarget.value)}
        />
      </div>
      <div class="field">
        <label for={`${id}-file`}>Or choose a file (xlsx, ods, CSV, TSV or Markdown)</label>
        <input
          id={`${id}-file`}
          type="file"
          accept=".csv,.tsv,.txt,.md,.xlsx,.ods"
          // So that a corrected file of the same name is read again.
          onClick={(event) => Object.assign(event.currentTarget, { value: "" })}
          onChange={(event) => choose("", event.currentTarget.files?.[0])}
        />
      </div>
      <ImportReview {...importing} />
    </Dialog>
  );
}
