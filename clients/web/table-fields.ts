/** What a new table is asked, whatever its game. */
import { newField } from "../ui/schema.ts";

export const NAME = newField("name", "text", { required: true, min: 1, max: 100 });
export const EXTRAS = [
  newField("starter_shop", "flag", {
    label: "Start with a stocked shop",
    help: "A few items of our own, so that you can buy something at once.",
  }),
  newField("trusting", "flag", {
    label: "Trust the players",
    help: "Sales, transfers, loans and rolled characters go ahead without your approval.",
  }),
];
