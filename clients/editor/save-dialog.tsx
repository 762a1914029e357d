import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Status } from "../sdk/index.ts";
import { useClosing } from "../ui/hooks.ts";
import { Dialog, Problem, Unsent } from "../ui/widgets.tsx";
import { messageOf } from "../ui/words.ts";

interface SaveDialogProps {
  title: string;
  submit: string;
  status: Status;
  danger?: boolean;
  disabled?: boolean;
  /** It passes `signal` on, so that closing the dialog cancels it. What it throws is shown. */
  save(signal: AbortSignal): Promise<void>;
  onClose(): void;
  children: ComponentChildren;
}

export function SaveDialog(props: SaveDialogProps) {
  const { title, submit, status, danger, disabled, save, onClose, children } = props;
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const closing = useClosing();
  async function start() {
    if (busy || disabled) return;
    setBusy(true);
    setProblem("");
    await save(closing).catch((error) => {
      setProblem(messageOf(error));
      setBusy(false);
    });
  }
  return (
    <Dialog
      title={title}
      onClose={onClose}
      onSubmit={start}
      alert={problem ? <Problem>{problem}</Problem> : busy && <Unsent {...status} />}
      footer={
        <>
          <button type="button" onClick={onClose}>
            Back
          </button>
          <button type="submit" class={danger ? "danger" : "primary"} disabled={busy || disabled}>
            {busy ? "Working…" : submit}
          </button>
        </>
      }
    >
      {children}
    </Dialog>
  );
}
