/**
 * Back closes an open dialog, which gets a history entry of its own for that. If the dialog closes
 * in another way the entry stays for the next one, and Back passes over it.
 */
import { newId } from "../sdk/wire.ts";
import { DIALOG_OPENED, type OpenDialog } from "../ui/widgets.tsx";

/** In both the dialog's entry, which is on `top`, and the page's entry below it. */
interface Mark {
  id: string;
  top?: boolean;
}

export const dialogMark = (): Mark | undefined => history.state?.dialog;

let dialogs: OpenDialog[] = [];
let current = dialogMark();
let next: (() => void) | undefined;

function addEntry() {
  if (dialogMark()?.top) return;
  const id = newId();
  current = { id, top: true };
  history.replaceState({ ...history.state, dialog: { id } }, "");
  history.pushState({ ...history.state, dialog: current }, "");
}

document.addEventListener(DIALOG_OPENED, (event) => {
  dialogs.push((event as CustomEvent<OpenDialog>).detail);
  addEntry();
});

/** Call on each `popstate`. True if it only went to or from a dialog's entry, on the same page. */
export function handledByDialog(onSamePage: () => void): boolean {
  const [from, to, then] = [current, dialogMark(), next];
  [current, next] = [to, undefined];
  if (!from || from.id !== to?.id) return false;
  onSamePage();
  dialogs = dialogs.filter(({ closed }) => !closed.aborted);
  if (then) then();
  else if (dialogs.length > 0) dialogs.pop()?.close();
  else if (!to.top) history.back();
  if (!then && dialogs.length > 0) addEntry();
  return true;
}

/** Leaves no dialog's entry behind, where Back would find it later. */
export function navigate(to: () => void) {
  const move = () => {
    to();
    current = dialogMark();
  };
  if (!dialogMark()?.top) return move();
  if (!next) history.back();
  next = move;
}
