/** The GM gives a list of things, and the party takes or sells them. */
import { useState } from "preact/hooks";
import type { Item, Shelved } from "../../sdk/index.ts";
import { type Panel, usePanel } from "../context.ts";
import type { Form } from "../forms/form.ts";
import { useAnswer, useClosing, useId } from "../hooks.ts";
import { Icon } from "../icons.tsx";
import { moneyText } from "../money.ts";
import { isGoods } from "../places.ts";
import type { Field } from "../schema.ts";
import { PARTY } from "../scores.ts";
import { Actions, Dialog, Problem, Unsent } from "../widgets.tsx";
import { count, counted, messageOf } from "../words.ts";
import { ItemList, sizeText } from "./belongings.tsx";

type Picked = { ware: Shelved; quantity: number };

function WarePicker({ onPick }: { onPick(ware: Shelved): void }) {
  const { table, state } = usePanel();
  const [search, setSearch] = useState("");
  const [shop, setShop] = useState("");
  const ask = () => table.ask({ type: "browse_shop", ...(shop && { shop }), search, limit: 8 });
  const { value, error } = useAnswer(search.trim() || shop ? ask : null, [search, shop]);
  return (
    <>
      <div class="finder shown">
        <input
          type="search"
          aria-label="Or pick from a shop"
          placeholder="Or pick from a shop"
          maxLength={100}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
          // Enter would give the list as it is.
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        <select
          aria-label="Which shop"
          value={shop}
          onChange={(event) => setShop(event.currentTarget.value)}
        >
          <option value="">All open shops</option>
          {[...state.shops.values()].map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </div>
      {error ? <Problem>{messageOf(error)}</Problem> : null}
      {value?.total === 0 && <p class="help">Nothing by that name.</p>}
      {value?.wares[0] && (
        <div class="row">
          {value.wares.map((ware) => (
            <button key={ware.id} type="button" class="small" onClick={() => onPick(ware)}>
              + {ware.name} <span class="muted">{ware.price_text}</span>
            </button>
          ))}
        </div>
      )}
    </>
  );
}

export function LootDialog({ holder }: { holder: { id: string; name: string } }) {
  const { table, state, system, show, showError } = usePanel();
  const [id, signal] = [useId(), useClosing()];
  const [text, setText] = useState("");
  const [picks, setPicks] = useState<Picked[]>([]);
  const [failure, setFailure] = useState<unknown>();
  const [sending, setSending] = useState(false);
  const ask = () => table.ask({ type: "preview_loot", text });
  const { value, error, busy } = useAnswer(text.trim() ? ask : null, [text, table.status.state]);
  const { items: pasted = [], prices = [], amount = 0, problems = [], remarks = [] } = value ?? {};
  const items = [...pasted, ...picks.map(({ ware, quantity }) => ({ ware: ware.id, quantity }))];
  const ready = !(busy || sending || error || problems[0]) && (items.length > 0 || amount > 0);
  const coins = system.commands.get("award")?.fields.find((field) => field.coins)?.coins ?? [];

  function pick(ware: Shelved, more: number) {
    const all = picks.some((one) => one.ware.id === ware.id)
      ? picks
      : [...picks, { ware, quantity: 0 }];
    const changed = all.map((one) =>
      one.ware.id === ware.id ? { ...one, quantity: one.quantity + more } : one,
    );
    setPicks(changed.filter(({ quantity }) => quantity > 0));
    setFailure(undefined);
  }

  async function give() {
    if (!ready) return;
    setSending(true);
    const command = { type: "give_loot", holder: holder.id, items, amount: amount || null };
    await table.send(command, { signal }).then(
      () => signal.aborted || show(null),
      (refusal) => (signal.aborted ? showError : setFailure)(refusal),
    );
    setSending(false);
  }

  const problem = failure ?? error ?? problems[0];
  return (
    <Dialog
      title={`Loot for ${holder.name}`}
      onClose={() => show(null)}
      onSubmit={give}
      alert={
        problem ? <Problem>{messageOf(problem)}</Problem> : sending && <Unsent {...table.status} />
      }
      footer={
        <button type="submit" class="primary" disabled={!ready}>
          {items[0] ? `Give ${count(items.length, "item")}` : "Give"}
        </button>
      }
    >
      <div class="field">
        <label for={id}>Type or paste a list, or a table with headings</label>
        <textarea
          id={id}
          rows={5}
          placeholder={"3 x Torch\nRope (2)"}
          value={text}
          onInput={(event) => {
            setText(event.currentTarget.value);
            setFailure(undefined);
          }}
        />
        {holder.id === PARTY.id && <p class="help">Players take what they want of it.</p>}
      </div>
      {state.shops.size > 0 && <WarePicker onPick={(ware) => pick(ware, 1)} />}
      {[...problems.slice(1), ...remarks].map((remark) => (
        <p key={remark} class="note">
          {remark}
        </p>
      ))}
      <ul class="lines loot-lines" aria-label="What is given" aria-busy={busy}>
        {picks.map(({ ware, quantity }) => (
          <li key={ware.id} class="line">
            <span class="what">{counted(ware.name, quantity)}</span>
            <span class="help">{ware.price_text}</span>
            <button
              type="button"
              class="icon"
              aria-label={`One less of ${ware.name}`}
              onClick={() => pick(ware, -1)}
            >
              <Icon name="close" />
            </button>
          </li>
        ))}
        {amount > 0 && (
          <li class="line">
            <span class="what">{moneyText(coins, amount)}</span>
            <span class="help">{holder.id === PARTY.id ? "Shared out" : "Into the purse"}</span>
          </li>
        )}
        {pasted.map(({ name, quantity, ware, note }, index) => (
          <li key={index} class="line">
            <span class="what">
              {counted(name ?? "", quantity)} {ware && <span class="tag">As in the shop</span>}
              {note && <p class="help">{note}</p>}
            </span>
            <span class="help">{prices[index]}</span>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

function saleForm({ state }: Panel, goods: Item[]): Form {
  const seen = [...state.characters.values()].filter(({ visibility }) => !visibility);
  const played = seen.filter(({ owners }) => owners?.length);
  const choices: Record<string, Field["choices"]> = {
    items: goods.map(({ id, name, quantity }) => ({ value: id, label: counted(name, quantity) })),
    among: seen.map(({ id, name }) => ({ value: id, label: name })),
  };
  const ticked = (field: Field): Field => {
    const [entry, offered] = [field.fields[0], choices[field.name]];
    if (!entry || !offered) return field;
    const fields = [{ ...entry, kind: "choice" as const, choices: offered }];
    return { ...field, help: "", required: true, min: 1, fields };
  };
  const priced = goods.filter(({ price }) => price);
  const ids = (all: { id: string }[]) => all.map(({ id }) => id);
  return {
    type: "sell_loot",
    initial: { items: ids(priced[0] ? priced : goods), among: ids(played[0] ? played : seen) },
    fields: (own) => own.map(ticked),
  };
}

/** The party's loot, for as long as any is left. */
export function Loot({ items }: { items: Item[] }) {
  const panel = usePanel();
  if (items.length === 0) return null;
  const [sale, goods] = [panel.system.commands.get("sell_loot"), items.filter(isGoods)];
  const act = () => panel.ask(saleForm(panel, goods));
  return (
    <section class="box loot" aria-label="Loot">
      <div class="heading">
        <div>
          <h3>Loot</h3>
          <p class="help">{sizeText(items)}</p>
        </div>
        {sale && panel.me && goods[0] && <Actions of="loot" shown={[{ label: sale.label, act }]} />}
      </div>
      <ItemList items={items} />
    </section>
  );
}
