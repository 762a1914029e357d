/** The form for an award, which shows each score as it would be. */
import type { Quote } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { nameOf } from "../forms/fields-for-seat.ts";
import type { Form } from "../forms/form.ts";
import { asList } from "../forms/values.ts";
import { Facts } from "../widgets.tsx";
import { numeral, scoreName } from "../words.ts";

function Gains({ quote, to }: { quote: Quote; to: string[] }) {
  const { state, system } = usePanel();
  const facts = to.map((id) => {
    const name = nameOf(state, id);
    const gain = quote.changes.find(({ character, item }) => (item ?? character) === id);
    if (!gain) return { label: name, text: "No change" };
    const before =
      state.items.get(id)?.balance ?? state.characters.get(id)?.scores[gain.field] ?? 0;
    const after = before + (gain.amounts[0]?.amount ?? 0);
    const label = `${name}: ${scoreName(gain.field, system.scores)}`;
    return { label, text: `${numeral(before)} → ${numeral(after)}` };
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
