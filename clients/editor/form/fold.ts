import { useLayoutEffect, useState } from "preact/hooks";
import { isWithin } from "../rows.ts";
import { useForm } from "./context.ts";

/** A part that unfolds by itself when a mistake turns up at one of its paths, or one is wanted. */
export function useFold(paths: string[], openAtFirst = false) {
  const { mistakes, wanted } = useForm();
  const holds = (path: string) => paths.some((own) => isWithin(path, own));
  const faulty = mistakes.some(({ path }) => holds(path));
  const needed = wanted !== undefined && holds(wanted);
  const [open, setOpen] = useState(openAtFirst || faulty);
  useLayoutEffect(() => void ((faulty || needed) && setOpen(true)), [faulty, needed]);
  return { open: open || needed, faulty, toggle: () => setOpen(!open) };
}
