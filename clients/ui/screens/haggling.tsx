/** A player's haggle over a ware, and the GM's answer. */
import type { Pending } from "../../sdk/index.ts";
import type { Form } from "../forms/form.ts";
import { Odds, useQuote } from "../forms/odds.tsx";
import type { Field, Values } from "../schema.ts";
import { signed } from "../words.ts";

export function haggleForm({ title, lead, fixed }: Omit<Form, "type">): Form {
  const said = { label: "What do you say or do?", help: "Only the GM reads it.", rare: false };
  return {
    type: "buy",
    title: `Haggle over ${title}`,
    lead: <>{lead}. The GM answers with a modifier or a price. You then buy, or walk away.</>,
    submit: "Ask the GM",
    fixed: { ...fixed, haggle: true },
    fields: (own) => [
      ...own.filter(({ name }) => name === "message").map((field) => ({ ...field, ...said })),
      ...own.filter(({ name, purpose }) => name === "quantity" || purpose === "party"),
    ],
    noOdds: true,
  };
}

/** The buyer's odds on the GM's terms. In some games a plus makes a purchase harder. */
function OddsOfOffer({ pending, terms }: { pending: Pending; terms: Values }) {
  const { quote, refusal, busy } = useQuote({
    type: "buy",
    character: pending.character,
    quantity: pending.command?.quantity,
    item: { name: pending.goods, price: terms.price },
    ...(!!terms.modifier && {
      ruling: { modifiers: [{ name: "Haggling", value: terms.modifier }] },
    }),
  });
  if (refusal) return <p class="note">{refusal.message}</p>;
  return quote ? <Odds {...{ quote, busy }} /> : null;
}

export function answerForm(pending: Pending): Form {
  const named = (own: Field[], wanted: string) => own.filter(({ name }) => name === wanted);
  return {
    type: "offer",
    title: `Answer about ${pending.goods}`,
    lead: pending.stage === "request" && pending.message ? `“${pending.message}”` : "",
    submit: "Make the offer",
    fixed: { pending: pending.id },
    initial: { price: pending.price, modifier: pending.modifier },
    fields: (own) => ["modifier", "price", "message"].flatMap((name) => named(own, name)),
    after: (terms) => <OddsOfOffer {...{ pending, terms }} />,
  };
}

/** An offer's price, with its modifier. */
export const termsOf = ({ text = "", modifier }: Pending) =>
  modifier ? `${text}, with ${signed(modifier)} to the check` : text;
