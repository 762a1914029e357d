import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Status } from "../sdk/index.ts";
import type { Fact } from "./forms/values.ts";
import { useClosing, useId } from "./hooks.ts";
import { Icon } from "./icons.tsx";

interface DialogProps {
  title: string;
  children: ComponentChildren;
  /** Stays in view above the footer, however long the form. */
  alert?: ComponentChildren;
  footer?: ComponentChildren;
  onClose(): void;
  onSubmit?(): void;
}

/** An event that bubbles from each new dialog, so that a page can have Back close it. */
export const DIALOG_OPENED = "vttbridge-dialog";

export interface OpenDialog {
  close(): void;
  closed: AbortSignal;
}

/** It covers the panel alone: a native modal would freeze the tabletop around it. */
export function Dialog({ title, children, alert, footer, onClose, onSubmit }: DialogProps) {
  const id = useId();
  const backdrop = useRef<HTMLDivElement>(null);
  const [typing, setTyping] = useState<"none" | "unsaved" | "warned">("none");
  const closed = useClosing();
  const close = useRef(onClose);
  close.current = onClose;
  useLayoutEffect(() => {
    const box = backdrop.current;
    const detail: OpenDialog = { close: () => close.current(), closed };
    box?.dispatchEvent(new CustomEvent(DIALOG_OPENED, { bubbles: true, detail }));
    const opener = box?.ownerDocument.activeElement as HTMLElement | null;
    const behind = box?.closest(".vb")?.querySelector(".frame");
    behind?.setAttribute("inert", "");
    const empty = box?.querySelector<HTMLElement>(".body > .fields input[aria-required=true]");
    // A box in a closed fold cannot take the focus, which then stays on the dialog.
    box?.querySelector<HTMLElement>("[role=dialog]")?.focus();
    empty?.focus();
    return () => {
      behind?.removeAttribute("inert");
      // What the dialog did may have taken away the button that opened it.
      (opener?.isConnected ? opener : behind?.querySelector<HTMLElement>(".screen"))?.focus();
    };
  }, []);
  return (
    <div class="backdrop" ref={backdrop}>
      <div
        role="dialog"
        aria-modal="true"
        aria-labelledby={id}
        tabIndex={-1}
        onInput={() => onSubmit && setTyping("unsaved")}
        onPaste={() => onSubmit && setTyping("unsaved")}
        onClick={() => typing === "warned" && setTyping("unsaved")}
        onKeyDown={(event) => {
          if (event.key !== "Escape") return;
          event.stopPropagation();
          if (event.repeat || event.isComposing) return;
          if (typing === "unsaved") setTyping("warned");
          else onClose();
        }}
      >
        <form
          noValidate
          onSubmit={(event) => {
            event.preventDefault();
            // The button is about to be disabled, which would drop the focus out of the dialog.
            if (event.submitter?.matches(":focus")) event.currentTarget.parentElement?.focus();
            onSubmit?.();
          }}
        >
          <div class="top">
            <h2 id={id}>{title}</h2>
            <button type="button" class="icon" aria-label="Close" onClick={onClose}>
              <Icon name="close" />
            </button>
          </div>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
          <div class="body" tabIndex={0}>
            {children}
          </div>
          {(alert || footer) && (
            // A refusal can change what a button does between the halves of a double click.
            <div
              class="foot"
              onClickCapture={(event) => event.detail > 1 && event.preventDefault()}
            >
              {typing === "warned" && (
                <p class="help unsent" role="status">
                  Press Escape again to close this and lose what you typed.
                </p>
              )}
              {alert}
              {footer}
            </div>
          )}
        </form>
      </div>
    </div>
  );
}

export const Problem = ({ children }: { children: ComponentChildren }) => (
  <div class="problem" role="alert">
    {children}
  </div>
);

/** For a dialog that is waiting for an answer. */
export const Unsent = ({ state }: Status) =>
  state === "online" ? null : (
    <p class="help unsent" role="status">
      The server cannot be reached. This is sent when it is back, unless you close it first.
    </p>
  );

/** In place of what only the server can give, while it is away. */
export const Offline = ({ status, what }: { status: Status; what: string }) =>
  status.state === "offline" ? (
    <Empty title={`${what} cannot load while the server is away`}>
      <p>The page keeps trying, so there is no need to reload.</p>
    </Empty>
  ) : null;

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h3>{title}</h3>
      {children}
    </div>
  );
}

export interface Action {
  label: string;
  act(): void;
  primary?: boolean;
}

/** A screen reader meets a button without its row, so its name says which: "Sell, Rope". */
export const nameFor = (label: string, of: string) =>
  label.includes(of) ? label : `${label}, ${of}`;

/** An arrow between two values, which a screen reader would skip or call "right arrow". */
export const To = () => (
  <span role="img" aria-label="to">
    →
  </span>
);

function Buttons({ actions, of }: { actions: Action[]; of: string }) {
  return (
    <>
      {actions.map(({ label, act, primary }) => (
        <button
          key={label}
          type="button"
          class={primary ? "small primary" : "small"}
          aria-label={nameFor(label, of)}
          onClick={act}
        >
          {label}
        </button>
      ))}
    </>
  );
}

interface ActionsProps {
  /** Further buttons, which come first and wrap together with these. */
  children?: ComponentChildren;
  /** What the buttons act on. It ends each one's name, and may be empty. */
  of: string;
  /** Only the folded buttons act on `of`. */
  foldOnly?: boolean;
  shown?: Action[];
  folded?: Action[];
}

/** The end of a wrapping row: a few buttons, and the rare ones on a line that unfolds below. */
export function Actions({ of, foldOnly, shown = [], folded = [], children }: ActionsProps) {
  const [open, setOpen] = useState(false);
  const toggle = useRef<HTMLButtonElement>(null);
  const folding = ({ act, ...rest }: Action): Action => ({
    ...rest,
    act() {
      // A dialog returns the focus to where it was, and this button is about to go.
      toggle.current?.focus();
      setOpen(false);
      act();
    },
  });
  return (
    <>
      <div class="actions">
        {children}
        <Buttons actions={shown} of={foldOnly ? "" : of} />
        {folded.length > 0 && (
          <button
            type="button"
            class="icon"
            ref={toggle}
            aria-label={`More for ${of}`}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            <Icon name="more" />
          </button>
        )}
      </div>
      {open && (
        <div class="unfolded">
          <Buttons actions={folded.map(folding)} of={of} />
        </div>
      )}
    </>
  );
}

export function Facts({ facts }: { facts: Fact[] }) {
  if (facts.length === 0) return null;
  return (
    <dl class="facts">
      {facts.map(({ label, text }, index) => (
        <div key={index}>
          <dt>{label}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The first of a long list, and a button for more. */
export function useShowMore<T>(all: readonly T[], step: number): [T[], ComponentChildren] {
  const [most, setMost] = useState(step);
  const more = all.length > most && (
    <button type="button" class="link" onClick={() => setMost(most * 4)}>
      Show more ({all.length - most} left)
    </button>
  );
  return [all.slice(0, most), more];
}

const STATES = {
  connecting: "Connecting…",
  online: "Live",
  offline: "Reconnecting…",
  closed: "Disconnected",
};

export const Connection = ({ status }: { status: Status }) => (
  <span class={`connection ${status.state}`} role="status">
    {STATES[status.state]}
  </span>
);
