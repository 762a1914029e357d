/** Reading a table as a book prints it: with ranges, units and headings, across or down the page. */
import type { Field, Values } from "../schema.ts";

const NUMBER = String.raw`[-+−–]?[$€£]?\d(?:[\d,.]*\d)?%?`;
/** As in "$1,500", "+5 to +10", "16+ points", "1d6 + 1" or "25% or less". */
const FIGURE = new RegExp(
  String.raw`(?<!\w)(?:(?<dice>\d*)d(?<sides>\d+)(?: ?\+ ?(?<plus>\d+))?` +
    `|(?<from>${NUMBER})(?:(?: to |[-–]| [-–] )(?<to>${NUMBER}))?)` +
    String.raw`(?<scale> ?(?:k|m|thousand|million|billion)\b)?` +
    String.raw`(?:(?<up>\+| or (?:higher|more|above))|(?<down> or (?:less|lower|fewer|below)))?` +
    String.raw`(?: (?:point|day|step)s?\b)?`,
  "gi",
);
const SWING = /\bpoints?\b|\dd\d/i;

const figuresIn = (text: string) => [...text.matchAll(FIGURE)];
const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
const bare = (number: string) => number.replace(/[$€£%+]/g, "").replace(/[−–]/, "-");
const size = (number: unknown) => Number(`${number}`.replaceAll(",", ""));

/** A cell that is not one plain figure stays as it is, so that saving points it out. */
function numberIn(column: Field, cell: string): string {
  const [figure, other] = figuresIn(cell);
  const { from, to = from, scale, down } = figure?.groups ?? {};
  if (!from || !to || other || scale) return /^[-–—]$/.test(cell) ? "0" : cell;
  const [low = "", high = ""] = [bare(from), bare(to)].sort((a, b) => size(a) - size(b));
  if (column.purpose === "upper_limit") return high;
  return down ? `${column.min}` : low;
}

/** "1d6 + 1 points" as its number of d6 and its points. */
function swingIn(cell: string): string[] {
  const { dice, sides, plus = "0" } = figuresIn(cell)[0]?.groups ?? {};
  return sides === "6" ? [dice || "1", plus] : sides ? [cell, "0"] : ["0", cell];
}

/** Its words may be cut short, as in "V Rare", or followed by a bracket. */
function choiceIn({ choices }: Field, cell: string) {
  const said = wordsOf(cell.replace(/\(.*/, ""));
  const fits = choices.filter(({ label }) => {
    const words = wordsOf(label);
    return words.length === said.length && said.every((word, n) => words[n]?.startsWith(word));
  });
  return fits.length === 1 ? fits[0]?.value : undefined;
}

function rowOf(columns: Field[], given: string[], swings: boolean): Values | undefined {
  const hasDigit = given.map((cell) => /\d/.test(cell));
  const swapped = given.length === 2 && hasDigit[0] !== hasDigit[1];
  const cells =
    swapped && hasDigit[0] !== (columns[0]?.kind === "number") ? [...given].reverse() : [...given];
  const dice = columns.findIndex(({ purpose }) => purpose === "dice");
  if (swings && cells.length === dice + 1) cells.push(...swingIn(cells.pop() ?? ""));
  const row: Values = {};
  for (const [n, column] of columns.entries()) {
    const cell = cells[n];
    if (!cell) {
      if (column.required) return undefined;
    } else if (column.kind === "number") row[column.name] = numberIn(column, cell);
    else row[column.name] = column.kind === "choice" ? choiceIn(column, cell) : cell;
  }
  const [key] = Object.values(row);
  const keyed = columns[0]?.kind === "number" ? /\d/.test(`${key}`) : key !== undefined;
  return keyed && cells.length > 1 ? row : undefined;
}

const chunks = (cells: string[], width: number) =>
  Array.from({ length: Math.ceil(cells.length / width) }, (_, n) =>
    cells.slice(n * width, (n + 1) * width),
  );

/** With tabs between its cells, a table may run across the page, or stand in halves. */
function tabbed(lines: string[], columns: Field[]): string[][] {
  const rows = lines.map((line) => line.split("\t").map((cell) => cell.trim()));
  const [top = []] = rows;
  const width = columns.length;
  if (rows.length <= width && top.length > width) {
    return top.map((_, n) => rows.map((row) => row[n] ?? ""));
  }
  return top.length % width ? rows : rows.flatMap((row) => chunks(row, width));
}

/** Copied from a PDF, there are only spaces. A row may be wrapped, or share its line. */
function spaced(lines: string[], columns: Field[], swings: boolean): string[][] {
  const asked = swings ? columns.slice(0, -1) : columns;
  const worded = asked.some(({ kind }) => kind !== "number");
  const pattern = asked
    .map(
      ({ kind, required }, n) => `${kind === "number" ? "F" : "W"}${required || n < 2 ? "" : "?"}`,
    )
    .join("");
  function rowsIn(line: string): string[][] {
    const parts = line.replace(FIGURE, "\t$&\t").split("\t");
    const cells = parts
      .map((text, n) => ({ text: text.trim().replace(/^[:|] *| *[:|]$/g, ""), kind: "WF"[n % 2] }))
      .filter(({ text, kind }) => kind === "F" || (worded && /\p{L}/u.test(text)));
    const kinds = cells.map(({ kind }) => kind).join("");
    const texts = cells.map(({ text }) => text);
    if (kinds.length === 2 && kinds[0] !== kinds[1]) return [texts];
    return [...kinds.matchAll(new RegExp(pattern, "g"))].map(({ index, 0: { length } }) =>
      texts.slice(index, index + length),
    );
  }
  const rows = lines.map(rowsIn);
  if (rows.some((some) => some.length > 0))
    return rows.flatMap((some, n) => (some[0] ? some : [[lines[n] ?? ""]]));
  // Bare numbers, one to a line, are one column's.
  return /\p{L}{2}/u.test(lines.join()) ? rowsIn(lines.join(" ")) : [];
}

/**
 * The rows of a table whose first column tells them apart, and the lines with figures that are
 * none of its rows. Undefined unless the text holds two rows or more.
 */
export function fromBook(columns: Field[], text: string) {
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim());
  const swings = columns.some(({ purpose }) => purpose === "dice") && SWING.test(text);
  const table = text.includes("\t") ? tabbed(lines, columns) : spaced(lines, columns, swings);
  const read = table.map((cells) => ({ cells, row: rowOf(columns, cells, swings) }));
  const figures = read.map(({ cells }) => figuresIn(cells[0] ?? "")[0]?.groups ?? {});
  const ends = figures.flatMap(({ to }) => (to ? [size(bare(to))] : []));
  const open = figures.filter(({ up }) => up);
  // Only one row can follow the ranges without end. Another "15 or higher" is a rule of its own.
  const apart = open.filter(({ from = "" }) => !ends.includes(size(bare(from)) - 1));
  const strays = ends.length > 0 && open.length > 1 ? apart : [];
  const kept = read.filter(({ row }, n) => row && !strays.includes(figures[n] ?? {}));
  const leftOut = read
    .filter((line) => !kept.includes(line))
    .map(({ cells }) => cells.join(" "))
    .filter((line) => figuresIn(line).length > 0);
  return kept.length > 1 ? { rows: kept.map(({ row }) => row ?? {}), leftOut } : undefined;
}
