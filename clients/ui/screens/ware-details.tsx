/** What a shop says about a ware. */
import type { Shelved } from "../../sdk/index.ts";
import { Icon } from "../icons.tsx";
import { numeral } from "../words.ts";

export const weightText = ({ weight }: Pick<Shelved, "weight">) =>
  weight ? `${numeral(weight.amount)} ${weight.unit ?? ""}`.trim() : "";

/** Its price, and what else fits on one line with it. */
export const wareLine = (ware: Shelved) =>
  [ware.price_text, ware.category, ware.weight?.unit ? weightText(ware) : ""]
    .filter(Boolean)
    .join(" · ");

const LONG = 24;

/** In columns where there is room, and otherwise folded behind their first line. */
export function WareDetails({ ware }: { ware: Shelved }) {
  const facts = [
    ...(ware.details ?? []).map((fact) => ({ ...fact, own: false })),
    ...(ware.weight && !ware.weight.unit
      ? [{ label: "Weight", value: weightText(ware), own: false }]
      : []),
    ...(ware.gm_details ?? []).map((fact) => ({ ...fact, own: true })),
  ];
  const columns = (
    <dl class="ware-facts">
      {facts.map(({ label, value, own }, index) => (
        <div key={index} class={value.length > LONG ? "long" : undefined}>
          <dt>
            {own && <Icon name="lock" />} {label}
            {own && " (GM only)"}
          </dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
  const first = facts.map(({ label, value, own }) =>
    own ? `${label} (GM only)` : `${label} ${value}`,
  );
  return (
    <>
      {ware.note && <p class="help">{ware.note}</p>}
      {facts.length > 0 && (
        <div class="ware-details">
          {columns}
          <details>
            <summary>{first.join(" · ")}</summary>
            {columns}
          </details>
        </div>
      )}
    </>
  );
}
