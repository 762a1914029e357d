import type { SystemSchema } from "./generated/common.server.ts";
import type { Table, TableState } from "./types.ts";

/** It changes when the GM edits the game. */
export const gameOf = (state: TableState | null) =>
  state && `${state.system} ${state.campaign.edition}`;

/** Ask for the schema of each game that the table has, until the returned function is called. */
export function followSchema(table: Table, changed?: (schema: SystemSchema) => void): () => void {
  let asked: string | null = null;
  function check() {
    const game = gameOf(table.state);
    if (game === asked || table.status.state !== "online") return;
    asked = game;
    table.ask({ type: "describe_system" }).then(changed, () => {
      asked = null;
    });
  }
  check();
  return table.on("change", check);
}
