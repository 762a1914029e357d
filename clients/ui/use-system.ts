import { useLayoutEffect, useState } from "preact/hooks";
import type { Table } from "../sdk/index.ts";
import { useAnswer } from "./hooks.ts";
import { type System, systemOf } from "./schema.ts";

/** A table's forms. When its game is edited, the old ones stay on screen until the new arrive. */
export function useSystem(table: Table) {
  const [loaded, setLoaded] = useState<{ system: System; edits: number }>();
  const [edits, setEdits] = useState(0);
  const editable = loaded?.system.editable;
  useLayoutEffect(() => {
    // An undo and then another edit, or a restore, give other rules the same edition.
    let edition = table.state?.campaign.edition;
    const outdate = () => setEdits((count) => count + 1);
    const stops = [
      table.on("snapshot", () => {
        edition = table.state?.campaign.edition;
        if (editable) outdate();
      }),
      table.on("event", () => {
        if (edition !== table.state?.campaign.edition) outdate();
        edition = table.state?.campaign.edition;
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [table, editable]);

  const { state, status } = table;
  const system = loaded?.system.id === state?.system ? loaded?.system : undefined;
  const load = () => systemOf(table).then((system) => setLoaded({ system, edits }));
  const wanted = state && !(system && loaded?.edits === edits);
  const { error } = useAnswer(wanted ? load : null, [state?.system, status.state, edits]);
  return { system, error };
}
