import { useChanges } from "../ui/hooks.ts";
import { messageOf } from "../ui/words.ts";
import { WorkingDialog, type WorkingDialogProps } from "../ui/working-dialog.tsx";
import type { HostDialogs } from "./hosting.ts";

interface ActionDialogProps extends Omit<WorkingDialogProps, "work" | "status" | "onClose"> {
  hosting: HostDialogs;
  /**
   * It passes `signal` on, so that closing the dialog cancels it. What it throws is shown. If it
   * returns a notice, the dialog closes and the page reports that.
   */
  perform(signal: AbortSignal): Promise<string | undefined>;
}

/** One of the host's operations. The page reports its result, even once the dialog is closed. */
export function ActionDialog({ hosting, perform, ...dialog }: ActionDialogProps) {
  useChanges(hosting.host);
  const close = () => hosting.show(null);
  async function work(closing: AbortSignal) {
    try {
      const notice = await perform(closing);
      if (notice !== undefined) hosting.report(notice);
      if (notice !== undefined && !closing.aborted) close();
    } catch (error) {
      if (!closing.aborted) throw error;
      hosting.report(messageOf(error));
    }
    return true;
  }
  return <WorkingDialog {...dialog} status={hosting.host.status} onClose={close} work={work} />;
}
