/** Saving an edit, so that it never erases a change made meanwhile. */
import { useRef } from "preact/hooks";
import { RefusedError } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import type { Field, Values } from "../schema.ts";
import { nameOf } from "./fields-for-seat.ts";
import type { Form } from "./form.ts";
import { type Clash, merge } from "./merge.ts";
import { FormError, fillAll, same, valueText } from "./values.ts";

/** Gives the function that saves a draft, if the form is an edit. */
export function useEdit(
  form: Form,
  fields: Field[],
  setDraft: (draft: Values) => void,
  signal: AbortSignal,
) {
  const { table, state, system } = usePanel();
  const opened = useRef(form.initial ?? {});
  const { type, fixed, edits } = form;
  const label = form.title ?? system.commands.get(type)?.label;
  if (!edits) return undefined;

  function clashText({ field, now }: Clash): string {
    if (["list", "struct", "variant"].includes(field.kind)) return `${field.label} has changed`;
    const text = now === null ? "" : valueText(field, now, (id) => nameOf(state, id));
    return `${field.label} is now ${text || "empty"}`;
  }

  function commandFor(draft: Values, now: Values) {
    const { changes, clashes } = merge(fields, opened.current, draft, now);
    if (clashes.length > 0) {
      opened.current = now;
      setDraft(fillAll(fields, { ...now, ...changes }));
      const news = clashes.map(clashText).join(". ");
      throw new FormError(
        `Not saved: this changed while you edited. ${news}. Save again to replace that with yours.`,
      );
    }
    const required = fields.filter((field) => field.required).map(({ name }) => [name, now[name]]);
    const guard = system.commands.get(type)?.fields.find(({ name }) => name === "expected");
    const guarded = guard?.fields.filter(({ name }) => name in changes) ?? [];
    const old = guarded.map(({ name }) => [name, now[name] ?? null]);
    const expected = edits?.expected?.(now) ?? Object.fromEntries(old);
    return {
      ...fixed,
      ...Object.fromEntries(required),
      ...changes,
      ...(guard && { expected }),
      type,
    };
  }

  return async (draft: Values) => {
    let refused: { now: object; error: unknown } | undefined;
    for (;;) {
      const now = await edits.now();
      if (!now) throw new FormError("Not saved: this was removed while you edited.");
      if (refused && same(refused.now, now)) throw refused.error;
      try {
        return await table.send(commandFor(draft, now as Values), { signal, label });
      } catch (error) {
        // A change was on its way here. It has arrived by now, so the next try can keep it.
        if (!(error instanceof RefusedError && error.code === "stale")) throw error;
        refused = { now, error };
      }
    }
  };
}
