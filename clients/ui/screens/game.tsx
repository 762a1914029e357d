/** The GM's clock, awards and house rules. */
import { usePanel } from "../context.ts";
import type { Form } from "../forms/command.tsx";
import { withoutRuling } from "../forms/tailor.ts";
import { commandsAt } from "../places.ts";
import { newField } from "../schema.ts";
import { Actions, Problem } from "../widgets.tsx";
import { clockText, duration, humanize } from "../words.ts";
import { awardForm } from "./award.tsx";

const DAYS = newField("days", "number", { default: 0, min: 0, max: 36_000, whole: true });

function Chore({ label, help, form }: { label: string; help: string; form: Form }) {
  const { ask } = usePanel();
  return (
    <li class="line chore">
      <p class="what muted">{help}</p>
      <Actions of={label} shown={[{ label, act: () => ask(form) }]} />
    </li>
  );
}

const warned = (warning?: string): Partial<Form> =>
  warning
    ? {
        fields: withoutRuling,
        preview: ({ notes }) =>
          notes.length > 0 && (
            <Problem>
              <b>{warning}</b>
              {notes.map(({ text }, index) => (
                <p key={index}>{text}</p>
              ))}
            </Problem>
          ),
      }
    : {};

export function Game() {
  const { table, state, system } = usePanel();
  const { clock, campaign } = state;
  const passTime: Form = {
    type: "advance_clock",
    initial: { days: 1, downtime: clock.downtime },
    fields: (own) => [
      DAYS,
      ...own.map((one) => (one.name === "hours" ? { ...one, required: false, default: 0 } : one)),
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
    upFront: "all",
  };
  return (
    <>
      <section class="box" aria-label="Game clock">
        <div>
          <p class="eyebrow">Game clock</p>
          <h2 class="clock">{clockText(clock, system.period)}</h2>
          <p class="muted">
            {clock.phase && `${humanize(clock.phase)}. `}
            {clock.downtime == null
              ? "Shopping time has no limit."
              : `Everyone may shop for ${duration(clock.downtime)}.`}
          </p>
        </div>
        <ul class="lines">
          <Chore label="Pass time" help="Move the clock on, and set downtime." form={passTime} />
          {commandsAt("game", system, state).map(({ type, label, help }) => (
            <Chore
              key={type}
              label={label}
              help={help}
              form={{
                type,
                fixed: system.hints.implied(type, state),
                ...warned(system.hints.warnings[type]),
              }}
            />
          ))}
        </ul>
      </section>
      <section class="box" aria-label="Awards and rules">
        <h2>Awards and rules</h2>
        <ul class="lines">
          <Chore
            label="Give an award"
            help="Reward one character, or share it out."
            form={awardForm(system)}
          />
          <Chore
            label="House rules"
            help={`The table's name, what needs your approval, and the rules of ${system.name}.`}
            form={settings}
          />
        </ul>
      </section>
    </>
  );
}
