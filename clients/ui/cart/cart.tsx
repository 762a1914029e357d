/** The cart: one line under the shelf, which opens into the whole list and its odds. */
import { useLayoutEffect } from "preact/hooks";
import type { CartWare, TableEvent } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { CommandDialog } from "../forms/command.tsx";
import type { Form } from "../forms/form.ts";
import { useQuote } from "../forms/odds.tsx";
import { Icon } from "../icons.tsx";
import { cartField, commandsAt } from "../places.ts";
import { Dialog } from "../widgets.tsx";
import { count } from "../words.ts";
import { repriced, useCart, useEntries, without } from "./contents.ts";
import { CartLines } from "./lines.tsx";
import { expectedText, totalOf } from "./words.ts";

const CHECKING = (
  <button type="submit" class="primary" disabled>
    Checking the shops…
  </button>
);

function CartDialog({ character }: { character: string }) {
  const { state, system, show } = usePanel();
  const { wares, change } = useCart();
  const { entries, onSale, ready } = useEntries(wares);
  useLayoutEffect(() => void (wares.length || show(null)), [wares.length]);
  const title = `Cart for ${state.characters.get(character)?.name}`;
  const emptying = (
    <button type="button" class="link" onClick={() => change(() => [])}>
      Empty the cart
    </button>
  );
  if (!ready || onSale.length === 0) {
    return (
      <Dialog title={title} onClose={() => show(null)} footer={ready ? emptying : CHECKING}>
        <CartLines entries={entries} />
      </Dialog>
    );
  }
  const forSale = entries.filter(({ now }) => now);
  // The request now holds them, and buying the cart again would only replace it.
  const onDone = ({ type }: TableEvent) => type === "pending" && change(() => []);
  const instead = commandsAt("cart", system, state)
    .filter(({ own }) => own)
    .map((way) => ({
      label: way.label,
      form: (): Form => ({
        type: way.type,
        title,
        lead: `${forSale.map(({ now }) => now?.name).join(", ")}. ${way.help}`,
        fixed: { character, [cartField(way)?.name ?? ""]: onSale },
        onDone,
      }),
    }));
  const accept = () => change(() => entries.map(({ kept, now }) => now ?? kept));
  const form: Form = {
    type: "buy_list",
    title,
    lead: "",
    fixed: { character, wares: onSale },
    quoted: forSale.map(({ kept }) => kept.price_text),
    first: entries.some(repriced) ? { label: "Accept the new prices", act: accept } : undefined,
    instead,
    onDone,
    body: (quote) => (
      <>
        <CartLines entries={entries} quote={quote} />
        {emptying}
      </>
    ),
  };
  return <CommandDialog form={form} />;
}

function CartBar({ character, wares }: { character: string; wares: CartWare[] }) {
  const panel = usePanel();
  const { entries, onSale, ready } = useEntries(wares);
  const wanted = ready && onSale.length > 0;
  const { quote, refusal } = useQuote(
    wanted ? { type: "buy_list", character, wares: onSale } : null,
  );
  const changed = entries.filter((entry) => !entry.now || repriced(entry)).length;
  const [total] = quote?.changes.map((spread) => totalOf(panel, spread)) ?? [];
  const words = total ? `${total.label}: ${total.likely}` : refusal?.message;
  return (
    <section class="cart" aria-label="Cart">
      <Icon name="cart" />
      <div class="what">
        <h3>
          Cart ({wares.length}){" "}
          {quote && !changed && (
            <span class="help">gets {expectedText(quote, wares.length).text}</span>
          )}
        </h3>
        <p class="help">{changed ? `${count(changed, "item")} changed in the shop` : words}</p>
      </div>
      <button
        type="button"
        class="small primary"
        aria-label="Review the cart"
        onClick={() => panel.show(<CartDialog character={character} />)}
      >
        Review
      </button>
    </section>
  );
}

/** It stays mounted, since a purchase that was sent before a reload must leave the cart too. */
export function Cart({ shown }: { shown: boolean }) {
  const { table, state, system, me } = usePanel();
  const { wares, change } = useCart();
  useLayoutEffect(
    () =>
      table.on("event", ({ type, seat, goods }) => {
        if (seat !== state.seat.id || system.commands.get(type)?.place !== "cart") return;
        for (const { result, name, quantity } of goods ?? []) {
          if (result !== "bought") continue;
          change((old) => without(old, (ware) => ware.name === name, quantity));
        }
      }),
    [table, system],
  );
  if (!shown || !me) return null;
  return (
    <>
      <p class="unseen" aria-live="polite">
        {wares.length > 0 && `Items in the cart: ${wares.length}`}
      </p>
      {wares.length > 0 && <CartBar character={me.id} wares={wares} />}
    </>
  );
}
