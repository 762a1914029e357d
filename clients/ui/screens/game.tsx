/** The GM's clock, awards and house rules. */

import type { Clock, Quote } from "../../sdk/index.ts";
import { type PanelOptions, usePanel } from "../context.ts";
import type { Form } from "../forms/form.ts";
import { commandsAt } from "../places.ts";
import { type CommandSpec, newField } from "../schema.ts";
import { Actions, Problem } from "../widgets.tsx";
import { clockText, duration, humanize } from "../words.ts";
import { awardForm } from "./award.tsx";
import { Nights } from "./nights.tsx";

const DAYS = newField("days", "number", { default: 0, min: 0, max: 36_000, whole: true });

/** A command's button. `help` replaces the command's own description. */
function CommandRow({ form, help }: { form: Form; help?: string }) {
  const { system, ask } = usePanel();
  const { label = "", help: description } = system.commands.get(form.type) ?? {};
  return (
    <li class="line command">
      <p class="what muted">{help ?? description}</p>
      <Actions of={label} shown={[{ label, act: () => ask(form) }]} />
    </li>
  );
}

function gameForm({ type, fields, warning }: CommandSpec, { period = 0 }: Clock): Form {
  const periods = fields.filter(({ purpose }) => purpose === "next_period");
  const fixed = Object.fromEntries(periods.map(({ name }) => [name, period + 1]));
  const preview = ({ notes }: Quote) =>
    notes.length > 0 && (
      <Problem>
        <b>{warning}</b>
        {notes.map(({ text }, index) => (
          <p key={index}>{text}</p>
        ))}
      </Problem>
    );
  return { type, fixed, ...(warning && { preview }) };
}

export function Game({ onEditGame }: Pick<PanelOptions, "onEditGame">) {
  const panel = usePanel();
  const { table, state, system } = panel;
  const { clock, campaign } = state;
  const { fields = [] } = system.commands.get("advance_clock") ?? {};
  const timed = fields.some(({ name, hidden }) => name === "downtime" && !hidden);
  const awards = system.commands.has("award");
  const heading = awards ? "Awards and rules" : "Rules";
  const passTime: Form = {
    type: "advance_clock",
    initial: { days: 1, downtime: clock.downtime },
    // With days to fill in, the hours need not be given.
    fields: (own) => [
      DAYS,
      ...own.map((one) => (one.required ? { ...one, required: false, default: 0 } : one)),
    ],
    build: ({ days = 0, hours = 0, ...rest }) => ({
      ...rest,
      hours: Number(days) * 24 + Number(hours),
    }),
  };
  const settings: Form = {
    type: "configure",
    title: "Name and house rules",
    lead: "",
    submit: "Save",
    initial: { name: campaign.name, trusting: campaign.trusting, rules: campaign.rules },
    edits: { now: () => table.state?.campaign },
    reset: system.rules.fields[0] && { label: "Restore the default rules", values: { rules: {} } },
    unfolded: true,
  };
  return (
    <>
      <Nights />
      <section class="box" aria-label="Game clock">
        <div>
          <p class="eyebrow">Game clock</p>
          <h2 class="clock">{clockText(clock, system)}</h2>
          <p class="muted">
            {clock.phase && `${humanize(clock.phase)}. `}
            {timed &&
              (clock.downtime == null
                ? "Shopping time has no limit."
                : `Everyone may shop for ${duration(clock.downtime)}.`)}
          </p>
        </div>
        <ul class="lines">
          <CommandRow
            help={timed ? "Move the clock on, and set downtime." : "Move the clock on."}
            form={passTime}
          />
          {commandsAt("game", system, state).map((command) => (
            <CommandRow key={command.type} form={gameForm(command, clock)} />
          ))}
        </ul>
      </section>
      <section class="box" aria-label={heading}>
        <h2>{heading}</h2>
        <ul class="lines">
          {awards && (
            <CommandRow help="Reward one character, or share it out." form={awardForm(panel)} />
          )}
          <CommandRow
            help={
              system.rules.fields[0]
                ? `The table's name, what needs your approval, and the rules of ${system.name}.`
                : "The table's name, and what needs your approval."
            }
            form={settings}
          />
          {commandsAt("editor", system, state).map(({ type, label, help }) => (
            <li key={type} class="line command">
              <p class="what muted">
                {onEditGame
                  ? help
                  : `To change the game's rules, open your GM link in a browser, and choose ${label} on its Game screen.`}
              </p>
              {onEditGame && <Actions of={label} shown={[{ label, act: onEditGame }]} />}
            </li>
          ))}
        </ul>
      </section>
    </>
  );
}
