/** Placing a refusal, or a mistake in a draft, at the field or row that it is about. */
import type { Field } from "../schema.ts";
import { refusedAt } from "../words.ts";
import { FormError } from "./values.ts";

/** `path` has the names of fields and the numbers of rows, from where it is handed over. */
export interface Fault {
  path: readonly string[];
  sentence: string;
}

/** The fault, if it lies in this field or row. */
export const within = (fault: Fault | undefined, name: string | number): Fault | undefined =>
  fault?.path[0] === `${name}` ? { ...fault, path: fault.path.slice(1) } : undefined;

/** Whether the path reaches something that has a control or a grid of its own. */
function reaches(fields: Field[], [name, ...rest]: readonly string[]): boolean {
  const field = fields.find((one) => one.name === name);
  if (field?.kind === "struct") return reaches(field.fields, rest);
  if (field?.kind === "variant") return field.fields.some((kind) => reaches(kind.fields, rest));
  return field !== undefined;
}

/** Undefined if the error is about none of these fields. They may be only part of a command. */
export function faultIn(fields: Field[], error: unknown): Fault | undefined {
  const { path = [], sentence = "" } =
    error instanceof FormError ? error : (refusedAt(error) ?? {});
  const start = path.findIndex((_, from) => reaches(fields, path.slice(from)));
  return start < 0 ? undefined : { path: path.slice(start), sentence };
}
