/** What one holder has: papers and funds first, and then goods by category. */
import { Fragment } from "preact";
import { useState } from "preact/hooks";
import type { Item } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { isGoods } from "../places.ts";
import { Actions, Facts, useShowMore } from "../widgets.tsx";
import { count, counted, totalWeight } from "../words.ts";
import { itemActions } from "./item-actions.ts";

/** With more goods than this, other people's start folded. */
const FEW = 8;

const byName = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }).compare;

function ItemRow({ item, hasNamesake }: { item: Item; hasNamesake: boolean }) {
  const panel = usePanel();
  const { due, details = [], note, memo } = item;
  const marks = [
    item.secret && "Secret",
    item.stolen && "Stolen",
    item.borrowed && "Borrowed",
    panel.state.items.has(item.lien ?? "") && "Secures a loan",
  ];
  const line = [item.summary, totalWeight([item]), note].filter(Boolean).join(" · ");
  return (
    <li class="line belonging">
      <div class="what">
        <span class="strong">{counted(item.name, item.quantity)}</span>
        {marks.filter(Boolean).map((mark) => (
          <span key={mark} class="tag">
            {mark}
          </span>
        ))}
        {due && <p class={due.now ? "due now" : "due"}>{due.text}</p>}
        {details.length === 0 ? (
          line && <p class="help">{line}</p>
        ) : (
          <details>
            <summary>{line || "Details"}</summary>
            <Facts facts={details.map(({ label, value }) => ({ label, text: value }))} />
          </details>
        )}
        {memo && <p class="help memo">{memo}</p>}
      </div>
      <Actions of={item.name} {...itemActions(panel, item, hasNamesake)} />
    </li>
  );
}

export function ItemList({ items, grouped }: { items: Item[]; grouped?: boolean }) {
  const group = (item?: Item) => (grouped && item?.category) || "";
  const [some, more] = useShowMore(
    [...items].sort(
      (a, b) => +!a.due?.now - +!b.due?.now || byName(group(a), group(b)) || byName(a.name, b.name),
    ),
    60,
  );
  if (items.length === 0) return null;
  return (
    <>
      <ul class="lines">
        {some.map((item, index) => {
          const [before, after] = [some[index - 1], some[index + 1]];
          return (
            <Fragment key={item.id}>
              {group(item) !== group(before) && <li class="eyebrow category">{group(item)}</li>}
              <ItemRow item={item} hasNamesake={[before?.name, after?.name].includes(item.name)} />
            </Fragment>
          );
        })}
      </ul>
      {more}
    </>
  );
}

export const sizeText = (goods: Item[]) =>
  [count(goods.length, "item"), totalWeight(goods)].filter(Boolean).join(" · ");

export function Belongings({ items, mine }: { items: Item[]; mine?: boolean }) {
  const goods = items.filter(isGoods);
  const [open, setOpen] = useState(mine || goods.length <= FEW);
  if (items.length === 0) return <p class="help">Owns nothing yet.</p>;
  return (
    <>
      {goods.length < items.length && (
        <div class="holdings">
          <ItemList items={items.filter((item) => !isGoods(item))} />
        </div>
      )}
      {goods.length > 0 && (
        <details class="goods" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>{sizeText(goods)}</summary>
          {open && <ItemList items={goods} grouped={goods.length > FEW} />}
        </details>
      )}
    </>
  );
}
