/** Merging what was typed into a form with whatever others have changed since it opened. */
import type { Field, Values } from "../schema.ts";
import { asList, asValues, at, entryOf, fill, kindOf, read, same } from "./values.ts";

/** A field that someone else has changed too, to another value. */
export type Clash = { field: Field; now: unknown };

export interface Merged {
  /** Only the fields that the form changed, each whole, as the server takes them. */
  changes: Values;
  clashes: Clash[];
}

/** The parts of a struct that all three versions have in the same shape. */
function partsOf(field: Field, versions: unknown[]): Field[] | undefined {
  if (versions.includes(null)) return undefined;
  if (field.kind === "struct") return field.fields;
  const [kind, ...others] = versions.map((version) => kindOf(field, version));
  return field.kind === "variant" && others.every((one) => one === kind) ? kind?.fields : undefined;
}

/** `opened` and `now` are the server's values. Throws a `FormError` for a bad draft. */
export function merge(fields: Field[], opened: Values, draft: Values, now: Values): Merged {
  const merged: Merged = { changes: {}, clashes: [] };
  for (const field of fields) {
    const { name } = field;
    const [was, is, typed] = [fill(field, opened[name]), fill(field, now[name]), draft[name]];
    if (same(typed, was)) continue;
    const parts = partsOf(field, [was, typed, is]);
    if (parts) {
      const whole = asValues(now[name] ?? field.default);
      const inner = at(name, () => merge(parts, asValues(was), asValues(typed), whole));
      if (!same(inner.changes, {})) merged.changes[name] = { ...whole, ...inner.changes };
      merged.clashes.push(...inner.clashes);
    } else if (field.kind === "list" && entryOf(field).kind === "ref") {
      const [before, after] = [asList(was), asList(typed)];
      const kept = asList(is).filter((id) => after.includes(id) || !before.includes(id));
      merged.changes[name] = [...new Set([...kept, ...after.filter((id) => !before.includes(id))])];
    } else {
      const value = at(name, () => read(field, typed));
      const mine = fill(field, value);
      if (same(mine, was)) continue;
      merged.changes[name] = value;
      if (!same(is, was) && !same(is, mine)) merged.clashes.push({ field, now: is });
    }
  }
  return merged;
}
