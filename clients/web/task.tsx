import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Dialog, Problem } from "../ui/widgets.tsx";
import { messageOf } from "../ui/words.ts";

interface TaskProps {
  title: string;
  submit: string;
  /** A second button that closes it, where doing nothing is a choice of its own. */
  decline?: string;
  danger?: boolean;
  onClose(): void;
  /** What it throws is shown, and the dialog stays open. */
  perform(): Promise<void>;
  children: ComponentChildren;
}

/** A dialog whose button does something that takes a while and may fail. */
export function Task({ title, submit, decline, danger, onClose, perform, children }: TaskProps) {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  async function start() {
    if (busy) return;
    setBusy(true);
    setProblem("");
    await perform().catch((error) => setProblem(messageOf(error)));
    setBusy(false);
  }
  return (
    <Dialog
      title={title}
      onClose={onClose}
      onSubmit={start}
      alert={problem && <Problem>{problem}</Problem>}
      footer={
        <>
          {decline && (
            <button type="button" onClick={onClose}>
              {decline}
            </button>
          )}
          <button type="submit" class={danger ? "danger" : "primary"} disabled={busy}>
            {busy ? "Working…" : submit}
          </button>
        </>
      }
    >
      {children}
    </Dialog>
  );
}
