/** Finding wares: one search over all open shops, filters, an order and pages. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Shelved, Shop, ShopPage } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useDraft } from "../form-state.ts";
import { useAnswer } from "../hooks.ts";
import { Empty, Offline, Problem } from "../widgets.tsx";
import { count, messageOf, numeral } from "../words.ts";

const PAGE = 25;

const ORDERS = {
  "By name": { sort: "name" },
  "Cheapest first": { sort: "price" },
  "Dearest first": { sort: "price", descending: true },
  "Best chance": { sort: "chance", descending: true },
} as const;
const CHANCES = { "Any chance": 0, Possible: 1e-9, "50% or better": 0.5, Certain: 1 };
const AFFORDABLE: [keyof typeof CHANCES, string][] = [
  ["Any chance", "Everything"],
  ["Possible", "Affordable"],
];

interface View {
  search: string;
  category?: string;
  most?: ShopPage["prices"][number];
  chance: keyof typeof CHANCES;
  order: keyof typeof ORDERS;
  offset: number;
}

const UNFILTERED = { category: undefined, most: undefined, chance: "Any chance" } as const;
const START: View = { ...UNFILTERED, search: "", order: "By name", offset: 0 };

function Pick(props: {
  label: string;
  value: string;
  options: [value: string, text: string][];
  onPick(value: string): void;
}) {
  if (props.options.length < 2) return null;
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onPick(event.currentTarget.value)}
    >
      {props.options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

function Filters(props: { view: View; page?: ShopPage; change(part: Partial<View>): void }) {
  const { view, page, change } = props;
  const { me, system } = usePanel();
  const plain = (words: string[]) => words.map((word): [string, string] => [word, word]);
  // What is chosen stays on its list, also when a search finds none of it.
  const counts = new Map(Object.entries(page?.categories ?? {}));
  if (view.category && !counts.has(view.category)) counts.set(view.category, 0);
  const prices = new Map(page?.prices.map((step) => [step.text, step]));
  if (view.most) prices.set(view.most.text, view.most);
  return (
    <>
      <Pick
        label="Category"
        value={view.category ?? ""}
        options={[
          ["", "All categories"],
          ...[...counts].map(([name, n]): [string, string] => [name, `${name} (${numeral(n)})`]),
        ]}
        onPick={(category) => change({ category: category || undefined })}
      />
      <Pick
        label="Order"
        value={view.order}
        options={plain(
          Object.keys(ORDERS).filter(
            (order) => (me && !system.diceless) || !order.includes("chance"),
          ),
        )}
        onPick={(order) => change({ order: order as View["order"] })}
      />
      <Pick
        label="Highest price"
        value={view.most?.text ?? ""}
        options={[
          ["", "Any price"],
          ...[...prices.keys()].map((text): [string, string] => [text, `Up to ${text}`]),
        ]}
        onPick={(text) => change({ most: prices.get(text) })}
      />
      <Pick
        label={system.diceless ? "What you can afford" : "Lowest chance"}
        value={view.chance}
        options={!me ? [] : system.diceless ? AFFORDABLE : plain(Object.keys(CHANCES))}
        onPick={(chance) => change({ chance: chance as View["chance"] })}
      />
    </>
  );
}

/** `row` is told the name of a ware's shop, if that is not the one on show. */
export function Shelves(props: {
  shop: Shop;
  row(ware: Shelved, elsewhere?: string): ComponentChildren;
}) {
  const { shop, row } = props;
  const { table, state, me, gm, revision } = usePanel();
  const [kept, keep] = useDraft(`shelves ${shop.id}`);
  const view: View = kept ? JSON.parse(kept) : START;
  const change = (part: Partial<View>) => keep(JSON.stringify({ ...view, offset: 0, ...part }));
  const [unfolded, setUnfolded] = useState(false);
  const top = useRef<HTMLDivElement>(null);

  const { search, category, most, offset } = view;
  const several = shop.open && [...state.shops.values()].filter(({ open }) => open).length > 1;
  const order = ORDERS[view.order];
  const query = {
    shop: several && search.trim() ? undefined : shop.id,
    character: me?.id,
    max_price: most?.price,
    min_chance: me ? CHANCES[view.chance] : 0,
    limit: PAGE,
    ...{ search, category, offset },
    ...((me || order.sort !== "chance") && order),
  };
  const { value, error, busy } = useAnswer(
    async () => ({ ...(await table.ask({ type: "browse_shop", ...query })), from: offset }),
    [JSON.stringify(query), revision],
  );
  // The filters are the way out of a refusal, so they outlast it.
  const latest = useRef(value);
  if (value) latest.current = value;
  const { wares = [], total = 0, from = 0 } = value ?? {};

  // The shop has shrunk under the page on show.
  const pastTheEnd = from > 0 && from >= total;
  useLayoutEffect(() => {
    if (pastTheEnd) change({ offset: Math.max(0, Math.ceil(total / PAGE) - 1) * PAGE });
  }, [value]);
  const turn = (to: number) => () => {
    change({ offset: Math.max(0, to) });
    top.current?.scrollIntoView({ block: "nearest" });
  };

  const filters = [category, most, view.chance !== UNFILTERED.chance].filter(Boolean).length;
  const words = several ? "Search all open shops" : "Search the shop";
  return (
    <>
      <div class={unfolded ? "finder shown" : "finder"} ref={top}>
        <input
          type="search"
          aria-label={words}
          placeholder={words}
          maxLength={100}
          value={search}
          onInput={(event) => change({ search: event.currentTarget.value })}
        />
        <button type="button" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          {filters ? `Filter (${filters})` : "Filter"}
        </button>
        <Filters {...{ view, change }} page={latest.current} />
      </div>
      {error ? <Problem>{messageOf(error)}</Problem> : null}
      {busy && <Offline status={table.status} what="The shop" />}
      <p class="unseen" aria-live="polite">
        {value && (search || filters > 0) && `Found ${count(total, "item")}`}
      </p>
      <ul class="lines" aria-busy={busy}>
        {wares.map((ware) =>
          row(ware, ware.shop === shop.id ? undefined : state.shops.get(ware.shop ?? "")?.name),
        )}
      </ul>
      {value && total === 0 && (
        <Empty title={search || filters ? "Nothing like that" : "The shelves are empty"}>
          {filters > 0 && (
            <button type="button" class="small" onClick={() => change(UNFILTERED)}>
              Clear the filters
            </button>
          )}
          {gm && !search && !filters && <p>Add an item, or import a table.</p>}
        </Empty>
      )}
      {wares.length > 0 && total > wares.length && (
        <div class="heading">
          <button type="button" disabled={from === 0} onClick={turn(from - PAGE)}>
            Previous
          </button>
          <span class="help">
            {numeral(from + 1)} to {numeral(from + wares.length)} of {numeral(total)}
          </span>
          <button
            type="button"
            disabled={from + wares.length >= total}
            onClick={turn(from + wares.length)}
          >
            Next
          </button>
        </div>
      )}
    </>
  );
}
