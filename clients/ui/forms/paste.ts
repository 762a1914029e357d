import type { Field, Values } from "../schema.ts";
import { fromBook } from "./book.ts";
import { entryOf, fillAll, placeOf, tidyRows } from "./values.ts";

const plain = (text: string) => text.toLowerCase().replace(/[\s_]+/g, "");

function cellValue(column: Field, text: string): unknown {
  const word = plain(text);
  if (column.kind === "flag") return ["true", "yes", "y", "x", "1"].includes(word);
  const choice = column.choices.find(({ value, label }) =>
    [plain(`${value}`), plain(label)].includes(word),
  );
  return choice?.value ?? text.trim();
}

const FACES = /^(\d+)(?:\s*[-–]\s*(\d+))?[.):]?$/;
const MAX_FACES = 100;

/** A percentile table ends at "00". */
const face = (digits: string) => Number(digits) || MAX_FACES;

/**
 * A book's random table as one text for each face, less the numbers and the heading. Its halves
 * may stand side by side. Null if that is not what the lines are.
 */
function byFace(lines: string[][]): string[] | null {
  // Copied from a PDF, the number is followed by a space.
  const cut = (line: string) => /^\s*(\d[-–\d]*[.):]?)\s+(.+)/.exec(line)?.slice(1) ?? [line];
  const inCells = lines.some((cells) => cells.length > 1);
  const rows = inCells ? [...lines] : lines.map(([line = ""]) => cut(line));
  if (!FACES.test(rows[0]?.[0]?.trim() ?? "")) rows.shift();
  const faces: [number, string][] = [];
  for (const cells of rows) {
    for (let at = 0; cells.slice(at).join("").trim(); at += 2) {
      const [, low, high = low] = FACES.exec(cells[at]?.trim() ?? "") ?? [];
      if (!low || !high || face(high) > MAX_FACES) return null;
      for (let n = face(low); n <= face(high); n++) faces.push([n, cells[at + 1] ?? ""]);
    }
  }
  faces.sort(([a], [b]) => a - b);
  // With no tabs, a leading number may be part of the text, unless the lines count up from 1.
  const numbered = inCells || (faces.length > 1 && faces.every(([n], index) => n === index + 1));
  return numbered && faces.length > 0 ? faces.map(([, text]) => text) : null;
}

/**
 * A grid's rows after cells copied from a spreadsheet land at one of its cells. A whole table
 * pasted at the top replaces every row, so that no default is left below a shorter one.
 */
export function pasted(columns: Field[], rows: Values[], text: string, at: [number, number]) {
  const [top, left] = at;
  const copied = text
    .split(/\r\n?|\n/)
    .filter((line) => line.trim())
    .map((line) => line.split("\t"));
  const texts = columns.length === 1 && columns[0]?.kind === "text" ? byFace(copied) : null;
  const lines = texts?.map((one) => [one]) ?? copied;
  const isHeader = lines[0]?.every((cell, index) => {
    const column = columns[left + index];
    if (column?.kind === "number") return !/\d/.test(cell);
    return !column || [plain(column.label), plain(column.name)].includes(plain(cell));
  });
  if (isHeader) lines.shift();
  const needed = columns.filter((column) => column.required).length;
  const whole = top === 0 && left === 0 && lines.length > 1 && (lines[0]?.length ?? 0) >= needed;
  const result = whole ? [] : [...rows];
  lines.forEach((cells, line) => {
    const row = { ...(result[top + line] ?? fillAll(columns)) };
    cells.forEach((cell, index) => {
      const column = columns[left + index];
      if (column) row[column.name] = cellValue(column, cell);
    });
    result[top + line] = row;
  });
  return result;
}

/** Undefined where the text is only a cell's. `leftOut` has the lines that fitted no row. */
export function pastedInto(list: Field, rows: Values[], text: string, at: [number, number]) {
  const [columns, [top, left]] = [entryOf(list).fields, at];
  // A list of choices takes no paste, so the cell beside it stands for the start of its row.
  const atStart = columns.slice(0, left).every(({ kind }) => kind === "choice");
  const book = list.sortedBy && atStart ? fromBook(columns, text) : undefined;
  if (!book) {
    const cells = /[\t\n]/.test(text.trim());
    return cells ? { rows: pasted(columns, rows, text, at), leftOut: [] } : undefined;
  }
  const whole = top === 0 && columns[0]?.kind === "number" && book.rows.length >= (list.min ?? 0);
  const result = whole ? [] : [...rows];
  for (const row of book.rows) {
    const place = placeOf(list, row);
    const twin = whole ? -1 : rows.findIndex((old) => placeOf(list, old) === place);
    if (twin < 0) result.push(fillAll(columns, row));
    else result[twin] = { ...rows[twin], ...row };
  }
  return { rows: tidyRows(list, result), leftOut: book.leftOut };
}
