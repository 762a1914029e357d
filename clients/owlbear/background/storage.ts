import OBR from "@owlbear-rodeo/sdk";
import { effect, type Signal, signal } from "@preact/signals";
import { ADDRESS } from "../bridge.ts";

/** False where the browser denies storage to frames from another site. */
export const canStore = signal(true);

function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    canStore.value = false;
    return undefined;
  }
}

/**
 * A text kept for this server, room and Owlbear player, or else for as long as the page lasts.
 * `onForgotten` hears that another tab has erased it.
 */
export function storedText(name: string, onForgotten?: () => void): Signal<string> {
  const key = `vttbridge ${ADDRESS} ${OBR.room.id} ${OBR.player.id} ${name}`;
  const text = signal(withStorage((storage) => storage.getItem(key)) ?? "");
  effect(() => {
    const value = text.value;
    withStorage((storage) => (value ? storage.setItem(key, value) : storage.removeItem(key)));
  });
  addEventListener("storage", (event) => {
    if (event.key === key && event.newValue === null) onForgotten?.();
  });
  return text;
}
