/** Copying links and codes, and saving files. */
import { useRef, useState } from "preact/hooks";
import { encode } from "uqr";
import type { Table } from "../sdk/index.ts";
import { useExpiring } from "./hooks.ts";
import { nameFor } from "./widgets.tsx";

export const isLoopback = (url: string) =>
  /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$)/i.test(url);

/** A server with no public address makes loopback links. Those get this page's address instead. */
export function shareable(table: Pick<Table, "address">, url: string): string {
  return isLoopback(url) && !isLoopback(table.address)
    ? url.replace(/^https?:\/\/[^/]+/, table.address)
    : url;
}

export function saveFile(from: Element, name: string, contents: BlobPart) {
  const link = from.ownerDocument.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Whether the browser did copy it. */
export async function copyText(from: Element | null, text: string): Promise<boolean> {
  const page = from?.ownerDocument ?? document;
  try {
    await (page.defaultView ?? window).navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Pages on plain http have no clipboard API.
    const put = (event: ClipboardEvent) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    page.addEventListener("copy", put);
    const copied = page.execCommand("copy");
    page.removeEventListener("copy", put);
    return copied;
  }
}

function QrCode({ text }: { text: string }) {
  const { data, size } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code of the link">
      <path d={squares.join("")} />
    </svg>
  );
}

interface CopyableProps {
  label: string;
  text: string;
  qr?: boolean;
  /** Leave it to another link in the same list to say where they work. */
  noNote?: boolean;
}

/** Masked until asked for, since the screen may be on stream. Copying does not unmask it. */
export function Copyable({ label, text, qr, noNote }: CopyableProps) {
  const [shown, setShown] = useState(false);
  const [copied, setCopied] = useExpiring<boolean>(4000);
  const box = useRef<HTMLDivElement>(null);

  const copy = async () => setCopied(await copyText(box.current, text));

  const showing = shown ? "Hide" : qr ? "Show, with QR code" : "Show";
  const copying = copied ? "Copied" : "Copy";
  return (
    <div class="copyable" ref={box}>
      <div class="row">
        <input
          type="text"
          readOnly
          // Masked, it would be read out as a row of bullets.
          tabIndex={shown ? 0 : -1}
          aria-label={label}
          value={shown ? text : "•".repeat(24)}
          onFocus={(event) => shown && event.currentTarget.select()}
        />
        <button type="button" aria-label={nameFor(showing, label)} onClick={() => setShown(!shown)}>
          {showing}
        </button>
        <button
          type="button"
          class={isLoopback(text) ? undefined : "primary"}
          aria-label={nameFor(copying, label)}
          onClick={copy}
        >
          {copying}
        </button>
      </div>
      {copied === false && <p class="help">This browser would not copy. Show it and select it.</p>}
      {shown && qr && <QrCode text={text} />}
      {isLoopback(text) && !noNote && (
        <p class="note">
          <span class="tag ruling">This computer only</span> It works elsewhere once the host
          chooses Share online.
        </p>
      )}
    </div>
  );
}
