/** Two GMs' edits of one game, put together. */
import { isRow, isSame, joined, type Row, rowsOf, valueAt } from "./rows.ts";

/** Ids, or else names, if they tell every row of these lists apart. */
function keyOf(lists: unknown[][]): string | undefined {
  const tellsApart = (key: string) => (list: unknown[]) =>
    new Set(
      rowsOf(list)
        .map((row) => row[key])
        .filter(Boolean),
    ).size === list.length;
  return ["id", "label", "name"].find((key) => lists.every(tellsApart(key)));
}

/** `clashes` are the paths that both changed, where `mine` is kept. */
export function merged(base: Row, mine: Row, theirs: Row) {
  const clashes: string[] = [];

  function mergeLists(was: unknown[], my: unknown[], their: unknown[], key: string, path: string) {
    const keys = (list: unknown[]) => rowsOf(list).map((row) => row[key]);
    const shared = (list: unknown[]) =>
      keys(list).filter((one) => [was, my, their].every((each) => keys(each).includes(one)));
    const [leading, other] = isSame(shared(my), shared(was)) ? [their, my] : [my, their];
    const order = keys(leading);
    keys(other).forEach((one, n, all) => {
      if (!order.includes(one)) order.splice(order.indexOf(all[n - 1]) + 1, 0, one);
    });
    const rows: unknown[] = [];
    for (const one of order) {
      const [a, b, c] = [was, my, their].map((list) => list[keys(list).indexOf(one)]);
      const row = merge(a, b, c, b ? `${path}[${rows.length}]` : path);
      if (row) rows.push(row);
    }
    return rows;
  }

  function merge(was: unknown, my: unknown, their: unknown, path: string): unknown {
    if (isSame(my, was)) return their;
    if (isSame(their, was) || isSame(their, my)) return my;
    if (isRow(my) && isRow(their)) {
      const entries = Object.keys({ ...their, ...my }).map((key) => [
        key,
        merge(valueAt(was, key), valueAt(my, key), valueAt(their, key), joined(path, key)),
      ]);
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    }
    // A stored game leaves its empty lists out.
    const [a, b, c] = [was ?? [], my ?? [], their ?? []];
    if (Array.isArray(a) && Array.isArray(b) && Array.isArray(c)) {
      const key = keyOf([a, b, c]);
      if (key) return mergeLists(a, b, c, key, path);
    }
    clashes.push(path);
    return my;
  }

  return { game: merge(base, mine, theirs, "") as Row, clashes };
}
