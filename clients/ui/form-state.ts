/** What a seat has chosen or half typed. It outlasts the screen that it was entered on. */
import { useState } from "preact/hooks";
import { type FormState, usePanel } from "./context.ts";

/** The default, for a page that stays loaded while it is connected. */
export const PAGE_FORM_STATE: FormState = new Map();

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

function store(key: string, text: string) {
  try {
    sessionStorage.setItem(key, text);
    localStorage.setItem(key, text);
  } catch {
    // Where storage is denied, the choice lasts until the page closes.
  }
}

function useText(name: string, stored: boolean) {
  const { state, formState } = usePanel();
  const [, redraw] = useState({});
  const key = `vttbridge choice ${state.table} ${state.seat.id} ${name}`;
  if (stored && !formState.has(key)) formState.set(key, load(key) ?? "");
  function set(text: string) {
    formState.set(key, text);
    if (stored) store(key, text);
    redraw({});
  }
  const get = () => formState.get(key) ?? "";
  return [get(), set, get] as const;
}

/** Kept until the page closes, and never stored: it may be a secret. */
export const useDraft = (name: string) => useText(name, false);

/** Kept across reloads too. */
export const useChoice = (name: string) => useText(name, true);
