import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useChanges, useClosing } from "../ui/hooks.ts";
import { Dialog, Problem, Unsent } from "../ui/widgets.tsx";
import { messageOf } from "../ui/words.ts";
import type { HostDialogs } from "./hosting.ts";

interface ActionDialogProps {
  hosting: HostDialogs;
  title: string;
  submit: string;
  /** A second button that closes it, where doing nothing is a choice of its own. */
  decline?: string;
  danger?: boolean;
  /** There is nothing to agree to yet. */
  disabled?: boolean;
  /**
   * It passes `signal` on, so that closing the dialog cancels it. What it throws is shown. If it
   * returns a notice, the dialog closes and the page reports that.
   */
  perform(signal: AbortSignal): Promise<string | undefined>;
  children: ComponentChildren;
}

/** A dialog whose button does something that takes a while and may fail. */
export function ActionDialog(props: ActionDialogProps) {
  const { hosting, title, submit, decline, danger, disabled, perform, children } = props;
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const closing = useClosing();
  useChanges(hosting.host);
  const close = () => hosting.show(null);
  async function start() {
    if (busy || disabled) return;
    setBusy(true);
    setProblem("");
    try {
      const notice = await perform(closing);
      if (notice !== undefined) hosting.report(notice);
      if (notice !== undefined && !closing.aborted) close();
    } catch (error) {
      if (closing.aborted) hosting.report(messageOf(error));
      else setProblem(messageOf(error));
    }
    setBusy(false);
  }
  return (
    <Dialog
      title={title}
      onClose={close}
      onSubmit={start}
      alert={problem ? <Problem>{problem}</Problem> : busy && <Unsent {...hosting.host.status} />}
      footer={
        <>
          {decline && (
            <button type="button" onClick={close}>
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
