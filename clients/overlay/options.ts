// An overlay's settings, as they stand in its link: /overlay#token=T&position=top-left&scale=1.5

export interface ChoiceOption<Value extends string = string> {
  kind: "choice";
  label: string;
  default: Value;
  choices: readonly { value: Value; label: string }[];
}

export interface NumberOption {
  kind: "number";
  label: string;
  default: number;
  min: number;
  max: number;
  step: number;
  unit: string;
}

export interface SwitchOption {
  kind: "switch";
  label: string;
  default: boolean;
}

export type Option = ChoiceOption | NumberOption | SwitchOption;

function choice<Value extends string>(
  label: string,
  initial: NoInfer<Value>,
  labels: Record<Value, string>,
): ChoiceOption<Value> {
  const choices = (Object.keys(labels) as Value[]).map((value) => ({
    value,
    label: labels[value],
  }));
  return { kind: "choice", label, default: initial, choices };
}

const number = (option: Omit<NumberOption, "kind">): NumberOption => ({
  kind: "number",
  ...option,
});
const toggle = (label: string, on: boolean): SwitchOption => ({
  kind: "switch",
  label,
  default: on,
});

/** Every option by its name in the link, in the order that a form should show them. */
export const OPTIONS = {
  position: choice("Cards", "bottom-right", {
    "top-left": "Top left",
    top: "Top centre",
    "top-right": "Top right",
    "bottom-left": "Bottom left",
    bottom: "Bottom centre",
    "bottom-right": "Bottom right",
  }),
  bar: choice("Party Wealth bar", "bottom", { top: "Top", bottom: "Bottom", off: "Hidden" }),
  theme: choice("Theme", "dark", {
    dark: "Dark",
    light: "Light",
    neon: "Neon",
    parchment: "Parchment",
  }),
  dice: choice("Dice", "3d", { "3d": "3D", flat: "Flat" }),
  sound: number({ label: "Sound", default: 0, min: 0, max: 100, step: 5, unit: "%" }),
  scale: number({ label: "Scale", default: 1, min: 0.5, max: 4, step: 0.05, unit: "×" }),
  duration: number({ label: "Show cards for", default: 8, min: 2, max: 120, step: 1, unit: "s" }),
  delay: number({ label: "Delay", default: 0, min: 0, max: 600, step: 0.5, unit: "s" }),
  cards: number({ label: "Most cards at once", default: 3, min: 1, max: 8, step: 1, unit: "" }),
  rolls: toggle("Dice rolls", true),
  purchases: toggle("Purchases and sales", true),
  wealth: toggle("Awards, income and other checks", true),
  other: toggle("Everything else that is public", false),
  motion: toggle("Animate", true),
};

export type OptionName = keyof typeof OPTIONS;
export type Options = { [Name in OptionName]: (typeof OPTIONS)[Name]["default"] };

export const OPTION_NAMES = Object.keys(OPTIONS) as OptionName[];

function read(option: Option, typed: string): string | number | boolean {
  const text = typed.trim().toLowerCase();
  if (option.kind === "choice") {
    return option.choices.some(({ value }) => value === text) ? text : option.default;
  }
  if (option.kind === "switch") {
    return /^(1|true|on|yes)$/.test(text) || (!/^(0|false|off|no)$/.test(text) && option.default);
  }
  const value = Number.parseFloat(text.replace(",", "."));
  return Number.isNaN(value) ? option.default : Math.min(Math.max(value, option.min), option.max);
}

/** Read a fragment, with or without its `#`. What is missing or unreadable takes its default. */
export function parseOptions(fragment: string): Options {
  const given = new URLSearchParams(fragment.replace(/^#/, ""));
  const entries = OPTION_NAMES.map((name) => [name, read(OPTIONS[name], given.get(name) ?? "")]);
  return Object.fromEntries(entries);
}

export const DEFAULTS: Readonly<Options> = parseOptions("");

/** The options that differ from their defaults, as `name=value&name=value`. */
export function formatOptions(options: Partial<Options>): string {
  const changed = new URLSearchParams();
  for (const name of OPTION_NAMES) {
    const value = options[name] ?? DEFAULTS[name];
    if (value === DEFAULTS[name]) continue;
    changed.set(name, String(typeof value === "boolean" ? Number(value) : value));
  }
  return changed.toString();
}

/** The link for OBS or, with no token, one that loops sample cards. */
export function overlayLink(address: string, token: string | null, options: Partial<Options>) {
  const access = token ? `token=${encodeURIComponent(token)}` : "preview=1";
  return `${address}/overlay#${[access, formatOptions(options)].filter(Boolean).join("&")}`;
}
