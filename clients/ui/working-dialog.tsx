import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Status } from "../sdk/index.ts";
import { useClosing } from "./hooks.ts";
import { Dialog, Problem, Unsent } from "./widgets.tsx";
import { messageOf } from "./words.ts";

export interface WorkingDialogProps {
  title: string;
  submit: string;
  /** A second button that closes it, where doing nothing is a choice of its own. */
  decline?: string;
  status: Status;
  danger?: boolean;
  /** There is nothing to agree to yet. */
  disabled?: boolean;
  /**
   * It passes `signal` on, so that closing the dialog cancels it. What it throws is shown.
   * Otherwise it returns whether the button can be pressed again.
   */
  work(signal: AbortSignal): Promise<boolean>;
  onClose(): void;
  children: ComponentChildren;
}

/** A dialog whose button does something that takes a while and may fail. */
export function WorkingDialog(props: WorkingDialogProps) {
  const { title, submit, decline, status, danger, disabled, work, onClose, children } = props;
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const closing = useClosing();
  async function start() {
    if (busy || disabled) return;
    setBusy(true);
    setProblem("");
    try {
      if (await work(closing)) setBusy(false);
    } catch (error) {
      setProblem(messageOf(error));
      setBusy(false);
    }
  }
  return (
    <Dialog
      title={title}
      onClose={onClose}
      onSubmit={start}
      alert={problem ? <Problem>{problem}</Problem> : busy && <Unsent {...status} />}
      footer={
        <>
          {decline && (
            <button type="button" onClick={onClose}>
              {decline}
            </button>
          )}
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
