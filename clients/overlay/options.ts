// An overlay's options. The server stores them, and a link can fix some: /overlay#token=T&scale=1.5
import type { OverlayOptions } from "../sdk/index.ts";
import { readSeconds } from "./seconds.ts";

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

/** Every option by its name in the link. The server's `OverlayOptions` has the same bounds. */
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
} satisfies Record<keyof OverlayOptions, Option>;

export type OptionName = keyof typeof OPTIONS;
export type Options = { [Name in OptionName]: (typeof OPTIONS)[Name]["default"] };

export const OPTION_NAMES = Object.keys(OPTIONS) as OptionName[];

export type OptionValue = Option["default"];

/** Undefined if it cannot be read. A number out of range takes the nearest limit. */
export function readOption(option: Option, typed: string): OptionValue | undefined {
  const text = typed.trim().toLowerCase();
  if (option.kind === "choice") return option.choices.find(({ value }) => value === text)?.value;
  if (option.kind === "switch") {
    if (/^(1|true|on|yes)$/.test(text)) return true;
    return /^(0|false|off|no)$/.test(text) ? false : undefined;
  }
  const value = option.unit === "s" ? readSeconds(text) : Number.parseFloat(text.replace(",", "."));
  return Number.isNaN(value) ? undefined : Math.min(Math.max(value, option.min), option.max);
}

/** The options that a fragment names, with or without its `#`, as they are written there. */
export function writtenIn(fragment: string): Record<string, string> {
  const given = [...new URLSearchParams(fragment.replace(/^#/, ""))];
  // The first of a repeated option counts.
  return Object.fromEntries(given.filter(([name]) => Object.hasOwn(OPTIONS, name)).reverse());
}

/** The options that a fragment fixes. */
export function linkOptions(fragment: string): Partial<Options> {
  const written = writtenIn(fragment);
  const read = OPTION_NAMES.map((name) => [name, readOption(OPTIONS[name], written[name] ?? "")]);
  return Object.fromEntries(read.filter(([, value]) => value !== undefined));
}

export const DEFAULTS = Object.fromEntries(
  OPTION_NAMES.map((name) => [name, OPTIONS[name].default]),
) as Readonly<Options>;

export const parseOptions = (fragment: string): Options => ({
  ...DEFAULTS,
  ...linkOptions(fragment),
});

/** As `name=value&name=value`. */
export function formatOptions(options: Partial<Options>): string {
  const written = Object.entries(options).map(([name, value]) => [
    name,
    String(typeof value === "boolean" ? Number(value) : value),
  ]);
  return new URLSearchParams(written).toString();
}

export const overlayLink = (address: string, token: string) =>
  `${address}/overlay#token=${encodeURIComponent(token)}`;

/** It loops sample cards. */
export const previewLink = (address: string, options: Partial<Options>) =>
  `${address}/overlay#preview=1&${formatOptions(options)}`;
