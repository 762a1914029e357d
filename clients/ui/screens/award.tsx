/** The form for an award, which shows each score as it would be. */
import type { Quote } from "../../sdk/index.ts";
import { type Panel, usePanel } from "../context.ts";
import { nameOf } from "../forms/fields-for-seat.ts";
import type { Form } from "../forms/form.ts";
import { asList } from "../forms/values.ts";
import { commandsAt } from "../places.ts";
import type { Field } from "../schema.ts";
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

const POINTS: Form = {
  type: "award",
  unfolded: true,
  preview: (quote, { to }) => <Gains quote={quote} to={asList(to) as string[]} />,
};

/** With the game's other ways to give one, such as cash. */
export function awardForm({ system, state }: Panel): Form {
  const sumFirst = (own: Field[]) => [...own].sort((a, b) => +b.required - +a.required);
  const instead = commandsAt("award", system, state).map(({ type, label }) => ({
    label,
    form: () => ({ type, title: "Give an award in cash", submit: "Give it", fields: sumFirst }),
  }));
  return { ...POINTS, instead };
}
