/** What a seat can do with one item. */
import type { Item } from "../../sdk/index.ts";
import type { Panel } from "../context.ts";
import type { Form } from "../forms/form.ts";
import { passes } from "../forms/values.ts";
import { characterField, commandsAt, fits, isGoods, itemField } from "../places.ts";
import type { CommandSpec, Field } from "../schema.ts";
import { PARTY } from "../scores.ts";
import { plays } from "../waiting.ts";
import type { Action } from "../widgets.tsx";
import { numeral } from "../words.ts";

/** The system's own commands come first, and removal last. */
export const inOrder = (commands: CommandSpec[]) => {
  const rank = ({ own, danger }: CommandSpec) => (own ? 0 : danger ? 2 : 1);
  return [...commands].sort((a, b) => rank(a) - rank(b));
};

export function actionOn(
  panel: Panel,
  command: CommandSpec,
  name: string,
  form: Partial<Form>,
): Action {
  const { type, label, danger } = command;
  const words = { title: `${name}: ${label}`, ...(form.edits && { submit: "Save", lead: "" }) };
  return { label, act: () => panel.ask({ type, danger, ...words, ...form }) };
}

function suits(command: CommandSpec, item: Item, hasNamesake: boolean): boolean {
  switch (command.type) {
    case "use_item":
    case "drop_item":
      return isGoods(item);
    case "split_item":
      return (item.quantity ?? 1) > 1;
    case "stack_item":
      return hasNamesake && isGoods(item);
    default:
      return fits(item, itemField(command)?.ref ?? "", command.own);
  }
}

function formFor(panel: Panel, command: CommandSpec, item: Item): Partial<Form> {
  const acting = item.holder !== PARTY.id && characterField(command);
  const fixed = {
    [itemField(command)?.name ?? ""]: item.id,
    ...(acting && { [acting.name]: item.holder }),
  };
  if (command.type === "edit_item" || command.type === "annotate_item") {
    const character = characterField(command) && { character: panel.me?.id };
    const edits = { now: () => panel.table.state?.items.get(item.id) };
    return { fixed: { ...character, ...fixed }, initial: { ...item }, edits };
  }
  const { quantity = 1 } = item;
  const count = command.fields.find(({ name, hidden }) => name === "quantity" && !hidden);
  if (!count) return { fixed };
  // The number is always sent, since the stack may grow before the GM answers.
  if (quantity === 1) return { fixed: { ...fixed, quantity } };
  const asked = { ...count, help: `Of ${numeral(quantity)}.`, max: quantity };
  const fields = (all: Field[]) => all.map((field) => (field === count ? asked : field));
  return { fixed, fields, initial: count.nullable ? { quantity } : {} };
}

/** What takes one tap: a share of the loot, or one of a stack. */
function quickActions(panel: Panel, item: Item): Action[] {
  const { quantity = 1 } = item;
  const { me, run } = panel;
  if (item.holder !== PARTY.id) {
    const use = () => run({ type: "use_item", character: item.holder, item: item.id });
    return quantity > 1 && isGoods(item) ? [{ label: "Use one", act: use }] : [];
  }
  if (!me || panel.gm) return [];
  const take = (label: string, count: number) => ({
    label,
    // The second half of a double tap would take whatever has moved up into this row.
    act: (tap?: UIEvent) =>
      (tap?.detail ?? 0) > 1 ||
      run({ type: "transfer_item", character: me.id, to: me.id, item: item.id, quantity: count }),
  });
  return quantity > 1 ? [take("Take one", 1), take("Take all", quantity)] : [take("Take", 1)];
}

export function itemActions(panel: Panel, item: Item, hasNamesake: boolean) {
  const { state, system, me, gm } = panel;
  const party = item.holder === PARTY.id;
  if (!(party ? me || gm : plays(state, state.characters.get(item.holder)))) return {};
  const commands = inOrder(commandsAt("item", system, state)).filter(
    (command) => (me || !characterField(command)) && suits(command, item, hasNamesake),
  );
  const offered = commands.flatMap((command) => {
    const form = formFor(panel, command, item);
    const usual = { command, action: actionOn(panel, command, item.name, form) };
    const { shortcut, type, label } = command;
    if (type === "stack_item") {
      const act = () => panel.run({ type, character: me?.id, ...form.fixed });
      return [{ command, action: { label, act } }];
    }
    if (!shortcut || !passes(shortcut.when, system.detail, item.detail)) return [usual];
    const action = actionOn(panel, command, item.name, { ...form, initial: shortcut.values });
    return [{ command, action: { ...action, label: shortcut.label } }, usual];
  });
  const quick = quickActions(panel, item);
  const first = offered.find(({ command }) =>
    item.loot ? command.type === "transfer_item" : command.own && !command.gmOnly,
  )?.action;
  const shown = quick[0] && (item.loot || !party) ? quick : first ? [first] : [];
  const all = [...quick, ...offered.map(({ action }) => action)];
  return { shown, folded: all.filter((action) => !shown.includes(action)) };
}
