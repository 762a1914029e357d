/** One setting with one value: its label, its control, and its mistakes. */
import { useRef } from "preact/hooks";
import { useId } from "../../ui/hooks.ts";
import { moneyText } from "../../ui/money.ts";
import { coinsOf } from "../format/fields.ts";
import { asId, idFrom } from "../ids.ts";
import { isBlank, joined, listOf, type Row, valueAt } from "../rows.ts";
import type { Place, Setting } from "../setting.ts";
import { useForm } from "./context.ts";
import { Formula } from "./formula.tsx";

export interface SettingProps {
  setting: Setting;
  at: Place;
}

export function Mistakes({ paths, id }: { paths: string[]; id?: string }) {
  const own = useForm().mistakes.filter(({ path }) => paths.includes(path));
  const messages = [...new Set(own.map(({ message }) => message))];
  return messages.length === 0 ? null : (
    <p class="mistake" id={id}>
      {messages.join(" ")}
    </p>
  );
}

function shown({ kind }: Setting, value: unknown, root: Row): string {
  const coins = kind === "money" ? coinsOf(root) : [];
  if (typeof value === "number" && coins.some(({ change }) => change))
    return moneyText(coins, value);
  return Array.isArray(value) ? value.join(", ") : `${value ?? ""}`;
}

function useSetting({ setting, at }: SettingProps) {
  const form = useForm();
  const path = joined(at.path, setting.key);
  function change(value: unknown, more: Row = {}, box?: string) {
    const values = Object.entries({ [setting.key]: value, ...setting.brings?.(value), ...more });
    form.set(Object.fromEntries(values.map(([key, one]) => [joined(at.path, key), one])), box);
  }
  const faulty = form.mistakes.some((mistake) => mistake.path === path);
  return { path, value: valueAt(at.row, setting.key), change, faulty };
}

interface Naming {
  id: string;
  "aria-label"?: string;
  "aria-describedby"?: string;
  "aria-invalid": boolean;
}

function Select({ naming, ...props }: SettingProps & { naming: Naming }) {
  const { value, change } = useSetting(props);
  const { choices = [], blank, required, default: usual } = props.setting;
  const chosen = choices.findIndex((choice) => choice.value === (value ?? usual));
  const gone = value !== undefined && chosen < 0;
  const canBeBlank = blank !== undefined && usual === undefined && !required;
  return (
    <select
      {...naming}
      value={gone ? -2 : chosen}
      onChange={({ currentTarget }) => change(choices[Number(currentTarget.value)]?.value)}
    >
      {gone && <option value={-2}>{`${value}`}</option>}
      {(canBeBlank || (chosen < 0 && !gone)) && (
        <option value={-1}>{canBeBlank ? blank : "Choose…"}</option>
      )}
      {choices.map(({ label }, index) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </select>
  );
}

function TextBox({ naming, ...props }: SettingProps & { naming: Naming }) {
  const { setting, at } = props;
  const { kind, takenIds } = setting;
  const { path, value, change } = useSetting(props);
  // A new row's id follows its name until the box is left, and then never again.
  const makesId = useRef(false);
  function type(text: string) {
    const id = isBlank(text) ? undefined : idFrom(text, takenIds ?? []);
    const typed = kind === "id" ? asId(text) : text;
    change(typed || undefined, makesId.current ? { id } : {}, path);
  }
  const input = {
    ...naming,

    autocomplete: "off",
    value: shown(setting, value, at.root),
    placeholder: setting.blank ?? shown(setting, setting.default, at.root),
    onInput: (event: { currentTarget: { value: string } }) => type(event.currentTarget.value),
  };
  if (kind === "formula" || kind === "template") {
    return <Formula {...{ path, input }} label={setting.label} template={kind === "template"} />;
  }
  return (
    <input
      type="text"
      {...input}
      // A phone's number pad has no minus sign.
      inputMode={kind === "number" && (setting.min ?? -1) >= 0 ? "numeric" : undefined}
      autocapitalize={kind === "text" ? undefined : "off"}
      onFocus={() => {
        makesId.current = Boolean(takenIds) && !at.row.id;
      }}
    />
  );
}

/** Radio buttons for `cards`, and tick boxes for `picks`. */
export function Boxes(props: SettingProps) {
  const { label, help, kind, choices = [] } = props.setting;
  const { path, value, change } = useSetting(props);
  const name = useId();
  const picked = kind === "picks" ? listOf(value) : [value];
  function toggle(one: unknown) {
    if (kind === "cards") return change(one);
    change(picked.includes(one) ? picked.filter((other) => other !== one) : [...picked, one]);
  }
  return (
    <fieldset class="alternatives" data-path={path}>
      {label && <legend>{label}</legend>}
      {help && <p class="help">{help}</p>}
      <div>
        {choices.map((choice) => (
          <label key={choice.value} class={picked.includes(choice.value) ? "pick chosen" : "pick"}>
            <input
              type={kind === "cards" ? "radio" : "checkbox"}
              name={name}
              checked={picked.includes(choice.value)}
              onChange={() => toggle(choice.value)}
            />
            <span>
              <b>{choice.label}</b>
              <span class="help">{choice.help}</span>
            </span>
          </label>
        ))}
      </div>
      <Mistakes paths={[path]} />
    </fieldset>
  );
}

/** In a grid's `row`, it leaves its help out and its mistakes to the row. */
export function Field({ row, ...props }: SettingProps & { row?: number }) {
  const { label, help, kind, default: usual } = props.setting;
  const { path, value, change, faulty } = useSetting(props);
  const id = useId();
  const naming = {
    id,
    "aria-label": row === undefined ? undefined : `${label}, row ${row}`,
    "aria-describedby": row ? undefined : faulty ? `${id}-mistake` : help && `${id}-help`,
    "aria-invalid": faulty,
  };
  return (
    <div class={`field ${kind === "flag" ? kind : `is-${kind}`}`} data-path={path}>
      {kind === "flag" && (
        <input
          {...naming}
          type="checkbox"
          checked={Boolean(value ?? usual)}
          onChange={(event) => change(event.currentTarget.checked)}
        />
      )}
      <label for={id}>{label}</label>
      {kind === "choice" ? (
        <Select {...props} naming={naming} />
      ) : (
        kind !== "flag" && <TextBox {...props} naming={naming} />
      )}
      {!row && <Mistakes paths={[path]} id={`${id}-mistake`} />}
      {!row && help && (
        <p class="help" id={`${id}-help`}>
          {help}
        </p>
      )}
    </div>
  );
}
