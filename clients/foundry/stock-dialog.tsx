// Turns Foundry items into a shop's wares, by importing a table that is made of them.
import { useState } from "preact/hooks";
import { usePanel } from "../ui/context.ts";
import { Fields } from "../ui/forms/fields.tsx";
import { FormError, fillAll, readChanged } from "../ui/forms/values.ts";
import { useId } from "../ui/hooks.ts";
import { type Field, newField, type Values } from "../ui/schema.ts";
import { ImportReview } from "../ui/screens/import-review.tsx";
import { useImport } from "../ui/screens/importing.ts";
import { Dialog, Problem } from "../ui/widgets.tsx";
import { messageOf } from "../ui/words.ts";
import { type FoundryDocument, me, notify, t } from "./foundry.ts";
import { shortName } from "./session.ts";
import { saveSetting, setting } from "./settings.ts";
import { useSubmit } from "./submit.tsx";
import { likeliestPath, priceAt, pricePaths, tableOf } from "./wares.ts";

const NAMED = 5;

/** Only what the GM has changed, so that a second drop keeps what was set for single wares. */
function changedParts(fields: Field[], draft: Values): Values | FormError {
  try {
    const started = fillAll(fields);
    const changed = fields.filter(
      ({ name, start }) => start == null || draft[name] !== started[name],
    );
    return readChanged(changed, draft);
  } catch (error) {
    if (error instanceof FormError) return error;
    throw error;
  }
}

export function StockDialog({ items, shop }: { items: FoundryDocument[]; shop?: string }) {
  const { state, system, show } = usePanel();
  const [main, ...others] = system.price.fields as [Field, ...Field[]];
  const choices = [...state.shops.values()].map(({ id, name }) => ({ value: id, label: name }));
  const shopField = newField("shop", "choice", { label: t("shop"), required: true, choices });
  const [target, setTarget] = useState<Values>({ shop: shop ?? choices[0]?.value });
  const [rest, setRest] = useState(() => fillAll(others));
  const suggestions = new Set(items.slice(0, 20).flatMap((item) => pricePaths(item.system, main)));
  const [path, setPath] = useState(setting("pricePath") || likeliestPath([...suggestions]));
  const id = useId();

  const all = items.map((item) => ({
    item,
    name: shortName(item.name),
    price: priceAt(item, path.trim(), main),
  }));
  const priced = all.filter(({ price }) => price !== undefined);
  const unpriced = all.filter(({ price }) => price === undefined).map(({ name }) => name);
  const common = changedParts(others, rest);
  const usable = priced.length > 0 && !(common instanceof FormError);
  const importing = useImport(`${target.shop}`, usable ? tableOf(all, main, common) : "");

  const submitted = useSubmit(async (signal) => {
    if (common instanceof FormError) throw common;
    if (priced.length === 0) throw new Error(t("noPrices"));
    const { outcome } = await importing.send(signal);
    if (!signal.aborted) show(null);
    notify("info", outcome ?? "");
    if (me().isGM) await saveSetting("pricePath", path.trim());
  });
  const { submit } = submitted;
  const busy = submitted.busy || (usable && !importing.ready);
  const alert = importing.error ? <Problem>{messageOf(importing.error)}</Problem> : submitted.alert;

  const button = (
    <button type="submit" class="primary" disabled={busy}>
      {t("addWares", { count: importing.preview?.total ?? priced.length })}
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
          onInput={(event) => setPath(event.currentTarget.value)}
        />
        <datalist id={`${id}-paths`}>
          {[...suggestions].map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      </div>
      {path.trim() && unpriced.length > 0 && (
        <p role="status">
          {t("leftOut", { count: unpriced.length, names: unpriced.slice(0, NAMED).join(", ") })}
          {unpriced.length > NAMED && "…"}
        </p>
      )}
      <p class="help">{t("sameForAll")}</p>
      <Fields fields={others} values={rest} onChange={setRest} upFront={() => false} />
      <ImportReview {...importing} asRead />
    </Dialog>
  );
}
