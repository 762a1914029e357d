/** One control for one value, and the grid made of them. */
import { Icon } from "../icons.tsx";
import { moneyText, sampleSum } from "../money.ts";
import type { Field, Values } from "../schema.ts";
import { pasted } from "./paste.ts";
import { asList, entryOf, fill } from "./values.ts";

export interface Editing {
  field: Field;
  value: unknown;
  onChange(value: unknown): void;
}

interface Naming {
  id?: string;
  "aria-label"?: string;
  "aria-describedby"?: string;
}

export function Control({ field, value, onChange, ...naming }: Editing & Naming) {
  if (field.kind === "flag") {
    return (
      <input
        type="checkbox"
        checked={Boolean(value)}
        onChange={(event) => onChange(event.currentTarget.checked)}
        {...naming}
      />
    );
  }
  if (field.kind === "choice" || field.kind === "ref") {
    const chosen = field.choices.findIndex((choice) => choice.value === value);
    return (
      <select
        value={chosen}
        aria-required={field.required}
        onChange={({ currentTarget }) =>
          onChange(field.choices[Number(currentTarget.value)]?.value ?? null)
        }
        {...naming}
      >
        {(field.nullable || chosen < 0) && (
          <option value={-1}>{field.nullable ? (field.blank ?? "None") : "Choose…"}</option>
        )}
        {field.choices.map((choice, index) => (
          <option key={choice.value} value={index}>
            {choice.label}
          </option>
        ))}
      </select>
    );
  }
  const { coins } = field;
  const number = field.kind === "number" && !coins;
  return (
    <input
      type="text"
      class={number ? "number" : undefined}
      // A phone's number pad has no minus sign.
      inputMode={number && (field.min ?? -1) >= 0 ? "decimal" : undefined}
      maxLength={coins ? 100 : number ? 20 : field.max}
      placeholder={coins && `Such as ${sampleSum(coins)}`}
      autocomplete="off"
      aria-required={field.required}
      value={coins && typeof value === "number" ? moneyText(coins, value) : `${value ?? ""}`}
      onInput={(event) => onChange(event.currentTarget.value)}
      {...naming}
    />
  );
}

/** A list of flat rows, which takes a paste from a spreadsheet. */
export function Grid({ field, value, onChange }: Editing) {
  const entry = entryOf(field);
  const [columns, rows] = [entry.fields, asList(value) as Values[]];
  const put = (index: number, row: Values) =>
    onChange(rows.map((old, at) => (at === index ? row : old)));

  function paste(event: ClipboardEvent, at: [number, number]) {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!/[\t\n]/.test(text.trim())) return;
    event.preventDefault();
    onChange(pasted(columns, rows, text, at));
  }

  return (
    <div class="grid">
      {rows.length > 0 && (
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column.name} scope="col">
                  {column.label}
                </th>
              ))}
              <td />
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                {columns.map((column, at) => (
                  <td key={column.name} onPaste={(event) => paste(event, [index, at])}>
                    <Control
                      field={column}
                      value={row[column.name]}
                      aria-label={`${column.label}, row ${index + 1}`}
                      onChange={(cell) => put(index, { ...row, [column.name]: cell })}
                    />
                  </td>
                ))}
                <td class="end">
                  <button
                    type="button"
                    class="icon"
                    aria-label={`Remove row ${index + 1}`}
                    onClick={() => onChange(rows.filter((other) => other !== row))}
                  >
                    <Icon name="close" />
                  </button>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <div class="row">
        {rows.length < (field.max ?? Infinity) && (
          <button type="button" class="small" onClick={() => onChange([...rows, fill(entry)])}>
            Add a row
          </button>
        )}
        {rows.length > 0 && <span class="help">Or paste cells from a spreadsheet.</span>}
      </div>
    </div>
  );
}
