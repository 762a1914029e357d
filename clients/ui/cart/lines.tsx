/** The cart's wares in the order of buying, under what the whole list is likely to bring. */
import type { Line, Quote } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { Modifiers, Notes, Waits } from "../forms/odds.tsx";
import { Icon } from "../icons.tsx";
import { Facts } from "../widgets.tsx";
import { duration, percent, span } from "../words.ts";
import { type Entry, repriced, useCart, without } from "./contents.ts";
import { expectedText, lineCost, totalOf } from "./words.ts";

function Summary({ quote, total }: { quote: Quote; total: number }) {
  const panel = usePanel();
  const { sure, text } = expectedText(quote, total);
  const hours = quote.hours.map(({ amount }) => amount);
  const facts = quote.changes.map((spread) => {
    const { label, likely, range } = totalOf(panel, spread);
    return { label, text: range ? `${likely} (${range})` : likely };
  });
  const [mainScore] = Object.values(panel.system.scores);
  if (facts.length === 0 && mainScore) facts.push({ label: mainScore, text: "No change" });
  if (!sure) {
    const all = quote.lines?.length === total ? (quote.success?.value ?? 0) : 0;
    facts.push({ label: "Chance of getting everything", text: percent(all) });
  }
  if (hours.some(Boolean)) facts.push({ label: "Time", text: span(hours, duration) });
  return (
    <div class="odds" aria-live="polite">
      <p class="expected">
        {sure ? "You would get" : "You can expect"} <b>{text}</b>
      </p>
      <Facts facts={facts} />
      <Waits quote={quote} />
    </div>
  );
}

interface Row {
  entry: Entry;
  line?: Line;
  times: number;
}

/** Wares that need attention first, then the quote's order. Lines that read alike are one row. */
function rowsOf(entries: Entry[], lines: Line[]): Row[] {
  const left = [...entries];
  const quoted = lines.flatMap((line) => {
    const place = left.findIndex(({ now }) => now?.ware === line.ware);
    return place < 0 ? [] : left.splice(place, 1).map((entry) => ({ entry, line }));
  });
  const rows: Row[] = [];
  for (const row of [...left.map((entry) => ({ entry, line: undefined })), ...quoted]) {
    const last = rows.at(-1);
    if (last && JSON.stringify([last.entry, last.line]) === JSON.stringify([row.entry, row.line])) {
      last.times++;
    } else rows.push({ ...row, times: 1 });
  }
  return rows;
}

function CartRow({ entry, line, times, sure }: Row & { sure: boolean }) {
  const panel = usePanel();
  const { change } = useCart();
  const { kept, now } = entry;
  const { name, price_text } = now ?? kept;
  const [chance, skipped] = [line?.success.value ?? 0, line?.skipped?.value ?? 0];
  const tried = line && skipped < 1;
  const cost = tried && lineCost(panel, line);
  const more = cost && cost !== `Costs ${price_text}` && (times > 1 ? `${cost} each` : cost);
  return (
    <li class="line">
      <div class="what">
        <span class="strong">{times > 1 ? `${times} × ${name}` : name}</span>
        {repriced(entry) && <span class="tag ruling">Was {kept.price_text}</span>}
        <p class="help">{[price_text, more].filter(Boolean).join(" · ")}</p>
        {(!now || skipped > 0) && (
          <p class="note">
            <span class="tag ruling">
              {tried ? `May be skipped (${percent(skipped)})` : "Will be skipped"}
            </span>{" "}
            {line?.why ?? "It is no longer on sale."}
          </p>
        )}
      </div>
      {tried && !(sure && chance === 1) && (
        <b>
          {percent(chance)}
          <span class="unseen"> chance</span>
        </b>
      )}
      <button
        type="button"
        class="icon"
        aria-label={`Take ${times > 1 ? "one " : ""}${name} out of the cart`}
        // The second half of a double click would land on the next row.
        onClick={(event) =>
          (event.detail > 1 && times === 1) ||
          change((wares) => without(wares, ({ ware }) => ware === kept.ware))
        }
      >
        <Icon name="close" />
      </button>
    </li>
  );
}

export function CartLines({ entries, quote }: { entries: Entry[]; quote?: Quote }) {
  const sure = Boolean(quote && expectedText(quote, 0).sure);
  return (
    <>
      {quote && <Summary quote={quote} total={entries.length} />}
      {quote && entries.length > 1 && (
        <p class="help">They are tried one at a time, from the top.</p>
      )}
      <ul class="lines cart-lines" aria-label="In the cart">
        {rowsOf(entries, quote?.lines ?? []).map((row, place) => (
          <CartRow key={place} {...row} sure={sure} />
        ))}
      </ul>
      {quote && quote.notes.length + quote.modifiers.length > 0 && (
        <details>
          <summary>Notes on the rules</summary>
          <Modifiers modifiers={quote.modifiers} rolled={!quote.diceless} />
          <Notes notes={quote.notes} />
        </details>
      )}
    </>
  );
}
