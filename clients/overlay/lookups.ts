// What the scheduler needs from a table besides its events.
import type { Table } from "../sdk/index.ts";
import { followNaturals } from "../ui/dice/grades.ts";
import type { Scheduler } from "./scheduler.ts";

export function lookUpIn(table: Table, scheduler: Scheduler): void {
  scheduler.portraits = table;
  scheduler.oddsOf = ({ seq }) => table.ask({ type: "public_odds", seq });

  followNaturals(table, (naturals) => {
    scheduler.naturals = naturals;
  });
  table.on("change", () => {
    if (table.state?.seat.role === "spectator") scheduler.keepShops(table.state.shops);
  });
}
