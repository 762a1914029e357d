/** Any command as a dialog: its fields, its live odds, and what can be done about a refusal. */
import { useLayoutEffect, useState } from "preact/hooks";
import { type LinkCommand, RefusedError, type TableEvent } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useClosing } from "../hooks.ts";
import { actionName, goodsOf, repeatedBy } from "../pending-actions.ts";
import type { AnyCommand, CommandSpec, Field, Values } from "../schema.ts";
import { Dialog, Offline, Problem, Unsent } from "../widgets.tsx";
import { messageOf, percent } from "../words.ts";
import { useEdit } from "./edit.ts";
import { faultIn } from "./fault.ts";
import { Fields } from "./fields.tsx";
import { fieldsForSeat } from "./fields-for-seat.ts";
import type { Form } from "./form.ts";
import { Odds, useQuote } from "./odds.tsx";
import { useSecrecy } from "./secrecy.tsx";
import { asValues, FormError, fillAll, passes, readChanged, tidied } from "./values.ts";

const OUTDATED = new Error("The game's rules have just changed. Close this and start again.");

function attempt(make: () => AnyCommand): AnyCommand | FormError {
  try {
    return make();
  } catch (error) {
    if (error instanceof FormError) return error;
    throw error;
  }
}

export function CommandDialog({ form }: { form: Form }) {
  const { table, state, system, me, gm, pending, ask, show, showError } = usePanel();
  const spec = system.commands.get(form.type);
  const own = (spec?.fields ?? []).filter(({ name }) => !(name in (form.fixed ?? {})));
  const secrecy = useSecrecy(spec, form.fixed);
  const wanted = (form.fields?.(own) ?? own).filter((field) => field !== secrecy.field);
  const acting = wanted.find((field) => field.ref === "own_character");
  const [typed, setDraft] = useState(() =>
    fillAll(wanted, { ...(acting && { [acting.name]: me?.id }), ...form.initial, ...form.carried }),
  );
  // The game may be edited while the form is open, and gain a field.
  const draft = fillAll(wanted, typed);
  const [edition] = useState(state.campaign.edition);
  const outdated = !spec || (form.quoted !== undefined && edition !== state.campaign.edition);
  const [quoted, setQuoted] = useState(form.quoted);
  const [lead, setLead] = useState(form.lead ?? spec?.help);
  const [failure, setFailure] = useState<Error>();
  const [sending, setSending] = useState(false);
  const signal = useClosing();
  // A cart's prices change while its form is open.
  useLayoutEffect(() => {
    setQuoted(form.quoted);
    setLead(form.lead ?? spec?.help);
    setFailure(undefined);
  }, [JSON.stringify(form.quoted)]);

  const fields = fieldsForSeat(wanted, { state, system }, spec, { ...draft, ...form.fixed });
  const command = attempt(() => {
    // An edit is read as it is saved, against the table as it is by then.
    const values = form.edits ? {} : readChanged(fields, draft);
    const built = form.build?.(values) ?? values;
    return { ...form.fixed, ...built, ...secrecy.values, type: form.type };
  });
  const save = useEdit(form, fields, setDraft, signal);
  const ready = command instanceof FormError ? null : command;
  const { quote, refusal, unknown, busy } = useQuote(form.noOdds || outdated ? null : ready);

  // A purchase waits out an outage in the pending strip, so that play can go on.
  const purchase = ready !== null && goodsOf(ready).length > 0;
  const offline = table.status.state === "offline";
  useLayoutEffect(() => {
    if (purchase && sending && offline) show(null);
  }, [sending, offline]);
  const repeated = ready && !sending && !failure ? repeatedBy(ready, pending) : undefined;

  async function send(more: Values = {}) {
    setDraft(tidied(fields, draft));
    if (command instanceof FormError) return setFailure(command);
    const whole = { ...command, ...(quoted !== undefined && { quoted }), ...more };
    setSending(true);
    try {
      if (form.onLink)
        return form.onLink(await table.issue(whole as LinkCommand, { signal }), draft);
      const label = actionName(whole, { state, system }, form.title);
      const options = { label, signal: purchase ? undefined : signal };
      const event = await (save ? save(draft) : table.send(whole, options));
      if (!signal.aborted) show(null);
      form.onDone?.(event);
    } catch (error) {
      if (signal.aborted) return showError(error);
      if (error instanceof RefusedError && error.code === "price_changed") {
        setQuoted(error.quote?.price ?? undefined);
        setLead(error.message);
      }
      if (error instanceof RefusedError && error.code === "refund_only") {
        setLead(system.commands.get("refund")?.help);
      }
      setFailure(error as Error);
      setSending(false);
    }
  }

  const isUpFront = ({ upFront = false }: Field) =>
    typeof upFront === "boolean" ? upFront : passes(upFront, system.price, form.quoted);

  function change(values: Values) {
    setDraft(values);
    setFailure(undefined);
  }

  // With one character to act for, there is nothing to choose.
  const shown = fields.filter((field) => field.ref !== "own_character" || field.choices.length > 1);
  const problem = outdated ? OUTDATED : (failure ?? refusal);
  const fault = faultIn(shown, problem);
  const { reset } = form;
  const code = problem instanceof RefusedError ? problem.code : "";
  const waivable = problem instanceof RefusedError && problem.waivable && spec?.quotable;
  const odds = (failure instanceof RefusedError && failure.quote) || quote;
  // A long form can push the odds out of sight.
  const success = odds?.success?.value ?? 1;
  const chance = success < 1 && !odds?.lines ? ` (${percent(success)})` : "";
  let action = { label: `${form.submit ?? spec?.label ?? "Send"}${chance}`, more: {} };
  if (code === "price_changed") action = { label: "Buy at the new price", more: {} };
  else if (code === "refund_only") action = { label: "Refund it", more: { type: "refund" } };
  else if (waivable && !gm) action = { label: "Ask the GM", more: { appeal: true } };
  else if (waivable) {
    const ruling = { ...asValues(ready?.ruling), waive: true };
    action = { label: "Allow anyway", more: { ruling } };
  } else if (repeated) action.label = `Buy again${chance}`;

  const remedy = [...system.commands.values()].find((one) => code && one.remedy?.refusal === code);
  function putRight({ type, remedy }: CommandSpec) {
    const price = asValues(quoted ?? asValues(ready?.item).price);
    const known = Object.entries(remedy?.from_price ?? {}).map(([own, its]) => [own, price[its]]);
    const onDone = (event: TableEvent) => event.success && ask({ ...form, carried: draft });
    ask({
      type,
      fixed: { character: ready?.character },
      initial: Object.fromEntries(known),
      onDone,
    });
  }

  return (
    <Dialog
      title={form.title ?? spec?.label ?? ""}
      onClose={() => show(null)}
      onSubmit={() => sending || outdated || (form.first ? form.first.act() : send(action.more))}
      footer={
        <>
          {secrecy.control(() => setFailure(undefined))}
          {remedy && (
            <button type="button" onClick={() => putRight(remedy)}>
              {remedy.label}
            </button>
          )}
          {!remedy &&
            form.instead?.map((other) => (
              <button
                key={other.label}
                type="button"
                class="link"
                onClick={() => ask({ ...other.form(), carried: { ...form.carried, ...draft } })}
              >
                {other.label} instead
              </button>
            ))}
          {reset && (
            <button
              type="button"
              class="link"
              onClick={() => change(fillAll(wanted, { ...draft, ...reset.values }))}
            >
              {reset.label}
            </button>
          )}
          <button
            type="submit"
            class={form.danger ? "danger" : "primary"}
            disabled={sending || outdated}
          >
            {sending ? "Waiting for the server…" : (form.first ?? action).label}
          </button>
        </>
      }
      alert={
        sending && table.status.state !== "online" ? (
          <Unsent {...table.status} />
        ) : (
          (problem && !fault && <Problem>{messageOf(problem)}</Problem>) ||
          (repeated && (
            <Problem>
              “{repeated.name}” {repeated.done ? "has already been sent" : "is already pending"}.
              This would be a second purchase.
            </Problem>
          ))
        )
      }
    >
      {lead && <div class="muted">{lead}</div>}
      <Fields
        fields={shown}
        values={draft}
        upFront={form.unfolded ? "all" : isUpFront}
        fault={fault}
        onChange={change}
      />
      {busy && !odds && <Offline status={table.status} what="The odds" />}
      {unknown && <p class="help">{unknown}</p>}
      {form.body?.(odds) ??
        (odds && (form.preview?.(odds, ready ?? {}) ?? <Odds quote={odds} busy={busy} />))}
      {ready && form.after?.(ready)}
    </Dialog>
  );
}
