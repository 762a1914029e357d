/** Cells copied from a spreadsheet or a book, put into a grid. */
import { idFrom } from "./ids.ts";
import { idsOf, isBlank, type Row, textOf, withValue } from "./rows.ts";
import type { Setting } from "./setting.ts";

const isNumeric = (column?: Setting) => column?.kind === "number" || column?.kind === "money";

function cellValue(column: Setting, cell: string): unknown {
  const word = cell.toLowerCase();
  if (column.kind === "flag") return ["true", "yes", "y", "x", "1"].includes(word);
  if (column.kind === "id") return word;
  const choice = column.choices?.find(({ value, label }) =>
    [value, label.toLowerCase()].includes(word),
  );
  return choice?.value ?? (cell || undefined);
}

function isHeading(columns: Setting[], cells: string[]): boolean {
  const fits = (cell: string, n: number) =>
    isNumeric(columns[n])
      ? /\d/.test(cell)
      : columns[n]?.choices?.some(({ value }) => value === cellValue(columns[n] as Setting, cell));
  const checkable = cells.some(
    (cell, n) => cell && (isNumeric(columns[n]) || columns[n]?.kind === "choice"),
  );
  return checkable && !cells.some(fits);
}

/** Several lines of several cells at the top replace every row, so that none is left below them. */
export function pasted(grid: Setting, columns: Setting[], rows: Row[], text: string, at: number[]) {
  const [top = 0, left = 0] = at;
  const reached = columns.slice(left);
  const lines = text
    .split(/\r\n?|\n/)
    .filter((line) => line.trim())
    .map((line) => line.split("\t").map((cell) => cell.trim()))
    .map((line) => (left === 0 && grid.cellsOf ? grid.cellsOf(line) : line));
  if (lines.length > 1 && isHeading(reached, lines[0] ?? [])) lines.shift();
  const whole = top === 0 && left === 0 && lines.length > 1 && (lines[0]?.length ?? 0) > 1;
  const result = whole ? [] : [...rows];
  lines.forEach((cells, n) => {
    // Stored values go by id, so a row that comes back under its name keeps its id.
    const known = rows.find(({ label }) => textOf(label) === cells[0]);
    const fresh = whole && known && !result.some(({ id }) => id === known.id) ? known : grid.start;
    result[top + n] = reached
      .slice(0, cells.length)
      .reduce(
        (row, column, m) => withValue(row, column.key, cellValue(column, cells[m] ?? "")),
        result[top + n] ?? fresh ?? {},
      );
  });
  if (!columns.some(({ takenIds }) => takenIds)) return result;
  for (const [n, row] of result.entries()) {
    if (row.id || isBlank(row.label)) continue;
    result[n] = { ...row, id: idFrom(textOf(row.label), idsOf(result)) };
  }
  return result;
}
