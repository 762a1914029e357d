import { useRef, useState } from "preact/hooks";
import { usePanel } from "../context.ts";
import { useChoice, useDraft } from "../form-state.ts";
import { useMounted } from "../hooks.ts";
import { Problem } from "../widgets.tsx";
import { messageOf } from "../words.ts";
import { withDie } from "./formula.ts";

const SIDES = [4, 6, 8, 10, 12, 20, 100];
const DOUBLE_TAP_MS = 500;

export function DiceBox() {
  const { table, gm, showError } = usePanel();
  const [secrecy, setSecrecy, secrecyNow] = useChoice("roll");
  const visibility = secrecy || "public";
  const [formula, setFormula, formulaNow] = useDraft("formula");
  // An empty box rolls again, but never what was rolled for another audience.
  const [last, setLast] = useDraft(`last ${visibility}`);
  const [problem, setProblem] = useState("");
  const tapped = useRef(-Infinity);
  const mounted = useMounted();

  const choose = (chosen: string) => setSecrecy(chosen === "public" ? "" : chosen);
  const whoSees = gm
    ? "Only GMs see"
    : secrecy === "gm"
      ? "Only you and the GM see"
      : "Only the GM sees";

  function edit(text: string) {
    setFormula(text);
    setProblem("");
  }

  async function roll(event: Event) {
    event.preventDefault();
    const typed = formulaNow().trim();
    const unanswered = table.unconfirmed.some(({ type }) => type === "roll");
    if (!typed && (unanswered || event.timeStamp - tapped.current < DOUBLE_TAP_MS)) return;
    tapped.current = event.timeStamp;
    const wanted = typed || last || "1d20";
    edit("");
    try {
      await table.send({ type: "roll", formula: wanted, visibility });
      setLast(wanted);
    } catch (error) {
      const putBack = secrecyNow() === secrecy && !formulaNow();
      if (putBack) setFormula(wanted);
      const report = mounted.current ? setProblem : showError;
      report(putBack ? messageOf(error) : `“${wanted}” was not rolled. ${messageOf(error)}`);
    }
  }

  return (
    <form class={secrecy ? "dice-box secret" : "dice-box"} aria-label="Dice" onSubmit={roll}>
      <div class="tray">
        {SIDES.map((sides) => (
          <button key={sides} type="button" onClick={() => edit(withDie(formula, sides))}>
            d{sides}
          </button>
        ))}
      </div>
      <div class="row">
        <input
          type="text"
          aria-label="Formula"
          placeholder={last || "1d20"}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={formula}
          onInput={(event) => edit(event.currentTarget.value)}
        />
        <select
          aria-label="Who sees the roll"
          value={visibility}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          <option value="public">Everyone</option>
          <option value="gm">{gm ? "GM only" : "Me and GM"}</option>
          {!gm && <option value="blind">GM only</option>}
        </select>
        <button type="submit" class="primary">
          Roll
        </button>
      </div>
      {secrecy && (
        <p class="help">
          <span class="tag secret">Secret</span> {whoSees} these rolls.
        </p>
      )}
      {problem && <Problem>{problem}</Problem>}
    </form>
  );
}
