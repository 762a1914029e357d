/** The form for an award, which shows each score as it would be. */
import type { Quote } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { nameOf } from "../forms/fields-for-seat.ts";
import type { Form } from "../forms/form.ts";
import { asList } from "../forms/values.ts";
import { scaleOf, scoreNow, scoreText } from "../scores.ts";
import { Facts } from "../widgets.tsx";

function Gains({ quote, to }: { quote: Quote; to: string[] }) {
  const panel = usePanel();
  const { state, system } = panel;
  if (system.privateAward) return null;
  const facts = to.map((id) => {
    const name = nameOf(state, id);
    const gain = quote.changes.find(({ character, item }) => (item ?? character) === id);
    if (!gain) return { label: name, text: "No change" };
    const [scale, before] = [scaleOf(panel, gain), scoreNow(panel, gain)];
    const after = before + (gain.amounts[0]?.amount ?? 0);
    const text = `${scoreText(scale, before)} → ${scoreText(scale, after)}`;
    return { label: `${name}: ${scale.label}`, text };
  });
  return (
    <div class="odds" aria-live="polite">
      <Facts facts={facts} />
    </div>
  );
}

export const AWARD_FORM: Form = {
  type: "award",
  unfolded: true,
  preview: (quote, { to }) => <Gains quote={quote} to={asList(to) as string[]} />,
};
