/** Taking a table out of the panel: as a file or, where a tabletop blocks downloads, by copying. */
import { useRef, useState } from "preact/hooks";
import { type Panel, usePanel } from "./context.ts";
import { csv, type Layout, tabbed } from "./csv.ts";
import { copyText, saveFile } from "./sharing.tsx";
import { Dialog, Problem } from "./widgets.tsx";

/** A dialog, since some browsers copy only just after a click, and gathering the rows takes time. */
function CopyDialog({ title, text }: { title: string; text: string }) {
  const { show } = usePanel();
  const [copied, setCopied] = useState<boolean>();
  const box = useRef<HTMLParagraphElement>(null);
  return (
    <Dialog
      title={title}
      onClose={() => show(null)}
      onSubmit={async () => setCopied(await copyText(box.current, text))}
      alert={copied === false && <Problem>This browser would not copy. Select the text.</Problem>}
      footer={
        <button type="submit" class="primary">
          {copied ? "Copied" : "Copy"}
        </button>
      }
    >
      <p ref={box}>
        Copy it, and paste it into a spreadsheet. For a file, use your table's web page.
      </p>
      {copied === false && <textarea aria-label={title} readOnly rows={8} value={text} />}
    </Dialog>
  );
}

export function exportTable(
  { noDownloads, show }: Panel,
  from: Element,
  name: string,
  write: (layout: Layout) => string,
): void {
  if (noDownloads) show(<CopyDialog title={name} text={write(tabbed)} />);
  else saveFile(from, `${name}.csv`, write(csv));
}
