/** The table as this tab last saw it, to show if the page is reloaded while the server is down. */
import { useLayoutEffect, useState } from "preact/hooks";
import type { Entity, Table, TableState, Welcome } from "../sdk/index.ts";
import { fromSnapshot } from "../sdk/state.ts";
import { withMembers } from "../sdk/with-members.ts";
import { readSystem, type Schema } from "../ui/schema.ts";
import { knownLink } from "./known-links.ts";
import { loadInTab, saveInTab } from "./storage.ts";

const NAME = " last seen";

/** In the protocol's shapes, which a later version of the page can read too. */
interface LastSeen {
  link: string;
  welcome: Pick<Welcome, "head" | "table" | "system" | "address" | "seat" | "restore">;
  entities: Entity[];
  schema: Schema;
}

function snapshotOf(state: TableState) {
  const { seq: head, table, system, address, seat, restore } = state;
  const entities = Object.values(state)
    .flatMap((part) => (part instanceof Map ? [...part.values()] : part))
    .filter((part) => part?.kind);
  return { welcome: { head, table, system, address, seat, restore }, entities };
}

/** It holds the seat's secrets, so it goes when the link is forgotten or turned away. */
export function dropForgottenTable(link = loadInTab<LastSeen>(NAME)?.link) {
  const known = link && knownLink(link);
  if (!known || known.refused) saveInTab(NAME, undefined);
}

function standIn(live: Table, link: string) {
  const stored = loadInTab<LastSeen>(NAME);
  const seen = stored?.link === link ? stored : undefined;
  const state = seen && fromSnapshot(seen.welcome as Welcome, seen.entities, new Set());
  let schema = seen?.schema;
  const table = withMembers(() => live, {
    get state() {
      return live.state ?? (live.status.state === "offline" ? (state ?? null) : null);
    },
    async ask(query) {
      const result = await live.ask(query);
      if (result.type === "system_schema") schema = result.schema as unknown as Schema;
      return result;
    },
  });
  function save(link: string) {
    if (!live.state || !schema || live.status.state === "closed") return;
    saveInTab(NAME, { link, schema, ...snapshotOf(live.state) });
    dropForgottenTable(link);
  }
  return { table, save, lastSystem: schema && readSystem(schema) };
}

/** Gives a table whose state is the last one seen, until the server has sent its own. */
export function useLastSeen(live: Table, link: string) {
  const [{ table, save, lastSystem }] = useState(() => standIn(live, link));
  useLayoutEffect(() => {
    const keep = () => save(link);
    // A phone may discard a hidden page with no further event.
    const events = ["pagehide", "visibilitychange"];
    for (const name of events) addEventListener(name, keep);
    return () => {
      for (const name of events) removeEventListener(name, keep);
      keep();
    };
  }, [link]);
  return { table, lastSystem };
}
