/** What a seat has chosen or half typed. It outlasts the screen that it was entered on. */
import { useState } from "preact/hooks";
import { type FormState, type Panel, usePanel } from "./context.ts";

/** The default, for a page that stays loaded while it is connected. */
export const PAGE_FORM_STATE: FormState = new Map();

/** How long a text outlasts its page: not at all, across a reload, or into new tabs too. */
type Lifetime = "page" | "tab" | "browser";

/** A new tab starts from the latest choice, and from then on no other tab can change its own. */
function load(key: string): string | undefined {
  try {
    const text = sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? undefined;
    if (text) sessionStorage.setItem(key, text);
    return text;
  } catch {
    return undefined;
  }
}

function store(key: string, text: string, lifetime: Lifetime) {
  try {
    if (lifetime !== "page") sessionStorage.setItem(key, text);
    if (lifetime === "browser") localStorage.setItem(key, text);
  } catch {
    // Where storage is denied, the choice lasts until the page closes.
  }
}

export function keptText(
  { state, formState, redraw }: Pick<Panel, "state" | "formState" | "redraw">,
  name: string,
  lifetime: Lifetime,
) {
  const key = `vttbridge choice ${state.table} ${state.seat.id} ${name}`;
  if (lifetime !== "page" && !formState.has(key)) formState.set(key, load(key) ?? "");
  function set(text: string) {
    formState.set(key, text);
    store(key, text, lifetime);
    redraw();
  }
  const get = () => formState.get(key) ?? "";
  return [get(), set, get] as const;
}

/** Kept until the page closes, and never stored: it may be a secret. */
export function useDraft(name: string) {
  const [, setDrawn] = useState({});
  return keptText({ ...usePanel(), redraw: () => setDrawn({}) }, name, "page");
}

/** Kept across reloads too, and shared by the whole panel. */
export const useChoice = (name: string) => keptText(usePanel(), name, "browser");
