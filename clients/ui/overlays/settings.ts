/** An overlay's stored settings, with this GM's changes on top until the server has them. */
import { useState } from "preact/hooks";
import {
  DEFAULTS,
  type OptionName,
  type Options,
  type OptionValue,
} from "../../overlay/options.ts";
import { usePanel } from "../context.ts";

/** Null puts an option back to its default. */
type Changes = Partial<Record<OptionName, OptionValue | null>>;

export interface Settings {
  options: Partial<Options>;
  /** Show these in the builder alone, as while a slider is dragged. */
  tryOut(changes: Changes): void;
  save(changes: Changes): void;
}

/** `needSeat` makes the overlay if the table has none yet. */
export function useSettings(seat: string | undefined, needSeat: () => Promise<string>): Settings {
  const { table, state, showError } = usePanel();
  const [unsaved, setUnsaved] = useState<Changes>({});
  const stored = state.overlays.get(seat ?? "")?.options;
  function tryOut(changes: Changes) {
    // A slider that is put back where it was is never saved, so nothing else would drop its value.
    const now: Changes = { ...DEFAULTS, ...stored };
    const differs = ([name, value]: [string, unknown]) =>
      !(name in changes) || now[name as OptionName] !== value;
    setUnsaved((old) => Object.fromEntries(Object.entries({ ...old, ...changes }).filter(differs)));
  }
  async function save(options: Changes) {
    setUnsaved((old) => ({ ...old, ...options }));
    const label = "Change the overlay";
    await needSeat()
      .then((seat) => table.send({ type: "set_overlay", seat, options }, { label }))
      .catch(showError);
    const isNewer = ([name, value]: [string, unknown]) => options[name as OptionName] !== value;
    setUnsaved((old) => Object.fromEntries(Object.entries(old).filter(isNewer)));
  }
  const all = Object.entries({ ...stored, ...unsaved });
  return { options: Object.fromEntries(all.filter(([, value]) => value !== null)), tryOut, save };
}
