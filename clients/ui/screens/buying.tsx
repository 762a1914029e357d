/** The forms behind every Buy button. */
import type { Pending } from "../../sdk/index.ts";
import type { Panel } from "../context.ts";
import type { Form } from "../forms/form.ts";
import { commandsAt } from "../places.ts";
import type { Field, Values } from "../schema.ts";
import { counted } from "../words.ts";
import { haggleForm, termsOf } from "./haggling.tsx";

const withPurpose = (fields: Field[], wanted: Field["purpose"]) =>
  fields.filter(({ purpose }) => purpose === wanted);
const howMany = (fields: Field[]) => fields.filter(({ name }) => name === "quantity");
const besidesGoods = (fields: Field[]) => [
  ...howMany(fields),
  ...fields.filter(({ name, purpose }) => purpose !== "goods" && name !== "quantity"),
];

/** A purchase, with each other way to pay that the system has, such as a loan. */
function purchase(panel: Panel, form: Omit<Form, "type">, type = "buy"): Form {
  const instead = commandsAt("purchase", panel.system, panel.state)
    .filter((way) => way.type !== type)
    .map((way) => ({
      label: way.type === "buy" ? "Buy outright" : way.label,
      form: () => purchase(panel, form, way.type),
    }));
  if (form.fixed?.ware && !panel.gm)
    instead.push({ label: "Haggle", form: () => haggleForm(form) });
  // Goods that are counted out join those that the buyer has.
  const build = (values: Values) => ({ quantity: 1, ...form.fixed, ...values });
  return { ...form, type, instead, build };
}

export function buyForm(panel: Panel, name: string, price: string, fixed: Values, quoted: unknown) {
  const buyer = panel.state.characters.get(`${fixed.character}`);
  const lead = `${price}, for ${buyer?.name}`;
  return purchase(panel, { title: name, lead, fixed, quoted, fields: besidesGoods });
}

/** The GM's offer, to be taken in the way that it was asked for. */
export function offerForm(panel: Panel, offer: Pending) {
  const { id, character, goods, price, command } = offer;
  // What was said to the GM alone does not go on the purchase's card.
  const { type = "buy", message: _, ...initial } = command ?? {};
  // A request in secret, or for the party, has settled both questions.
  const { secret = false, party = false, quantity = 1 } = initial;
  const fixed = { character, offer: id, quantity, ...(secret || party ? { secret, party } : {}) };
  const form = buyForm(panel, counted(goods ?? "", Number(quantity)), termsOf(offer), fixed, price);
  return purchase(panel, { ...form, initial }, `${type}`);
}

/** A request that every helper declined, to be sent again alone or with another. */
export function unhelpedForm({ title, command }: Pending): Form {
  const { type, id: _, quoted, secret = false, ...asked } = command ?? {};
  const settled = ["character", "ware", "offer", "item", "loan"].filter((name) => name in asked);
  const fixed = Object.fromEntries(settled.map((name) => [name, asked[name]]));
  return {
    type: `${type}`,
    title,
    lead: "",
    quoted,
    fixed: secret ? { ...fixed, secret } : fixed,
    initial: asked,
    fields: besidesGoods,
  };
}

/** Something that is in no shop: the GM names its price, and a player asks for one. */
export function offShopForm(panel: Panel, character: string): Form {
  const needed = (field: Field) => ({ ...field, required: true, nullable: false });
  // A player is not asked for the optional part of the goods, which is their price.
  const goods = (own: Field[]) =>
    withPurpose(own, "goods").map((item) => ({
      ...needed(item),
      fields: item.fields.filter((part) => panel.gm || part.required).map(needed),
    }));
  if (panel.gm) {
    return purchase(panel, {
      title: "Buy something else",
      lead: `For ${panel.state.characters.get(character)?.name}, at any price.`,
      fixed: { character },
      fields: (own) => [...goods(own), ...besidesGoods(own)],
    });
  }
  return {
    type: "buy",
    title: "Ask for something else",
    lead: "The GM puts a price on it. You then see the odds, and buy it or walk away.",
    submit: "Ask the GM",
    fixed: { character },
    fields: (own) => [...goods(own), ...howMany(own), ...withPurpose(own, "party")],
    noOdds: true,
  };
}
