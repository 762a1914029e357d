// Turns Foundry items into a shop's wares.
import { useState } from "preact/hooks";
import { usePanel } from "../ui/context.ts";
import { Fields } from "../ui/forms/fields.tsx";
import { fillAll, readChanged } from "../ui/forms/values.ts";
import { useId } from "../ui/hooks.ts";
import { type Field, newField } from "../ui/schema.ts";
import { Dialog, Facts } from "../ui/widgets.tsx";
import { type FoundryDocument, me, notify, t, valueAt } from "./foundry.ts";
import { shortName } from "./session.ts";
import { saveSetting, setting } from "./settings.ts";
import { useSubmit } from "./submit.tsx";
import { priceIn, pricePaths } from "./wares.ts";

/** Small enough for one frame, whatever the names. */
const WARES_PER_COMMAND = 250;
const PREVIEWED = 5;

export function StockDialog({ items, shop }: { items: FoundryDocument[]; shop?: string }) {
  const { table, state, system, show } = usePanel();
  const [main, ...others] = system.price.fields as [Field, ...Field[]];
  const choices = [...state.shops.values()].map(({ id, name }) => ({ value: id, label: name }));
  const shopField = newField("shop", "choice", { label: t("shop"), required: true, choices });
  const [target, setTarget] = useState<Record<string, unknown>>({
    shop: shop ?? choices[0]?.value,
  });
  const [rest, setRest] = useState(() => fillAll(others));
  const [path, setPath] = useState(setting("pricePath"));
  const [added, setAdded] = useState(0);
  const id = useId();

  const all = items.map((item) => ({
    name: shortName(item.name),
    price: priceIn(valueAt(item, path.trim()), main),
  }));
  const priced = all.filter(({ price }) => price !== undefined);
  const unpriced = all.filter(({ price }) => price === undefined).map(({ name }) => name);
  const suggestions = new Set(items.slice(0, 20).flatMap((item) => pricePaths(item.system, main)));

  const { submit, busy, alert } = useSubmit(async (signal) => {
    if (priced.length === 0) throw new Error(t("noPrices"));
    const { shop } = readChanged([shopField], target);
    const common = readChanged(others, rest);
    const wares = priced.map(({ name, price }) => ({
      name,
      price: { [main.name]: price, ...common },
    }));
    // After a refusal part of the way through, a second try adds only the rest.
    for (let from = added; from < wares.length; from += WARES_PER_COMMAND) {
      const some = wares.slice(from, from + WARES_PER_COMMAND);
      await table.send({ type: "stock_shop", shop, wares: some }, { signal });
      setAdded(from + some.length);
    }
    if (!signal.aborted) show(null);
    notify("info", t("stocked", { count: wares.length }));
    if (me().isGM) await saveSetting("pricePath", path.trim());
  });

  const button = (
    <button type="submit" class="primary" disabled={busy}>
      {t("addWares", { count: priced.length - added })}
    </button>
  );
  return (
    <Dialog
      title={t("stockTitle")}
      {...{ alert }}
      footer={button}
      onClose={() => show(null)}
      onSubmit={submit}
    >
      <Fields fields={[shopField]} values={target} onChange={setTarget} upFront="all" />
      <div class="field">
        <label for={id}>{t("pricePath", { field: main.label })}</label>
        <input
          id={id}
          type="text"
          list={`${id}-paths`}
          value={path}
          placeholder={[...suggestions][0]}
          disabled={added > 0}
          onInput={(event) => setPath(event.currentTarget.value)}
        />
        <datalist id={`${id}-paths`}>
          {[...suggestions].map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      </div>
      <Facts
        facts={priced
          .slice(0, PREVIEWED)
          .map(({ name, price }) => ({ label: name, text: `${price}` }))}
      />
      {path.trim() && unpriced.length > 0 && (
        <p role="status">
          {t("leftOut", { count: unpriced.length, names: unpriced.slice(0, PREVIEWED).join(", ") })}
          {unpriced.length > PREVIEWED && "…"}
        </p>
      )}
      <p class="help">{t("sameForAll")}</p>
      <Fields fields={others} values={rest} onChange={setRest} upFront={() => false} />
    </Dialog>
  );
}
