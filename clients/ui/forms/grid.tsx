/** A list of flat rows, which takes a paste from a spreadsheet or a book. */
import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../icons.tsx";
import type { Values } from "../schema.ts";
import { Control, type Editing, Mistake } from "./controls.tsx";
import { within } from "./fault.ts";
import { pastedInto } from "./paste.ts";
import { asList, entryOf, fill, overLength, same, tidyRows } from "./values.ts";

export function Grid({ field, value, onChange, fault }: Editing) {
  const entry = entryOf(field);
  const [columns, rows] = [entry.fields, asList(value) as Values[]];
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const usual = asList(fill(field));
  const movable = !field.sortedBy && rows.length > 1;
  const put = (index: number, row: Values) =>
    onChange(rows.map((old, at) => (at === index ? row : old)));

  function paste(event: ClipboardEvent, at: [number, number]) {
    const result = pastedInto(field, rows, event.clipboardData?.getData("text/plain") ?? "", at);
    if (!result) return;
    event.preventDefault();
    setLeftOut(result.leftOut);
    onChange(result.rows);
  }

  function moveUp({ currentTarget }: { currentTarget: HTMLElement }, index: number) {
    onChange(
      rows.map((row, at) => rows[at === index ? at - 1 : at === index - 1 ? index : at] ?? row),
    );
    // The focus follows the row, so that pressing again moves it on.
    currentTarget.closest("tbody")?.querySelectorAll<HTMLElement>(".up")[index - 2]?.focus();
  }

  function restore() {
    setLeftOut([]);
    onChange(usual);
  }

  function line(row: Values, index: number) {
    const wrong = within(fault, index);
    const tooLong = columns.map((column) => overLength(column, row[column.name])).find(Boolean);
    return (
      <Fragment key={index}>
        <tr>
          {columns.map((column, at) => (
            <td key={column.name} onPaste={(event) => paste(event, [index, at])}>
              <Control
                field={column}
                value={row[column.name]}
                fault={within(wrong, column.name)}
                aria-label={`${column.label}, row ${index + 1}`}
                onChange={(cell) => put(index, { ...row, [column.name]: cell })}
              />
            </td>
          ))}
          {movable && (
            <td class="end">
              {index > 0 && (
                <button
                  type="button"
                  class="icon up"
                  aria-label={`Move row ${index + 1} up`}
                  onClick={(event) => moveUp(event, index)}
                >
                  ↑
                </button>
              )}
            </td>
          )}
          <td class="end">
            <button
              type="button"
              class="icon"
              aria-label={`Remove row ${index + 1}`}
              onClick={() => onChange(rows.filter((_, at) => at !== index))}
            >
              <Icon name="close" />
            </button>
          </td>
        </tr>
        {(wrong || tooLong) && (
          <tr>
            <td colSpan={columns.length + 1 + Number(movable)}>
              <Mistake fault={wrong}>{tooLong}</Mistake>
            </td>
          </tr>
        )}
      </Fragment>
    );
  }

  const add = () => onChange([...tidyRows(field, rows), fill(entry)]);
  return (
    <div class="grid">
      {fault?.path.length === 0 && <Mistake fault={fault} />}
      {leftOut.length > 0 && (
        <p class="note" role="status">
          Left out of the paste: {leftOut.map((text) => `“${text}”`).join(", ")}
        </p>
      )}
      {rows.length > 0 && (
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column.name} scope="col">
                  {column.label}
                </th>
              ))}
              <td colSpan={movable ? 2 : 1} />
            </tr>
          </thead>
          <tbody>{rows.map(line)}</tbody>
        </table>
      )}
      <div class="row">
        {rows.length < (field.max ?? Infinity) && (
          <button type="button" class="small" onClick={add}>
            Add a row
          </button>
        )}
        {asList(field.default).length > 0 && !same(rows, usual) && (
          <button type="button" class="small" onClick={restore}>
            Restore the default
          </button>
        )}
        {rows.length > 0 && <span class="help">You can paste a table into the first row.</span>}
      </div>
    </div>
  );
}
