/** Browsing a shop with the odds of every ware. */
import type { Quote, Shelved } from "../../sdk/index.ts";
import { useCart } from "../cart/contents.ts";
import { usePanel } from "../context.ts";
import { keptText } from "../form-state.ts";
import { Meter } from "../forms/odds.tsx";
import { Icon } from "../icons.tsx";
import { commandsAt } from "../places.ts";
import { costText, isCertain } from "../scores.ts";
import { plays } from "../waiting.ts";
import { Actions, Empty } from "../widgets.tsx";
import { numeral, percent } from "../words.ts";
import { buyForm, offShopForm } from "./buying.tsx";
import { useOnStream } from "./on-stream.tsx";
import { ScoreRow } from "./score-row.tsx";
import { Shelves } from "./shelves.tsx";
import { newShopForm, Restocking, ShopTools, wareActions } from "./shopkeeping.tsx";
import { WareDetails, wareLine } from "./ware-details.tsx";

function WareOdds({ quote, price }: { quote: Quote; price: string }) {
  const cost = costText(usePanel(), quote);
  const chance = quote.success?.value ?? 0;
  if (isCertain(quote)) {
    return cost === `Costs ${price}` ? null : <p class="help">{cost || "No roll, and no loss"}</p>;
  }
  return (
    <>
      <b>
        {percent(chance)}
        <span class="unseen"> chance</span>
      </b>
      <Meter chance={chance} />
      <p class="help">{chance ? cost || "No loss" : "Out of reach"}</p>
    </>
  );
}

function WareRow({ ware, elsewhere }: { ware: Shelved; elsewhere?: string }) {
  const panel = usePanel();
  const cart = useCart();
  const stream = useOnStream(panel, ware);
  const { me } = panel;
  const buy = () =>
    panel.ask(
      buyForm(panel, ware.name, ware.price_text, { character: me?.id, ware: ware.id }, ware.price),
    );
  return (
    <li class="line ware">
      <div class="what">
        <span class="strong">{ware.name}</span>
        {ware.hidden && <span class="tag">Hidden</span>}
        {ware.sold_out && <span class="tag loss">Sold out</span>}
        {ware.stock ? <span class="tag">{numeral(ware.stock)} left</span> : null}
        {elsewhere && <span class="tag">At {elsewhere}</span>}
        <p class="help">{wareLine(ware)}</p>
        <WareDetails ware={ware} />
        {stream.news}
      </div>
      {me && (
        <div class="ware-odds">
          {ware.quote?.success && <WareOdds quote={ware.quote} price={ware.price_text} />}
          {ware.refusal && !ware.sold_out && <p class="help">{ware.refusal.message}</p>}
        </div>
      )}
      {me && (
        <div class="actions">
          <button type="button" class="small" aria-label={`Buy ${ware.name}`} onClick={buy}>
            Buy
          </button>
          <button
            type="button"
            class="icon"
            aria-label={`Add ${ware.name} to the cart`}
            title="Add to the cart"
            onClick={() => cart.add(ware)}
          >
            <Icon name="cart" />
          </button>
        </div>
      )}
      {panel.gm && (
        <Actions of={ware.name} folded={[...stream.actions, ...wareActions(panel, ware)]} />
      )}
    </li>
  );
}

function Shopper() {
  const panel = usePanel();
  const { state, system, me, gm, ask } = panel;
  if (!me) {
    return (
      <Empty title="Shopping takes a character">
        <Actions of="" shown={[{ label: "Make one", act: () => panel.goTo("party") }]} />
      </Empty>
    );
  }
  const mine = [...state.characters.values()].filter((character) => plays(state, character));
  const other = {
    label: gm ? "Buy something else" : "Ask for something else",
    act: () => ask(offShopForm(panel, me.id)),
  };
  const tools = commandsAt("tool", system, state).map(({ type, label }) => ({
    label,
    act: () => ask({ type, submit: "Show the table" }),
  }));
  return (
    <section class="box shopper" aria-label="Shopper">
      <div class="line">
        <div class="what">
          <p class="eyebrow">Shopping as</p>
          {mine.length === 1 ? (
            <h3>{me.name}</h3>
          ) : (
            <select
              class="title"
              aria-label="Shopping as"
              value={me.id}
              onChange={(event) => panel.actAs(event.currentTarget.value)}
            >
              {mine.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          )}
          <p class="help">{me.condition}</p>
        </div>
        <ScoreRow scales={system.scales} scores={me.scores} />
      </div>
      <Actions of="" shown={[other, ...tools]} />
    </section>
  );
}

/** It stays mounted while another tab shows, so that the chosen shop is kept. */
export function Shops({ active }: { active: boolean }) {
  const panel = usePanel();
  const { state, gm, ask } = panel;
  const [chosen, choose] = keptText(panel, "shop", "tab");
  if (!active) return null;
  const shops = [...state.shops.values()];
  const shop = state.shops.get(chosen) ?? shops[0];
  const watching = state.seat.role === "spectator";
  const adding = { label: "New shop", act: () => ask(newShopForm(choose)) };
  return (
    <>
      {!watching && <Shopper />}
      {shop ? (
        <section class="box" aria-label="Shop">
          <div class="heading">
            {shops.length === 1 ? (
              <h2>{shop.name}</h2>
            ) : (
              <select
                class="title"
                aria-label="Which shop"
                value={shop.id}
                onChange={(event) => choose(event.currentTarget.value)}
              >
                {shops.map(({ id, name, open }) => (
                  <option key={id} value={id}>
                    {open ? name : `${name} (closed)`}
                  </option>
                ))}
              </select>
            )}
            {gm && <ShopTools shop={shop} adding={adding} />}
          </div>
          <Shelves
            key={shop.id}
            shop={shop}
            row={(ware, elsewhere) => <WareRow key={ware.id} {...{ ware, elsewhere }} />}
          />
          <Restocking shop={shop} />
        </section>
      ) : (
        <Empty title={gm ? "No shops yet" : "No shop is open"}>
          {gm && <p>Players can buy from an open shop even while you are away.</p>}
          {!gm && !watching && <p>You can still ask the GM for anything.</p>}
          {gm && <Actions of="" shown={[{ ...adding, primary: true }]} />}
        </Empty>
      )}
    </>
  );
}
