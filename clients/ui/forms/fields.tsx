/** A form drawn from fields, with the rare ones folded away. */
import type { ComponentChildren } from "preact";
import { useId } from "../hooks.ts";
import { type Field, newField, type Values } from "../schema.ts";
import { count } from "../words.ts";
import { Control, type Editing, Mistake } from "./controls.tsx";
import { type Fault, within } from "./fault.ts";
import { Grid } from "./grid.tsx";
import {
  asList,
  asValues,
  entryOf,
  fill,
  isSwitched,
  kindName,
  kindOf,
  overLength,
} from "./values.ts";

/** With no more fields than this, by depth of nesting, nothing needs folding. */
const FEW = [4, 2];
const LONG_GRID = 3;

interface Layout {
  fields: Field[];
  values: Values;
  onChange(values: Values): void;
  /** Which optional fields to show unfolded. */
  upFront: "all" | ((field: Field) => boolean);
  fault?: Fault;
}

export function Labelled({ field, value, onChange, fault }: Editing) {
  const id = useId();
  const tooLong = overLength(field, value);
  const control = (
    <Control
      {...{ id, field, value, onChange, fault }}
      aria-describedby={field.help ? `${id}-help` : undefined}
    />
  );
  return (
    <div class={`field ${field.kind}${field.help && " explained"}`}>
      {field.kind === "flag" && control}
      <label for={id}>{field.label}</label>
      {field.kind !== "flag" && control}
      {(fault || tooLong) && <Mistake fault={fault}>{tooLong}</Mistake>}
      {field.help && (
        <p id={`${id}-help`} class="help">
          {field.help}
        </p>
      )}
    </div>
  );
}

function Group({ field, children }: { field: Field; children: ComponentChildren }) {
  return (
    <fieldset>
      <legend>{field.label}</legend>
      {field.help && <p class="help">{field.help}</p>}
      {children}
    </fieldset>
  );
}

function List({ field, value, onChange, fault }: Editing) {
  const [entry, list] = [entryOf(field), asList(value)];
  if (entry.kind === "struct") {
    const grid = <Grid {...{ field, value, onChange, fault }} />;
    if (asList(field.default).length < LONG_GRID) return <Group field={field}>{grid}</Group>;
    return (
      <details class="wide">
        <summary>
          {field.label} <span class="muted">({count(list.length, "row")})</span>
        </summary>
        {field.help && <p class="help">{field.help}</p>}
        {grid}
      </details>
    );
  }
  if (entry.kind === "number" || entry.kind === "text") {
    return (
      <Labelled
        field={{ ...field, kind: "text", max: undefined }}
        value={list.join(" ")}
        fault={fault}
        onChange={(text) => onChange(text ? `${text}`.split(/[\s,;]/) : [])}
      />
    );
  }
  return (
    <Group field={field}>
      <div class="row">
        {entry.choices.map(({ value: one, label }) => (
          <label key={one} class="pick">
            <input
              type="checkbox"
              checked={list.includes(one)}
              disabled={!list.includes(one) && list.length >= (field.max ?? Infinity)}
              onChange={() =>
                onChange(list.includes(one) ? list.filter((id) => id !== one) : [...list, one])
              }
            />
            {label}
          </label>
        ))}
      </div>
      {fault && <Mistake fault={fault} />}
    </Group>
  );
}

/** A struct that may be absent, or one of several kinds of struct. */
function Optional({ field, value, onChange, fault }: Editing) {
  const variant = field.kind === "variant";
  const shape = variant ? kindOf(field, value) : value !== null && field;
  const choices = field.fields.map((kind) => ({ value: kind.tag ?? "", label: kindName(kind) }));
  const chooser = newField(field.name, variant ? "choice" : "flag", {
    label: variant ? field.label : `Set the ${field.label.toLowerCase()}`,
    nullable: field.nullable,
    blank: field.blank,
    choices,
  });
  return (
    <div class="fields wide">
      <Labelled
        field={chooser}
        value={variant ? asValues(value).type : value !== null}
        onChange={(type) => onChange(type ? fill(field, { type }) : null)}
      />
      {shape &&
        draw(
          { fields: shape.fields, values: asValues(value), onChange, upFront: "all", fault },
          true,
        )}
    </div>
  );
}

/** The controls that belong in front, or those that belong in the fold. */
function draw(layout: Layout, front: boolean, depth = 0): ComponentChildren[] {
  const { fields, values, upFront } = layout;
  const few = fields.filter((field) => !field.rare).length <= (FEW[depth] ?? 0);
  return fields.flatMap((field): ComponentChildren[] => {
    const { name } = field;
    const onChange = (value: unknown) => layout.onChange({ ...values, [name]: value });
    const fault = within(layout.fault, name);
    const rare = field.rare && upFront !== "all";
    if (field.kind === "struct" && !isSwitched(field)) {
      const inner = { fields: field.fields, values: asValues(values[name]), onChange, fault };
      const drawn = rare
        ? draw({ ...inner, upFront: "all" }, !front)
        : draw({ ...inner, upFront }, front, depth + 1);
      if (drawn.length === 0 || !(rare || field.help)) return drawn;
      return [
        <Group key={name} field={field}>
          <div class="fields">{drawn}</div>
        </Group>,
      ];
    }
    const wanted = upFront === "all" || (upFront(field) && !rare);
    if (front !== (field.required || wanted || (few && !rare))) return [];
    const nested = field.kind === "struct" || field.kind === "variant";
    const Editor = field.kind === "list" ? List : nested ? Optional : Labelled;
    return [<Editor key={name} value={values[name]} {...{ field, onChange, fault }} />];
  });
}

export function Fields(layout: Layout) {
  const [front, folded] = [draw(layout, true), draw(layout, false)];
  return (
    <>
      {front.length > 0 && <div class="fields">{front}</div>}
      {folded.length > 0 && (
        <details>
          <summary>More options</summary>
          <div class="fields">{folded}</div>
        </details>
      )}
    </>
  );
}
