/** What waits for an answer, above every screen. */
import { type ComponentChildren, toChildArray } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Pending, Prompt, TableEvent } from "../../sdk/index.ts";
import { type Panel, usePanel } from "../context.ts";
import { CallRequest } from "../dice/call-request.tsx";
import { fieldsForSeat, nameOf } from "../forms/fields-for-seat.ts";
import { Odds, useQuote } from "../forms/odds.tsx";
import { facts } from "../forms/values.ts";
import { characterField } from "../places.ts";
import type { AnyCommand, Field } from "../schema.ts";
import { isUnhelped, plays, waitingOn } from "../waiting.ts";
import { Facts, nameFor, Problem, useShowMore } from "../widgets.tsx";
import { percent } from "../words.ts";
import { offerForm, unhelpedForm } from "./buying.tsx";
import { answerForm, termsOf } from "./haggling.tsx";

const STAGES = {
  request: "Needs a price from the GM",
  offer: "An offer",
  aid: "Needs a helper's consent",
  approval: "Needs the GM's approval",
  choice: "A choice",
  roll: "The GM calls for a roll",
};

function Answer(props: {
  of: string;
  primary?: boolean;
  act(): void;
  children: ComponentChildren;
}) {
  return (
    <button
      type="button"
      class={props.primary ? "small primary" : "small"}
      aria-label={nameFor(toChildArray(props.children).join(""), props.of)}
      // The second half of a double click would land on the next request in the queue.
      onClick={(event) => event.detail > 1 || props.act()}
    >
      {props.children}
    </button>
  );
}

function PromptButton({ pending, prompt }: { pending: Pending; prompt: Prompt }) {
  const { ask, run } = usePanel();
  const command = { pending: pending.id, ...prompt.command } as Partial<AnyCommand> as AnyCommand;
  const chance = useQuote(prompt.form ? null : command).quote?.success?.value ?? 1;
  const form = { type: command.type, title: prompt.label, submit: prompt.label, fixed: command };
  return (
    <Answer
      of={pending.title}
      act={() => (prompt.form ? ask({ ...form, lead: pending.title }) : run(command))}
    >
      {prompt.label}
      {chance > 0 && chance < 1 && ` (${percent(chance)})`}
    </Answer>
  );
}

/** What the GM is agreeing to: the asker's own choices, and the odds. */
function Particulars({ pending }: { pending: Pending }) {
  const { state, system } = usePanel();
  const { quote, refusal, unknown } = useQuote({ type: "approve", pending: pending.id });
  const asked = pending.command ?? {};
  const spec = system.commands.get(`${asked.type}`);
  const inTitle = ({ name, purpose, ref, required }: Field) =>
    name === characterField(spec)?.name || purpose === "name" || (ref === "item" && required);
  const fields = fieldsForSeat(spec?.fields ?? [], { state, system }, spec, asked).filter(
    (field) => !inTitle(field),
  );
  return (
    <>
      <Facts facts={facts(fields, asked, (id) => nameOf(state, id))} />
      {quote && (quote.success || quote.changes.length > 0) && <Odds quote={quote} />}
      {refusal && <Problem>{refusal.message}</Problem>}
      {unknown && <p class="help">{unknown}</p>}
    </>
  );
}

/** The system's warning for this kind of choice. Empty if something that it names is gone. */
function dismissalWarning({ state, system }: Panel, { choice }: Pending): string {
  // Splitting leaves each "{FIELD}" at an odd index.
  const parts = (system.dismissals[`${choice?.type}`] ?? "")
    .split(/\{(\w+)\}/)
    .map((part, index) => (index % 2 ? nameOf(state, `${choice?.[part]}`) || null : part));
  return parts.includes(null) ? "" : parts.join("");
}

/** The buttons stay in view within the part below the title, so that they never cover it. */
function Request(props: { kind: string; title: string; children: ComponentChildren }) {
  return (
    <article class="waiting">
      <p class="eyebrow">{props.kind}</p>
      <h3>{props.title}</h3>
      <div class="particulars">{props.children}</div>
    </article>
  );
}

function Waiting({ pending }: { pending: Pending }) {
  const panel = usePanel();
  const { state, gm, ask, run } = panel;
  const { id, stage, title, character, goods = "", message } = pending;
  const text = termsOf(pending);
  const fixed = { pending: id };
  const playing = (who?: string | null) => plays(state, state.characters.get(who ?? ""));
  const unhelped = isUnhelped(pending);
  const held = stage === "approval" || (stage === "aid" && !unhelped);
  const haggle = pending.ware && stage === "request";
  const offer = () =>
    ask({
      type: "offer",
      title: `Price ${goods}`,
      lead: `${nameOf(state, character ?? "")} then sees the odds, and buys or walks away.`,
      submit: "Make the offer",
      fixed,
      initial: { price: pending.price ?? undefined, modifier: pending.modifier },
    });
  const handed = stage === "aid" && pending.command?.type === "transfer_item";
  const needs = handed ? "Needs the new holder's consent" : STAGES[stage];
  const mine = pending.seat === state.seat.id;
  const [changed, setChanged] = useState(false);
  // An approval covers only what the GM was shown, so the request may wait again.
  const onDone = (event?: TableEvent) => setChanged(event?.type === "pending");
  const dismissal = {
    title: "Dismiss it unanswered?",
    lead: (
      <>
        {title}. <b>{dismissalWarning(panel, pending)}</b>
      </>
    ),
    submit: "Dismiss",
  };
  const words = stage === "choice" ? dismissal : { title: "Turn it down", lead: title };
  const decline = () =>
    gm && !mine ? ask({ type: "decline", fixed, ...words }) : run({ type: "decline", ...fixed });
  const leave = stage === "offer" ? "Walk away" : "Withdraw";
  return (
    <Request title={title} kind={unhelped ? "No helper is left" : haggle ? "A haggle" : needs}>
      {changed && (
        <Problem>
          Not done yet: this changed while it waited. Read it again before you approve.
        </Problem>
      )}
      {text && !(stage === "aid" && mine && !unhelped) && <p class="muted">{text}</p>}
      {message && <p>“{message}”</p>}
      {gm && held && <Particulars pending={pending} />}
      {stage === "aid" && mine && !unhelped && (
        <p class="help">
          Waiting for {pending.waiting?.map((helper) => nameOf(state, helper)).join(" and ")}.
        </p>
      )}
      <div class="row answers">
        {gm && held && (
          <>
            <Answer of={title} primary act={() => run({ type: "approve", ...fixed }).then(onDone)}>
              Approve
            </Answer>
            <Answer
              of={title}
              act={() => ask({ type: "approve", title, lead: "", fixed, unfolded: true, onDone })}
            >
              Add a ruling
            </Answer>
          </>
        )}
        {stage === "offer" && playing(character) && (
          <Answer of={title} primary act={() => ask(offerForm(panel, pending))}>
            See the odds
          </Answer>
        )}
        {unhelped && mine && (
          <Answer of={title} primary act={() => ask(unhelpedForm(pending))}>
            See the odds
          </Answer>
        )}
        {gm && (stage === "request" || stage === "offer") && (
          <Answer
            of={title}
            primary={stage === "request"}
            act={pending.ware ? () => ask(answerForm(pending)) : offer}
          >
            {stage === "offer" ? "Change the offer" : pending.ware ? "Answer" : "Set a price"}
          </Answer>
        )}
        {pending.waiting?.filter(playing).map((helper) => (
          <Answer
            of={title}
            key={helper}
            primary={!gm}
            act={() => run({ type: "consent", ...fixed, character: helper })}
          >
            {nameOf(state, helper)} {handed ? "accepts" : "helps"}
          </Answer>
        ))}
        {pending.prompts
          ?.filter((prompt) => gm || !prompt.gm_only)
          .map((prompt) => (
            <PromptButton key={prompt.label} pending={pending} prompt={prompt} />
          ))}
        {(gm || stage !== "choice") && (
          <Answer of={title} act={decline}>
            {stage === "choice" ? "Dismiss" : mine ? leave : "Decline"}
          </Answer>
        )}
      </div>
    </Request>
  );
}

function Queue({ of }: { of: Pending[] }) {
  // The requests of one call share a card.
  const groups = new Map<string | number, Pending[]>();
  for (const pending of of) {
    const key = pending.call?.seq ?? pending.id;
    if (!groups.get(key)?.push(pending)) groups.set(key, [pending]);
  }
  const [some, more] = useShowMore([...groups], 3);
  return (
    <>
      {some.map(([key, [first, ...rest]]) =>
        first?.call ? (
          <CallRequest key={key} call={first.call} requests={[first, ...rest]} />
        ) : (
          first && <Waiting key={key} pending={first} />
        ),
      )}
      {more}
    </>
  );
}

export function Inbox() {
  const { state } = usePanel();
  const mine = waitingOn(state);
  const others = [...state.pending.values()].filter((pending) => !mine.includes(pending));
  const fold = useRef<HTMLDetailsElement>(null);
  const newest = mine.at(-1)?.id;
  // It can be folded away, until there is something new.
  useLayoutEffect(() => fold.current?.setAttribute("open", ""), [newest]);
  if (state.pending.size === 0) return null;
  return (
    <div class="inbox">
      {mine.length > 0 && (
        <section aria-label="Waiting for you">
          <details ref={fold}>
            <summary>Waiting for you ({mine.length})</summary>
            <Queue of={mine} />
          </details>
        </section>
      )}
      {others.length > 0 && (
        <details>
          <summary>
            Waiting for others ({others.length}) <span class="help">{others.at(-1)?.title}</span>
          </summary>
          <Queue of={others} />
        </details>
      )}
    </div>
  );
}
