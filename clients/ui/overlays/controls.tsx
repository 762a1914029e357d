/** One control for each of an overlay's options. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import {
  type NumberOption,
  OPTION_NAMES,
  OPTIONS,
  type Option,
  type OptionName,
  type OptionValue,
  readOption,
} from "../../overlay/options.ts";
import { readSeconds, secondsText } from "../../overlay/seconds.ts";
import { useId } from "../hooks.ts";
import type { Settings } from "./settings.ts";

const UP_FRONT: OptionName[] = [
  "position",
  "bar",
  "theme",
  "dice",
  "scale",
  "sound",
  "duration",
  "delay",
];

/** Unless it is set, `motion` follows the computer that shows the overlay. */
const MOTION = [
  { value: "", label: "As the computer prefers" },
  { value: "true", label: "Always" },
  { value: "false", label: "Never" },
];

function inWords(option: Option, value: OptionValue): string {
  if (option.kind === "switch") return value ? "on" : "off";
  if (option.kind === "choice") return option.choices.find((c) => c.value === value)?.label ?? "";
  return option.unit === "s" ? secondsText(Number(value)) : `${value}${option.unit}`;
}

interface TimeProps {
  id: string;
  option: NumberOption;
  value: number;
  save(seconds: number): void;
}

/** It saves only what is whole: "120" is typed by way of "1", which would end a delay. */
function Time({ id, option, value, save }: TimeProps) {
  const [draft, setDraft] = useState<{ text: string; done: boolean }>();
  const { min, max } = option;
  const judge = (text: string) => {
    const seconds = readSeconds(text);
    const valid = seconds >= min && seconds <= max;
    return { seconds, valid, shortens: valid && option === OPTIONS.delay && seconds < value };
  };
  function finish(seconds: number) {
    setDraft(undefined);
    if (seconds !== value) save(seconds);
  }
  function enter(text: string) {
    const { seconds, valid, shortens } = judge(text);
    if (valid && !shortens) finish(seconds);
    else setDraft({ text, done: true });
  }
  const typed = draft?.done ? judge(draft.text) : undefined;
  return (
    <>
      <input
        type="text"
        id={id}
        autoComplete="off"
        value={draft?.text ?? secondsText(value)}
        aria-invalid={typed && !typed.valid}
        onInput={(event) => setDraft({ text: event.currentTarget.value, done: false })}
        onBlur={() => draft && enter(draft.text)}
        onKeyDown={(event) => event.key === "Enter" && draft && enter(draft.text)}
      />
      {typed && (
        <p class={typed.valid ? "help" : "mistake"} role="alert">
          {typed.valid
            ? "Results would show sooner."
            : `Type a time from ${secondsText(min)} to ${secondsText(max)}, such as 90 or 1:30.`}{" "}
          It is still {secondsText(value)}.
        </p>
      )}
      {typed?.valid && (
        <button type="button" class="small primary" onClick={() => finish(typed.seconds)}>
          Change to {secondsText(typed.seconds)}
        </button>
      )}
    </>
  );
}

interface ControlProps {
  settings: Settings;
  /** What the links of the open sources say. */
  link: Record<string, string>;
}

function Control({ name, settings, link }: ControlProps & { name: OptionName }) {
  const id = useId();
  const option: Option = OPTIONS[name];
  const chosen = settings.options[name];
  const value = chosen ?? option.default;
  const save = (to: OptionValue | null) => settings.save({ [name]: to });
  const isFlag = option.kind === "switch" && name !== "motion";

  let input: ComponentChildren;
  if (isFlag) {
    input = (
      <input
        type="checkbox"
        id={id}
        checked={Boolean(value)}
        onChange={(event) => save(event.currentTarget.checked)}
      />
    );
  } else if (option.kind !== "number") {
    input = (
      <select
        id={id}
        value={`${option.kind === "choice" ? value : (chosen ?? "")}`}
        onChange={(event) => save(readOption(option, event.currentTarget.value) ?? null)}
      >
        {(option.kind === "choice" ? option.choices : MOTION).map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    );
  } else if (option.unit === "s") {
    input = <Time {...{ id, option, save }} value={Number(value)} />;
  } else {
    input = (
      <div class="slider">
        <input
          type="range"
          id={id}
          min={option.min}
          max={option.max}
          step={option.step}
          value={Number(value)}
          onInput={(event) => settings.tryOut({ [name]: event.currentTarget.valueAsNumber })}
          onChange={(event) => save(event.currentTarget.valueAsNumber)}
        />
        <span aria-hidden="true">{value ? inWords(option, value) : "Off"}</span>
      </div>
    );
  }

  const written = link[name];
  const fixed = readOption(option, written ?? "");
  return (
    <div class={isFlag ? "field flag" : "field"}>
      {isFlag && input}
      <label for={id}>{option.label}</label>
      {!isFlag && input}
      {written && (
        <p class="help in-link">
          {fixed === undefined
            ? `A source's link says “${written}”, which cannot be read and is ignored.`
            : `A source's link fixes this: ${inWords(option, fixed)}`}
        </p>
      )}
    </div>
  );
}

export function Controls(props: ControlProps) {
  const fields = (names: OptionName[]) => (
    <div class="fields">
      {names.map((name) => (
        <Control key={name} name={name} {...props} />
      ))}
    </div>
  );
  return (
    <>
      {fields(UP_FRONT)}
      <details>
        <summary>More options</summary>
        {fields(OPTION_NAMES.filter((name) => !UP_FRONT.includes(name)))}
      </details>
    </>
  );
}
