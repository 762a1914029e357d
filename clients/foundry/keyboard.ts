// Keeps keys that are pressed in the module's window and cards from Foundry's hotkeys, where
// Delete removes the selected tokens and Space pauses the game.

const OURS = ".vttbridge-window .window-content, .vttbridge-card, .vttbridge-footer";

const partOf = ({ target }: Event) => (target as Element).closest?.(OURS) ?? null;

/** Foundry looks for this attribute on the focused element itself, and not on its parents. */
export function claimKeys(event: FocusEvent): void {
  if (partOf(event)) (event.target as Element).setAttribute("data-keyboard-focus", "true");
}

export function guardKeys(): void {
  let inUse: Element | null = null;
  function follow(event: Event) {
    // A click on words gives the focus to the nearest parent that can take it.
    if (event.type === "focusin" && (event.target as Element).contains(inUse)) return;
    inUse = partOf(event);
  }
  addEventListener("pointerdown", follow, true);
  addEventListener("focusin", follow, true);
  addEventListener("focusin", claimKeys, true);

  function guard(event: KeyboardEvent) {
    if (!inUse?.isConnected) return;
    const focused = event.target as HTMLElement;
    if (event.key === "Escape" && !focused.closest("[role=dialog], input, select, textarea")) {
      // The keyboard's way back to Foundry.
      inUse = null;
      focused.blur();
    } else if (focused.contains(inUse)) {
      // Nothing of ours has the focus after a click on words, or on a button that has since gone.
      event.stopImmediatePropagation();
    }
  }
  addEventListener("keydown", guard, true);
}
