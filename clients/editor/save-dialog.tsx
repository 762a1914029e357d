import { WorkingDialog, type WorkingDialogProps } from "../ui/working-dialog.tsx";

interface SaveDialogProps extends Omit<WorkingDialogProps, "work" | "decline"> {
  /** It passes `signal` on, so that closing the dialog cancels it. What it throws is shown. */
  save(signal: AbortSignal): Promise<void>;
}

export function SaveDialog({ save, ...dialog }: SaveDialogProps) {
  const saveOnce = (signal: AbortSignal) => save(signal).then(() => false);
  return <WorkingDialog {...dialog} decline="Back" work={saveOnce} />;
}
