/** What this page keeps in the browser. Where storage is denied, it lasts until the page closes. */
import { useLayoutEffect, useState } from "preact/hooks";
import type { Theme } from "../ui/index.ts";

/** The server's base. Two servers behind one proxy share an origin, and so its storage. */
export const ADDRESS = new URL(".", location.href).href.replace(/\/$/, "");
const KEY = `vttbridge ${ADDRESS}`;

/** What the browser would not store. */
const held = new Map<string, string>();
const watchers = new Set<() => void>();

function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function changed() {
  for (const watcher of watchers) watcher();
}

// Another tab may have changed something, also while this page was in the back-forward cache.
addEventListener("storage", changed);
addEventListener("pageshow", changed);

/** Returns a function that stops it. */
export function watch(watcher: () => void) {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

/** Draws the component again whenever what is stored may have changed. */
export function useStorage() {
  const [, redraw] = useState({});
  useLayoutEffect(() => watch(() => redraw({})), []);
}

export function load<T>(name: string): T | undefined {
  const text = held.get(KEY + name) ?? withStorage((storage) => storage.getItem(KEY + name));
  try {
    return JSON.parse(text ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}

export function save(name: string, value: object) {
  const text = JSON.stringify(value);
  try {
    localStorage.setItem(KEY + name, text);
    held.delete(KEY + name);
  } catch {
    held.set(KEY + name, text);
  }
  changed();
}

export function erase(name: string) {
  held.delete(KEY + name);
  withStorage((storage) => storage.removeItem(KEY + name));
  changed();
}

export const survivesReload = (name: string) => !held.has(KEY + name);

export function namesFrom(prefix: string): string[] {
  const keys = new Set([...held.keys(), ...(withStorage(Object.keys) ?? [])]);
  return [...keys].filter((key) => key.startsWith(KEY + prefix)).map((k) => k.slice(KEY.length));
}

/** What belongs to this tab alone, and goes when it closes. */
export function loadInTab<T>(name: string): T | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(KEY + name) ?? "");
  } catch {
    return undefined;
  }
}

export function saveInTab(name: string, value: object | undefined) {
  try {
    // First, so that an older value does not stay where the new one will not fit.
    sessionStorage.removeItem(KEY + name);
    if (value) sessionStorage.setItem(KEY + name, JSON.stringify(value));
  } catch {
    // The page does without it.
  }
}

interface Settings {
  host: string;
  theme: Theme;
  thrownDice: boolean;
}

export const loadSettings = (): Settings => ({
  host: "",
  theme: "auto",
  thrownDice: false,
  ...load<Partial<Settings>>(""),
});

export const saveSettings = (changes: Partial<Settings>) =>
  save("", { ...loadSettings(), ...changes });
