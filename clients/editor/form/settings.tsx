/** Settings that hold others: sections, groups and lists. They nest, so they share a file. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../../ui/icons.tsx";
import { nameFor } from "../../ui/widgets.tsx";
import { pasted } from "../paste.ts";
import { titleOf } from "../read.ts";
import { isBlank, joined, type Row, rowOf, rowsOf, valueAt } from "../rows.ts";
import { type Place, type Setting, settingsAt } from "../setting.ts";
import { useForm } from "./context.ts";
import { Boxes, Field, Mistakes, type SettingProps } from "./field.tsx";
import { useFold } from "./fold.ts";

const pathsOf = (settings: Setting[], at: Place) => settings.map(({ key }) => joined(at.path, key));
const drawn = (parts: Setting["parts"], at: Place) =>
  settingsAt(parts, at).filter(({ kind }) => kind !== "hidden");

function One({ setting, at }: SettingProps) {
  const { kind, key, parts } = setting;
  if (kind === "section") return <Section {...{ setting, at }} />;
  if (kind === "list" || kind === "grid") return <List {...{ setting, at }} />;
  if (kind === "cards" || kind === "picks") return <Boxes {...{ setting, at }} />;
  if (kind !== "group") return <Field {...{ setting, at }} />;
  const inner = { root: at.root, row: rowOf(valueAt(at.row, key)), path: joined(at.path, key) };
  return (
    <div class="group" data-path={inner.path}>
      <Mistakes paths={[inner.path]} />
      <Settings parts={parts} at={inner} of={setting.label} />
    </div>
  );
}

const Each = ({ settings, at }: { settings: Setting[]; at: Place }) => (
  <>
    {settings.map((setting) => (
      <One key={setting.key || setting.label} {...{ setting, at }} />
    ))}
  </>
);

interface SettingsProps {
  parts: Setting["parts"];
  at: Place;
  /** The section or entry that they belong to. */
  of?: string;
}

/** A rare setting that is in use is shown with the others, so that no rule is out of sight. */
export function Settings({ parts, at, of = "" }: SettingsProps) {
  const all = drawn(parts, at);
  const [inUse] = useState(() =>
    all.flatMap(({ key, kind }) => (kind === "id" || isBlank(valueAt(at.row, key)) ? [] : [key])),
  );
  const rare = all.filter(({ key, rare }) => rare && !inUse.includes(key));
  const { open, toggle } = useFold(pathsOf(rare, at));
  return (
    <div class="settings">
      <Each settings={all.filter((setting) => !rare.includes(setting))} at={at} />
      {rare.length > 0 && (
        <button
          type="button"
          class="link more"
          aria-label={nameFor("More settings", of)}
          aria-expanded={open}
          onClick={toggle}
        >
          More settings
        </button>
      )}
      {open && <Each settings={rare} at={at} />}
    </div>
  );
}

interface FoldProps {
  title: string;
  summary: string;
  fold: ReturnType<typeof useFold>;
}

const FoldButton = ({ title, summary, fold }: FoldProps) => (
  <button type="button" class="fold" aria-expanded={fold.open} onClick={fold.toggle}>
    {title && <b>{title}</b>} <span class={title ? "help" : undefined}>{summary}</span>{" "}
    {fold.faulty && !fold.open && <span class="tag loss">Mistake</span>}
  </button>
);

function Section({ setting: { label, help, parts, summary }, at }: SettingProps) {
  const fold = useFold(pathsOf(settingsAt(parts, at), at));
  return (
    <section class={summary ? "box part" : "box"} aria-label={label}>
      <h2>{summary ? <FoldButton title={label} summary={summary(at)} fold={fold} /> : label}</h2>
      {help && <p class="help">{help}</p>}
      {(fold.open || !summary) && <Settings parts={parts} at={at} of={label} />}
    </section>
  );
}

interface EntryProps extends SettingProps {
  index: number;
  isNew: boolean;
  /** Its buttons. */
  children: ComponentChildren;
}

function FoldedEntry({ setting, at, index, isNew, children }: EntryProps) {
  const fold = useFold([at.path], isNew);
  const summary = setting.summary?.(at) ?? "";
  const isNamed = drawn(setting.parts, at).some(({ key }) => key === "label" || key === "id");
  const title = isNamed || !summary ? titleOf(setting, at.row, index) : "";
  return (
    <li class="folding" data-path={at.path} aria-label={titleOf(setting, at.row, index)}>
      <FoldButton {...{ title, summary, fold }} />
      {fold.open && (
        <>
          <Mistakes paths={[at.path]} />
          <Settings parts={setting.parts} at={at} of={titleOf(setting, at.row, index)} />
          {children}
        </>
      )}
    </li>
  );
}

function GridRow(
  props: EntryProps & { onPaste(text: string, columns: Setting[], n: number): void },
) {
  const { setting, at, index, onPaste, children } = props;
  const all = drawn(setting.parts, at);
  const [columns, rare] = [all.filter((one) => !one.rare), all.filter((one) => one.rare)];
  const { open, toggle } = useFold(pathsOf(rare, at));
  function paste(event: ClipboardEvent, column: number) {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!/[\t\n]/.test(text.trim())) return;
    event.preventDefault();
    // Or else the id of the row that was here would go on following its name.
    (event.target as HTMLElement).blur();
    onPaste(text, [...columns, ...rare.filter(({ kind }) => kind !== "id")], column);
  }
  return (
    <li class={columns.length > 3 ? "cells many" : "cells"} data-path={at.path}>
      <div>
        {columns.map((column, n) => (
          <div key={column.key} class={`cell-${column.kind}`} onPaste={(event) => paste(event, n)}>
            <Field setting={column} at={at} row={index + 1} />
          </div>
        ))}
      </div>
      <button
        type="button"
        class="icon"
        aria-label={`More for row ${index + 1}`}
        aria-expanded={open}
        onClick={toggle}
      >
        <Icon name="more" />
      </button>
      <Mistakes paths={[at.path, ...pathsOf(columns, at)]} />
      {open && (
        <div class="settings">
          <Each settings={rare} at={at} />
          {children}
        </div>
      )}
    </li>
  );
}

let lastKey = 0;

function List({ setting, at }: SettingProps) {
  const { label, help, kind, noun, max = Infinity } = setting;
  const { set } = useForm();
  const path = joined(at.path, setting.key);
  const rows = rowsOf(valueAt(at.row, setting.key));
  // A row's key moves with it, so that what is unfolded and focused moves too.
  const [keys] = useState<number[]>([]);
  while (keys.length < rows.length) keys.push(++lastKey);
  keys.length = rows.length;
  const [added, setAdded] = useState<number>();
  const box = useRef<HTMLFieldSetElement>(null);
  const toFocus = useRef<() => Element | null | undefined>();
  useLayoutEffect(() => {
    (toFocus.current?.() as HTMLElement | undefined)?.focus();
    toFocus.current = undefined;
  });
  const put = (next: Row[]) => set({ [path]: next.length > 0 ? next : undefined });

  function add() {
    const index = setting.lastStays ? Math.max(0, rows.length - 1) : rows.length;
    keys.splice(index, 0, ++lastKey);
    setAdded(lastKey);
    toFocus.current = () =>
      box.current?.querySelector(`[data-path="${path}[${index}]"] :is(input, select, textarea)`);
    put([...rows.slice(0, index), setting.start ?? {}, ...rows.slice(index)]);
  }

  function move(from: number, to: number, button: HTMLElement) {
    const next = [...rows];
    for (const list of [next, keys] as unknown[][]) list.splice(to, 0, ...list.splice(from, 1));
    toFocus.current = () => button;
    put(next);
  }

  function remove(index: number) {
    keys.splice(index, 1);
    toFocus.current = () => box.current?.querySelector(":scope > .row > button");
    put(rows.filter((_, n) => n !== index));
  }

  const Entry = kind === "grid" ? GridRow : FoldedEntry;
  return (
    <fieldset class={`rows is-${kind}`} data-path={path} ref={box}>
      {label && <legend>{label}</legend>}
      {help && <p class="help">{help}</p>}
      <ul>
        {rows.map((row, index) => (
          <Entry
            key={keys[index]}
            {...{ setting, index }}
            at={{ root: at.root, row, path: `${path}[${index}]` }}
            isNew={keys[index] === added}
            onPaste={(text: string, columns: Setting[], column: number) =>
              put(pasted(setting, columns, rows, text, [index, column]))
            }
          >
            <div class="row moves">
              {index > 0 && (
                <button
                  type="button"
                  class="link"
                  aria-label={nameFor("Move up", titleOf(setting, row, index))}
                  onClick={(event) => move(index, index - 1, event.currentTarget)}
                >
                  Move up
                </button>
              )}
              {index < rows.length - 1 && (
                <button
                  type="button"
                  class="link"
                  aria-label={nameFor("Move down", titleOf(setting, row, index))}
                  onClick={(event) => move(index, index + 1, event.currentTarget)}
                >
                  Move down
                </button>
              )}
              <button
                type="button"
                class="link remove"
                aria-label={nameFor("Remove", titleOf(setting, row, index))}
                onClick={(event) => event.detail > 1 || remove(index)}
              >
                Remove
              </button>
            </div>
          </Entry>
        ))}
      </ul>
      <Mistakes paths={[path]} />
      <div class="row">
        {rows.length < max && (
          <button type="button" class="small" onClick={add}>
            Add {noun}
          </button>
        )}
        {kind === "grid" && rows.length > 0 && (
          <span class="help">Or paste a table into a cell.</span>
        )}
      </div>
    </fieldset>
  );
}
