// A card's rare actions, which change who sees its roll.
import type { ComponentChildren } from "preact";
import type { TableEvent } from "../../sdk/index.ts";
import { type Panel, usePanel } from "../context.ts";
import type { Form } from "../forms/form.ts";
import { Actions } from "../widgets.tsx";
import { isReveal, titleOf } from "../words.ts";

function formsFor(event: TableEvent, { state, gm }: Panel): Form[] {
  const { seq, rolls = [] } = event;
  const isHidden = (roll: { secret?: boolean }) =>
    event.secret || (roll.secret && !isReveal(event));
  const owners = state.characters.get(event.character ?? "")?.owners;
  const rolled = event.asked ? owners?.includes(state.seat.id) : event.seat === state.seat.id;
  const forms: Form[] = [];
  if ((gm || rolled) && rolls?.some(isHidden) && !state.revealed.has(seq)) {
    const shown = event.type === "roll" && event.title ? ", formula and comment" : " and formula";
    forms.push({
      type: "reveal",
      title: `Reveal “${titleOf(event)}”?`,
      lead: `Everyone, the stream included, will see its dice${shown}. This cannot be undone.`,
      submit: "Reveal",
      fixed: { seq, message: null },
    });
  }
  if (gm && rolls?.some((roll) => !isHidden(roll)) && !state.offStream.has(seq)) {
    forms.push({
      type: "take_off_stream",
      title: `Take “${titleOf(event)}” off the stream?`,
      lead: "It leaves the overlay and the audience page. Players still see it.",
      submit: "Take off the stream",
      fixed: { seq },
    });
  }
  return forms;
}

export function SharingActions(props: { event: TableEvent; children: ComponentChildren }) {
  const { event, children } = props;
  const panel = usePanel();
  const folded = formsFor(event, panel).map((form) => ({
    label: form.submit ?? "",
    act: () => panel.ask(form),
  }));
  return (
    <Actions of={titleOf(event)} folded={folded}>
      {children}
    </Actions>
  );
}
