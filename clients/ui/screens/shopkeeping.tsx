/** The GM's side of a shop. */
import { useRef } from "preact/hooks";
import type { Shelved, Shop, Table } from "../../sdk/index.ts";
import { type Panel, usePanel } from "../context.ts";
import { shopCsv } from "../csv.ts";
import { exportTable } from "../exporting.tsx";
import type { Form } from "../forms/form.ts";
import { type Action, Actions } from "../widgets.tsx";
import { duration, signed } from "../words.ts";
import { ImportDialog } from "./import.tsx";

export const newShopForm = (onAdded: (shop: string) => void): Form => ({
  type: "add_shop",
  title: "New shop",
  lead: "",
  onDone: (event) => onAdded(event.created ?? ""),
});

const editable = (ware?: Shelved) => ware && { ...ware, price: ware.list_price };

export function wareActions({ table, ask, run }: Panel, ware: Shelved): Action[] {
  const { name, shop = "", hidden = false } = ware;
  const fixed = { ware: ware.id };
  const find = async (search: string) =>
    (await everyWare(table, shop, search)).find(({ id }) => id === ware.id);
  // It may have been renamed.
  const edits = { now: async () => editable((await find(name)) ?? (await find(""))) };
  const initial = editable(ware);
  const edit = { title: name, lead: "", submit: "Save" };
  const remove = { title: `Remove ${name}?`, submit: "Remove", danger: true };
  return [
    { label: "Edit", act: () => ask({ type: "edit_ware", fixed, initial, edits, ...edit }) },
    {
      label: hidden ? "Show to players" : "Hide from players",
      act: () => run({ type: "edit_ware", ...fixed, hidden: !hidden }),
    },
    { label: "Remove", act: () => ask({ type: "remove_ware", fixed, ...remove }) },
  ];
}

async function everyWare(table: Table, shop: string, search = ""): Promise<Shelved[]> {
  const wares: Shelved[] = [];
  for (;;) {
    const page = await table.ask({
      type: "browse_shop",
      shop,
      search,
      offset: wares.length,
      limit: 500,
    });
    wares.push(...page.wares);
    if (page.wares.length === 0 || wares.length >= page.total) return wares;
  }
}

/** When sold goods come back, for everyone. */
export function Restocking({ shop }: { shop: Shop }) {
  const { state, system } = usePanel();
  const hours = (shop.restock_days ?? 0) * 24;
  const times = [
    hours > 0 && `in ${duration(hours - ((state.clock.hour ?? 0) % hours))}`,
    shop.restock_each_period && system.period && `next ${system.period.toLowerCase()}`,
  ].filter(Boolean);
  return times.length > 0 ? <p class="help">New stock comes {times.join(", and ")}.</p> : null;
}

export function ShopTools({ shop, adding }: { shop: Shop; adding: Action }) {
  const panel = usePanel();
  const { table, system, ask, run, show, showError } = panel;
  const { name, open = false, shift = 0 } = shop;
  const fixed = { shop: shop.id };
  const anchor = useRef<HTMLDivElement>(null);
  const add = () =>
    ask({
      type: "stock_shop",
      title: `Add an item to ${name}`,
      lead: "",
      submit: "Add it",
      fixed,
      fields: (own) => own.find((field) => field.kind === "list")?.fields[0]?.fields ?? [],
      build: (ware) => ({ wares: [ware] }),
    });
  const edit = () =>
    ask({
      type: "edit_shop",
      title: name,
      lead:
        system.shiftUnit &&
        `Each step of the price shift is ${system.shiftUnit}. Below zero makes a sale.`,
      submit: "Save",
      fixed,
      initial: { ...shop, open, shift },
      unfolded: true,
      fields: (own) =>
        own.flatMap((field) => {
          if (field.name !== "restock_each_period") return field;
          const label = `Restock each ${system.period.toLowerCase()}`;
          return system.period ? { ...field, label } : [];
        }),
      edits: { now: () => table.state?.shops.get(shop.id) },
    });
  const remove = () =>
    ask({ type: "remove_shop", title: `Remove ${name}?`, submit: "Remove", fixed, danger: true });
  const save = () =>
    everyWare(table, shop.id).then((wares) => {
      if (!anchor.current) return;
      exportTable(panel, anchor.current, name, (layout) => shopCsv(system.price, wares, layout));
    }, showError);
  return (
    <>
      <div class="what" ref={anchor}>
        <span class={open ? "tag gain" : "tag loss"}>{open ? "Open" : "Closed"}</span>
        {shift !== 0 && system.shiftUnit && <span class="tag">Prices {signed(shift)}</span>}
      </div>
      <Actions
        of={name}
        shown={[
          { label: "Add item", act: add },
          { label: "Import", act: () => show(<ImportDialog shop={shop} />) },
          {
            label: open ? "Close shop" : "Open shop",
            act: () => run({ type: "edit_shop", ...fixed, open: !open }),
          },
        ]}
        folded={[
          { label: "Shop settings", act: edit },
          { label: panel.noDownloads ? "Copy as a table" : "Export (CSV)", act: save },
          adding,
          { label: "Remove this shop", act: remove },
        ]}
      />
    </>
  );
}
