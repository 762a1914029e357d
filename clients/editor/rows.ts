/** A game while it is edited: plain data, whose parts may be missing or still as they were typed. */
export type Row = Record<string, unknown>;

export const isRow = (value: unknown): value is Row =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const rowOf = (value: unknown): Row => (isRow(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const rowsOf = (value: unknown): Row[] => listOf(value).map(rowOf);
export const textOf = (value: unknown) => `${value ?? ""}`.trim();
export const isBlank = (value: unknown) => textOf(value) === "";

/** A path is written as the server writes it: `buy.outcomes[0].when`. */
export const joined = (path: string, key: string) => (path && key ? `${path}.${key}` : path + key);
export const isWithin = (path: string, outer: string) =>
  path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);
const keysOf = (path: string) => path.split(/[.[\]]/).filter(Boolean);

// An author's id may be "constructor".
const own = (holder: unknown, key: string) =>
  holder && Object.hasOwn(holder, key) ? (holder as Row)[key] : undefined;

export const valueAt = (root: unknown, path: string) => keysOf(path).reduce(own, root);

/** A copy with that value at the path. Undefined removes it. */
export function withValue(root: Row, path: string, value: unknown): Row {
  function put(holder: unknown, [key, ...rest]: string[]): unknown {
    if (key === undefined) return value;
    const inner = put(own(holder, key), rest);
    if (Array.isArray(holder)) return holder.map((old, n) => (`${n}` === key ? inner : old));
    const { [key]: _, ...others } = rowOf(holder);
    return inner === undefined ? others : { ...rowOf(holder), [key]: inner };
  }
  return rowOf(put(root, keysOf(path)));
}

export const idsOf = (rows: unknown) => rowsOf(rows).map(({ id }) => textOf(id));

/** The order of a row's keys does not matter. */
export function isSame(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((each, n) => isSame(each, b[n]));
  }
  if (!isRow(a) || !isRow(b)) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => isSame(own(a, key), own(b, key)));
}
