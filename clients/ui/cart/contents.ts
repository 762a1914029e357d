/** What is in a seat's cart. It outlasts a reload of the tab. */
import type { CartWare, Shelved } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { keptText } from "../form-state.ts";
import { useAnswer } from "../hooks.ts";

const MOST = 50;

export function useCart() {
  const panel = usePanel();
  const [, setText, getText] = keptText(panel, "cart", "tab");
  const read = (): CartWare[] => JSON.parse(getText() || "[]");
  const change = (edit: (wares: CartWare[]) => CartWare[]) => setText(JSON.stringify(edit(read())));
  function add({ id, shop = "", name, price_text }: Shelved) {
    if (read().length >= MOST) panel.showError(`A cart holds ${MOST} items at most.`);
    else change((wares) => [...wares, { ware: id, shop, name, price_text }]);
  }
  return { wares: read(), change, add };
}

export interface Entry {
  /** As it was when it went into the cart. */
  kept: CartWare;
  /** Null if it is no longer on sale. */
  now: CartWare | null;
}

export const repriced = ({ kept, now }: Entry) =>
  Boolean(now && now.price_text !== kept.price_text);

/** Each ware, and what the shops have for it now. Not `ready` until the server has said. */
export function useEntries(wares: CartWare[]) {
  const { table, revision } = usePanel();
  const { change } = useCart();
  async function check() {
    const found = await table.ask({ type: "check_cart", wares });
    const now = new Map(wares.map(({ ware }, place) => [ware, found.wares[place] ?? null]));
    // A purchase takes wares out of the cart by name.
    change((old) => old.map((kept) => ({ ...kept, name: now.get(kept.ware)?.name ?? kept.name })));
    return now;
  }
  const { value, error } = useAnswer(check, [JSON.stringify(wares), revision]);
  const entries = wares.map((kept): Entry => {
    const now = value?.get(kept.ware);
    return { kept, now: now === undefined ? kept : now };
  });
  const onSale = entries.flatMap(({ now }) => (now ? [now.ware] : []));
  return { entries, onSale, ready: Boolean(value || error) };
}

/** The wares, less the last `quantity` that pass a test. */
export function without(wares: CartWare[], test: (ware: CartWare) => boolean, quantity = 1) {
  const leaving = wares.filter(test).slice(-quantity);
  return wares.filter((ware) => !leaving.includes(ware));
}
