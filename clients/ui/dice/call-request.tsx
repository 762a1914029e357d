/** The rolls that a call still waits for, each answered with one tap. */
import { useState } from "preact/hooks";
import type { Call, Pending } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { nameOf } from "../forms/fields-for-seat.ts";
import { nameFor, Problem } from "../widgets.tsx";
import { messageOf } from "../words.ts";
import { Suggestions } from "./formula-odds.tsx";
import { mostSecret, useRolling } from "./rolling.ts";

const sameName = (a: string, b: string) => a.trim().toLowerCase() === b.trim().toLowerCase();

function Request({ call, pending }: { call: Call; pending: Pending }) {
  const { table, state } = usePanel();
  const { visibility } = useRolling();
  const owner = pending.character ?? pending.seat ?? "";
  const name = nameOf(state, owner);
  const saved = [...state.savedRolls.values()].find(
    (one) => one.owner === owner && sameName(one.name, call.name),
  );
  const usual = (saved ?? call).formula;
  const [typed, setTyped] = useState("");
  const [remember, setRemember] = useState(true);
  const [error, setError] = useState<unknown>();
  const bonus = /^\s*[-+−]/.test(typed) ? typed : /^\s*\d+\s*$/.test(typed) && `+${typed.trim()}`;
  const formula = bonus ? `${call.formula}${bonus.trim()}` : typed.trim() || usual;
  const hidden = state.characters.get(owner)?.visibility;
  const secret =
    mostSecret(visibility, call.visibility, saved?.visibility) !== "public" ||
    (hidden ?? "public") !== "public";

  const rolling = `Roll ${formula}${secret ? " in secret" : ""}`;

  function answer(event: Event) {
    event.preventDefault();
    if (table.unconfirmed.some((sent) => sent.pending === pending.id)) return;
    const answered = { pending: pending.id, formula, visibility };
    const changed = remember && formula !== usual;
    table.send({ type: "answer_call", ...answered, remember: changed }).catch(setError);
  }

  function edit(text: string) {
    setTyped(text);
    setError(undefined);
  }

  return (
    <form class="request" aria-label={name} onSubmit={answer}>
      <div class="row">
        <b>{name}</b>
        <input
          type="text"
          aria-label={`Bonus or dice for ${name}`}
          placeholder="Bonus or dice"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={typed}
          onInput={(event) => edit(event.currentTarget.value)}
        />
        <button
          type="submit"
          class="small primary"
          aria-label={nameFor(rolling, name)}
          // The second half of a double click would land on the next request.
          onClick={(event) => event.detail > 1 && event.preventDefault()}
        >
          {rolling}
        </button>
      </div>
      {formula !== usual && (
        <label class="row help">
          <input type="checkbox" checked={remember} onChange={() => setRemember(!remember)} />
          Save it as {name}'s {call.name}
        </label>
      )}
      {error ? <Problem>{messageOf(error)}</Problem> : null}
      <Suggestions of={error} onTake={edit} />
    </form>
  );
}

export function CallRequest({ call, requests }: { call: Call; requests: Pending[] }) {
  const { gm, run } = usePanel();
  function answerAll({ currentTarget }: { currentTarget: HTMLElement }) {
    const forms = currentTarget.closest("article")?.querySelectorAll("form") ?? [];
    for (const form of forms) form.requestSubmit();
  }
  const leaving = gm ? "Stop waiting" : "Pass";
  function leave() {
    if (gm) run({ type: "end_call", seq: call.seq });
    else for (const { id } of requests) run({ type: "decline", pending: id });
  }
  return (
    <article class="waiting">
      <p class="eyebrow">The GM calls for a roll</p>
      <div class="line">
        <h3 class="what">{call.name}</h3>
        <button type="button" class="link" aria-label={nameFor(leaving, call.name)} onClick={leave}>
          {leaving}
        </button>
        {requests.length > 1 && (
          <button type="button" class="small" onClick={answerAll}>
            Roll all {requests.length}
          </button>
        )}
      </div>
      {requests.map((pending) => (
        <Request key={pending.id} call={call} pending={pending} />
      ))}
    </article>
  );
}
