// Foundry's hotkeys. They rest only in an input, a button of a form, or an element that itself says so.
function resting() {
  const focused = document.activeElement;
  if (focused.matches("[data-keyboard-focus]")) return focused.dataset.keyboardFocus !== "false";
  return focused.matches("input, select, textarea, form button") || focused.isContentEditable;
}

export function keyboardFor({ fault }) {
  /** What the core's own hotkeys have done. */
  const done = [];
  const core = { Delete: "delete tokens", Backspace: "delete tokens", Space: "pause", ArrowDown: "move tokens", Escape: "dismiss" };
  const bindings = Object.entries(core).map(([key, action]) => ({ editable: [{ key }], onDown: () => done.push(action) }));
  let closed = false;

  addEventListener("keydown", (event) => {
    if (resting()) return;
    const held = Object.entries({ Alt: event.altKey, Control: event.ctrlKey, Shift: event.shiftKey }).flatMap(([name, down]) => (down ? name : []));
    const matches = ({ key, modifiers = [] }) => key === event.code && `${modifiers.toSorted()}` === `${held}`;
    if (bindings.some(({ editable, onDown }) => editable.some(matches) && onDown({ event }))) event.preventDefault();
  });

  function register(_module, _action, binding) {
    if (closed) fault("Keybindings must be registered during init");
    game.i18n.format(binding.name, {});
    bindings.push(binding);
  }

  return { done, keybindings: { register }, endInit: () => (closed = true) };
}
