/** One control for one value. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { moneyText, sampleSum } from "../money.ts";
import type { Field } from "../schema.ts";
import type { Fault } from "./fault.ts";

export interface Editing {
  field: Field;
  value: unknown;
  onChange(value: unknown): void;
  fault?: Fault;
}

interface Naming {
  id?: string;
  "aria-label"?: string;
  "aria-describedby"?: string;
}

export function Control({ field, value, onChange, fault, ...named }: Editing & Naming) {
  const naming = { ...named, "aria-invalid": fault ? true : undefined };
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
      placeholder={coins && `Such as ${sampleSum(coins)}`}
      autocomplete="off"
      aria-required={field.required}
      value={coins && typeof value === "number" ? moneyText(coins, value) : `${value ?? ""}`}
      onInput={(event) => onChange(event.currentTarget.value)}
      {...naming}
    />
  );
}

/** What is wrong with a field or a row. A `fault` is brought into view, even from a closed fold. */
export function Mistake({ fault, children }: { fault?: Fault; children?: ComponentChildren }) {
  const line = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    if (!fault) return;
    let fold = line.current?.closest("details");
    for (; fold; fold = fold.parentElement?.closest("details")) fold.open = true;
    line.current?.scrollIntoView({ block: "center" });
  }, [fault?.sentence]);
  return (
    <p class="mistake" role="alert" ref={line}>
      {fault?.sentence ?? children}
    </p>
  );
}
