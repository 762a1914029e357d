/** A box for a formula, which reads itself back in words and offers the names that it can use. */
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import {
  changeableAt,
  FUNCTIONS,
  inserted,
  inWords,
  type NameGroup,
  namesAt,
  SIGNS,
  templateInWords,
} from "../names.ts";
import { type Row, rowsOf, textOf, valueAt } from "../rows.ts";
import { useForm } from "./context.ts";

/** The options of each list that the formula names, or that its effect sets. */
function optionsFor(game: Row, path: string, groups: NameGroup[], text: string): NameGroup[] {
  const words: string[] = text.match(/[\w.]+/g) ?? [];
  const target = path.endsWith(".to") && valueAt(game, path.replace(/to$/, "field"));
  const names = [...groups.flatMap((group) => group.names), ...changeableAt(game, path)];
  const fields = names.filter((name) => name.text === target || words.includes(name.text));
  return [...new Set(fields.map(({ field }) => field))].flatMap((field) => {
    const options = rowsOf(field?.kind === "choice" && field.options).filter(({ id }) => id);
    const names = options.map(({ id, label }) => ({ text: `"${id}"`, label: textOf(label) }));
    return names.length > 0 ? [{ label: textOf(field?.label), names }] : [];
  });
}

interface FormulaProps {
  path: string;
  label: string;
  /** It is text, with any formulas in braces. */
  template: boolean;
  input: JSX.TextareaHTMLAttributes<HTMLTextAreaElement>;
}

export function Formula({ path, label, template, input }: FormulaProps) {
  const { root, set, picking, pick, mistakes } = useForm();
  const text = `${valueAt(root, path) ?? ""}`;
  const box = useRef<HTMLTextAreaElement>(null);
  // Where names go. Until the box has been used, that is its end.
  const selection = useRef<[number, number]>();
  const moved = useRef(false);
  useLayoutEffect(() => {
    const area = box.current;
    if (!area) return;
    if (moved.current && selection.current) area.setSelectionRange(...selection.current);
    moved.current = false;
    // It grows with the formula, which a phone would cut short.
    area.style.height = "0";
    area.style.height = `${area.scrollHeight + 2}px`;
  });

  function insert(piece: string, click: MouseEvent) {
    const next = inserted(text, selection.current ?? [text.length, text.length], piece);
    selection.current = [next.caret, next.caret];
    moved.current = true;
    set({ [path]: next.text });
    // On a phone, the keyboard would cover the names.
    if ((click as PointerEvent).pointerType === "mouse") box.current?.focus();
  }

  const open = picking === path;
  const names = open ? namesAt(root, path) : [];
  const groups = template
    ? names
    : [
        ...names,
        { label: "Signs", names: SIGNS },
        ...optionsFor(root, path, names, text),
        { label: "Functions", names: FUNCTIONS },
      ];
  const words = (template ? templateInWords : inWords)(text, root, path);
  const says =
    /[a-z]/i.test(text) && words !== text.trim() && !mistakes.some((one) => one.path === path);
  return (
    <>
      <div class="formula-box">
        <textarea
          {...input}
          rows={1}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          ref={box}
          class={template ? undefined : "code"}
          spellcheck={template}
          autocapitalize={template ? undefined : "off"}
          onBlur={({ currentTarget: { selectionStart, selectionEnd } }) => {
            selection.current = [selectionStart ?? 0, selectionEnd ?? 0];
          }}
        />
        <button
          type="button"
          class="small"
          aria-label={`Insert into ${label}`}
          aria-expanded={open}
          onClick={() => pick(open ? "" : path)}
        >
          Insert
        </button>
      </div>
      {/* While names are picked, the line stays, so that none moves under a finger. */}
      {(says || open) && <p class="reads">{words}</p>}
      {open && (
        <div class="names">
          {groups.map((group, n) => (
            <fieldset key={n}>
              <legend>{group.label}</legend>
              {group.names.map((name) => (
                <button
                  key={name.text}
                  type="button"
                  title={name.text}
                  onClick={(event) => insert(template ? `{${name.text}}` : name.text, event)}
                >
                  {name.label}
                </button>
              ))}
            </fieldset>
          ))}
        </div>
      )}
    </>
  );
}
