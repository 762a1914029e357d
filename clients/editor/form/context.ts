import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Mistake } from "../read.ts";
import type { Row } from "../rows.ts";

export interface Form {
  root: Row;
  /** Values by path. Typing that goes on in the same `box` is undone in one step. */
  set(values: Row, box?: string): void;
  /** Those that are to be shown. */
  mistakes: Mistake[];
  /** The path of a setting to unfold and go to. */
  wanted: string | undefined;
  /** The path of the formula whose list of names is open. */
  picking: string;
  pick(path: string): void;
}

export const FormContext = createContext<Form | null>(null);

export function useForm(): Form {
  const form = useContext(FormContext);
  if (!form) throw new Error("This component belongs inside one of the editor's forms.");
  return form;
}
