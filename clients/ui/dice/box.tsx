import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { usePanel } from "../context.ts";
import { useDraft } from "../form-state.ts";
import { useMounted } from "../hooks.ts";
import { Icon } from "../icons.tsx";
import { Problem } from "../widgets.tsx";
import { messageOf } from "../words.ts";
import { callingForm } from "./call-form.ts";
import { splitComment, withDie } from "./formula.ts";
import { Suggestions, TypedOdds } from "./formula-odds.tsx";
import { QuickRolls, useRecentRolls } from "./quick-rolls.tsx";
import {
  audiences,
  DOUBLE_TAP_MS,
  mostSecret,
  type Prepared,
  useRolling,
  type Visibility,
} from "./rolling.ts";
import { SavedList, savingForm } from "./saved.tsx";

const SIDES = [4, 6, 8, 10, 12, 20, 100];
const RECENT_BUTTONS = 4;

const asTyped = ({ formula, title }: Prepared) => (title ? `${formula} # ${title}` : formula);

/** Sorted, so that rolling one does not move it from under the finger. */
const recentButtons = (recent: Prepared[], saved: Prepared[]) =>
  recent
    .filter((roll) => !saved.some((one) => asTyped(one) === asTyped(roll)))
    .slice(0, RECENT_BUTTONS)
    .sort((a, b) => (asTyped(a) + a.visibility).localeCompare(asTyped(b) + b.visibility));

interface EntryProps {
  recent: Prepared[];
  /** Shown while nothing is typed. */
  children: ComponentChildren;
}

/** The tray, the formula and its odds. */
function Entry({ recent, children }: EntryProps) {
  const { table, gm, showError } = usePanel();
  const rolling = useRolling();
  const { character } = rolling;
  const [formula, setFormula, formulaNow] = useDraft("formula");
  // A formula that the up arrow brings back is as secret as it was.
  const [recalled, setRecalled] = useDraft("recalled secrecy");
  const visibility = mostSecret(rolling.visibility, recalled);
  const [problem, setProblem] = useState<{ error: unknown; text: string }>();
  const [input, place, tapped] = [useRef<HTMLInputElement>(null), useRef(-1), useRef(-Infinity)];
  const mounted = useMounted();

  const hidden = (character?.visibility ?? "public") !== "public";
  // An empty box rolls again, but never what was rolled for another audience.
  const last = recent.find(
    (roll) => roll.visibility === mostSecret(visibility, hidden ? "gm" : ""),
  );

  function edit(text: string, secrecy = text ? recalled : "") {
    setFormula(text);
    setRecalled(secrecy);
    setProblem(undefined);
    if (!text) place.current = -1;
  }

  function take(suggestion: string) {
    edit(suggestion);
    input.current?.focus();
  }

  function recall(event: KeyboardEvent) {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const shown = recent[place.current];
    // The arrows must not wipe out what is half typed.
    if (!step || (formula && formula !== (shown && asTyped(shown)))) return;
    event.preventDefault();
    const next = Math.max(-1, Math.min(recent.length - 1, place.current + step));
    const roll = recent[next];
    edit(roll ? asTyped(roll) : "", roll?.visibility ?? "");
    place.current = next;
  }

  async function roll(event: Event) {
    event.preventDefault();
    const typed = formulaNow().trim();
    const unanswered = table.unconfirmed.some(({ type }) => type === "roll");
    if (!typed && (unanswered || event.timeStamp - tapped.current < DOUBLE_TAP_MS)) return;
    tapped.current = event.timeStamp;
    const { formula, title } = typed
      ? { formula: typed, title: null }
      : (last ?? { formula: "1d20" });
    edit("");
    try {
      await table.send({ type: "roll", formula, title, visibility, character: character?.id });
    } catch (error) {
      const putBack = rolling.visibilityNow() === rolling.visibility && !formulaNow();
      if (putBack) edit(formula, hidden ? mostSecret(recalled, "gm") : recalled);
      const text = `${putBack ? "" : `“${formula}” was not rolled. `}${messageOf(error)}`;
      if (mounted.current) setProblem({ error: putBack && error, text });
      else showError(text);
    }
  }

  function choose(chosen: string) {
    setRecalled("");
    rolling.choose(chosen);
  }

  return (
    <form class={visibility === "public" && !hidden ? "entry" : "entry secret"} onSubmit={roll}>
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
          ref={input}
          aria-label="Formula"
          placeholder={last?.formula ?? "1d20"}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={formula}
          onInput={(event) => edit(event.currentTarget.value)}
          onKeyDown={recall}
        />
        <select
          aria-label="Who sees the roll"
          value={gm && visibility === "blind" ? "gm" : visibility}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {audiences(gm).map(({ value, label }) => (
            <option key={value} value={value}>
              {value === "public" && hidden ? "Hidden" : label}
            </option>
          ))}
        </select>
        <button type="submit" class="primary">
          Roll
        </button>
      </div>
      <WhoSees visibility={visibility} />
      <div class="under">
        {problem && <Problem>{problem.text}</Problem>}
        {problem && <Suggestions of={problem.error} onTake={take} />}
        {!problem && formula.trim() && <TypedOdds formula={formula} onTake={take} />}
        {!formula.trim() && children}
      </div>
    </form>
  );
}

function WhoSees({ visibility }: { visibility: Visibility }) {
  const { gm } = usePanel();
  const { character } = useRolling();
  const who = {
    public: {
      public: "",
      private: `Only ${character?.name}'s players and the GM see`,
      gm: "Only GMs see",
    }[character?.visibility ?? "public"],
    gm: gm ? "Only GMs see" : "Only you and the GM see",
    blind: gm ? "Only GMs see" : "Only the GM sees",
  }[visibility];
  return who ? (
    <p class="help">
      <span class="tag secret">Secret</span> {who} these rolls.
    </p>
  ) : null;
}

interface BoxProps {
  /** Show only the last row, with the rolls that take one tap. */
  folded?: boolean;
  /** Starts the last row. */
  children?: ComponentChildren;
}

export function DiceBox({ folded, children }: BoxProps) {
  const panel = usePanel();
  const { rollers, roller, rollAs, character, saved, prepare, visibility } = useRolling();
  const [, , formulaNow] = useDraft("formula");
  const [, , recalledNow] = useDraft("recalled secrecy");
  const [editing, setEditing] = useState(false);
  const recent = useRecentRolls(character?.id);
  const prepared = saved.map(prepare);
  const unsaved = recentButtons(recent, prepared);
  const recents = <QuickRolls label="Recent rolls" rolls={unsaved} />;

  function save() {
    const typed = formulaNow().trim();
    const roll = typed ? { formula: typed, visibility: recalledNow() } : recent[0];
    const [formula, name] = splitComment(roll?.formula ?? "");
    const initial = { name, formula, visibility: mostSecret(visibility, roll?.visibility) };
    panel.ask(savingForm(panel, roller.id, initial));
  }

  return (
    <section class={folded ? "dice-box folded" : "dice-box"} aria-label="Dice">
      {!folded && (rollers.length > 1 || panel.gm) && (
        <div class="line">
          <label class="roller">
            Roll as
            <select value={roller.id} onChange={(event) => rollAs(event.currentTarget.value)}>
              {rollers.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          {panel.gm && (
            <button
              type="button"
              class="small"
              onClick={() => panel.ask(callingForm(panel, visibility))}
            >
              Call for a roll
            </button>
          )}
        </div>
      )}
      {!folded && (
        <Entry recent={recent}>
          {unsaved.length > 0 ? recents : <p class="help">Tap dice, or type a roll like 2d6+3.</p>}
        </Entry>
      )}
      <div class="last-row">
        {children}
        {folded && saved.length === 0 ? (
          recents
        ) : (
          <QuickRolls label="Saved rolls" rolls={prepared} />
        )}
        {!folded && (
          <button
            type="button"
            class={saved.length ? "icon" : "link"}
            aria-label="Save a roll"
            title="Save a roll"
            onClick={save}
          >
            {saved.length ? <Icon name="plus" /> : "Save a roll"}
          </button>
        )}
        {!folded && saved.length > 0 && (
          <button
            type="button"
            class="icon"
            aria-label="Edit the saved rolls"
            aria-expanded={editing}
            onClick={() => setEditing(!editing)}
          >
            <Icon name="more" />
          </button>
        )}
      </div>
      {!folded && editing && <SavedList saved={saved} />}
    </section>
  );
}

/** Where the log has no column of its own, the dice are at the foot of every screen. */
export function DiceDock({ open, setOpen }: { open: boolean; setOpen(open: boolean): void }) {
  const { rollers, roller, character, visibility } = useRolling();
  const secret = visibility !== "public" || (character?.visibility ?? "public") !== "public";
  return (
    <div class="dock">
      <DiceBox folded={!open}>
        <button
          type="button"
          class="small unfold"
          aria-label="Dice"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <Icon name="unfold" />
          <span>{rollers.length > 1 && character && !open ? roller.name : "Dice"}</span>
        </button>
        {secret && !open && <span class="tag secret">Secret</span>}
      </DiceBox>
    </div>
  );
}
