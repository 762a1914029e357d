// What the scheduler needs from a table besides its events.
import type { Table } from "../sdk/index.ts";
import type { Grade } from "./events.ts";
import type { Scheduler } from "./scheduler.ts";

interface About {
  natural_1?: Grade | null;
  natural_20?: Grade | null;
}

export function lookUpIn(table: Table, scheduler: Scheduler): void {
  scheduler.portraits = table;
  scheduler.oddsOf = ({ seq }) => table.ask({ type: "public_odds", seq });

  let asked: string | undefined;
  table.on("change", () => {
    const { state } = table;
    if (state?.seat.role !== "spectator") return;
    scheduler.keepShops(state.shops);
    // The GM can edit the game.
    const game = `${state.system} ${state.campaign.edition}`;
    if (game === asked) return;
    asked = game;
    table.ask({ type: "describe_system" }).then(
      ({ schema }) => {
        const about = schema["x-system"] as About;
        scheduler.naturals = { 1: about.natural_1, 20: about.natural_20 };
      },
      () => {
        asked = undefined;
      },
    );
  });
}
