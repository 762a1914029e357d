/** The editor's page: the questions or all the rules, with the odds beside them. */
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../ui/icons.tsx";
import { saveFile } from "../ui/sharing.tsx";
import { type Action, Actions, Connection, Problem } from "../ui/widgets.tsx";
import { messageOf } from "../ui/words.ts";
import { type Checker, type Located, useCheck } from "./check.ts";
import { answered, type Drafts } from "./draft.ts";
import { fileOfGame, gameInFile } from "./file.ts";
import { type Form, FormContext } from "./form/context.ts";
import { Settings } from "./form/settings.tsx";
import { RULES, SAMPLE } from "./format/game.ts";
import { headline, MistakeList, Odds } from "./odds.tsx";
import type { Draft, Page } from "./page.ts";
import { QUESTIONS } from "./questions/questions.ts";
import { isWithin, type Row, textOf, withValue } from "./rows.ts";

interface HeaderProps {
  title: string;
  about?: string;
  page: Page;
  checker: Checker;
  children?: ComponentChildren;
}

export const Header = ({ title, about, page, checker, children }: HeaderProps) => (
  <header class="bar">
    <div class="what">
      <h1>{title}</h1>
      {about && <p class="help">{about}</p>}
    </div>
    {checker.status.state !== "online" && <Connection status={checker.status} />}
    {children}
    <button
      type="button"
      class="icon"
      aria-label="Close the editor"
      title="Close the editor"
      onClick={page.close}
    >
      <Icon name="close" />
    </button>
  </header>
);

interface EditorProps {
  title: string;
  page: Page;
  checker: Checker;
  drafts: Drafts & { draft: Draft };
  /** Goes back to how it was before any change. */
  restart: Action;
  submit: string;
  /** There is nothing to save yet. */
  unchanged?: boolean;
  /** Stays in view above the form. While there is one, nothing can be saved. */
  obstacle?: ComponentChildren;
  /** The last step, for a game with no mistakes. */
  dialog(definition: Row, onClose: () => void): ComponentChildren;
  children?: ComponentChildren;
}

const withValues = (root: Row, values: Row) =>
  Object.entries(values).reduce((row, [path, value]) => withValue(row, path, value), root);

const VIEWS = { questions: "Questions", rules: "All the rules" };

export function Editor(props: EditorProps) {
  const { title, page, checker, drafts, restart, submit, unchanged, obstacle, dialog, children } =
    props;
  const { draft, change, undo } = drafts;
  const checked = useCheck(checker, draft);
  const [chosenView, setView] = useState(draft.byHand ? "rules" : "questions");
  const view = draft.answers ? chosenView : "rules";
  const [wanted, setWanted] = useState<string>();
  // What is merely not filled in yet turns red only once it has held something up.
  const [pressed, setPressed] = useState<string[]>([]);
  const [picking, pick] = useState("");
  const [oddsOpen, setOddsOpen] = useState(false);
  const [saving, setSaving] = useState(false);
  const [notice, setNotice] = useState<{ text: string; bad?: boolean } | undefined>(
    page.stored && { text: "These are your unsaved changes from last time." },
  );
  // Changed when the whole game is replaced, so that no fold or half-made id outlasts it.
  const [generation, setGeneration] = useState(0);
  const frame = useRef<HTMLDivElement>(null);
  const files = useRef<HTMLInputElement>(null);
  const online = checker.status.state === "online";

  function goTo({ path, form }: Located) {
    const inAside = !path || isWithin(path, "sample");
    setPressed(checked.mistakes.map((mistake) => mistake.path));
    setOddsOpen(inAside);
    if (!inAside) setView(form);
    setWanted(path);
  }

  useEffect(() => {
    if (wanted === undefined) return;
    const place = frame.current?.querySelector(`[data-path="${CSS.escape(wanted)}"]`);
    place
      ?.querySelector<HTMLElement>("input, select, textarea, button")
      ?.focus({ preventScroll: true });
    place?.scrollIntoView({ block: "center" });
    setWanted(undefined);
  }, [wanted]);

  // Saving waits for the server's word on the very last keystroke.
  const [firstMistake] = checked.mistakes;
  const settled = !checked.definition || !checked.busy;
  const ready = settled && !firstMistake && !obstacle && checked.definition;
  useLayoutEffect(() => {
    if (!saving || !settled || ready) return;
    setSaving(false);
    if (firstMistake && !obstacle) goTo(firstMistake);
  });

  function replace(update: () => void, text: string) {
    update();
    setGeneration(generation + 1);
    setPressed([]);
    setNotice({ text: `${text} Undo brings back what you had.` });
  }

  async function importFile(file: File) {
    try {
      const { game, remark } = await gameInFile(checker, file);
      replace(() => change(({ base }) => ({ game, base })), `${file.name} is imported. ${remark}`);
    } catch (error) {
      setNotice({ text: `${file.name} was not imported. ${messageOf(error)}`, bad: true });
    }
  }

  async function exportFile() {
    try {
      const toml = checked.definition && (await fileOfGame(checker, checked.definition));
      if (!toml) {
        if (firstMistake) goTo(firstMistake);
        throw new Error("Put right what is marked in red first.");
      }
      if (frame.current) saveFile(frame.current, `${textOf(draft.game.name)}.toml`, toml);
      setNotice(undefined);
    } catch (error) {
      setNotice({ text: `The game was not exported. ${messageOf(error)}`, bad: true });
    }
  }

  function formOf(
    name: Located["form"],
    root: Row,
    update: (old: Draft, values: Row) => Draft,
  ): Form {
    const mistakes = checked.mistakes.filter(
      ({ form, missing, path }) => form === name && (!missing || pressed.includes(path)),
    );
    function set(values: Row, box?: string) {
      change((old) => update(old, values), box && `${name} ${box}`);
    }
    return { root, set, mistakes, wanted, picking, pick };
  }
  const edited = (old: Draft, values: Row) => ({ ...old, game: withValues(old.game, values) });
  const sample = formOf("rules", draft.game, edited);
  const form =
    view === "rules"
      ? formOf("rules", draft.game, (old, values) => ({
          ...edited(old, values),
          ...(old.answers && { byHand: true }),
        }))
      : formOf("questions", draft.answers ?? {}, (old, values) =>
          answered(old, withValues(old.answers ?? {}, values)),
        );
  const at = ({ root }: Form) => ({ root, row: root, path: "" });
  const locked = view === "questions" && draft.byHand;
  const leadsToMistake = firstMistake && !oddsOpen;
  const tools = [
    { label: "Import a file", act: () => files.current?.click() },
    { label: "Export as a file", act: exportFile },
    { label: restart.label, act: () => replace(restart.act, "Your changes are gone.") },
  ];

  return (
    <>
      <div class="frame" ref={frame}>
        <Header {...{ title, page, checker }} about={textOf(draft.game.name)}>
          <button
            type="button"
            class="small"
            disabled={!undo}
            onClick={() => {
              undo?.();
              setNotice(undefined);
            }}
          >
            Undo
          </button>
          <div class="tools">
            <Actions of="" shown={tools} />
          </div>
          <div class="tools folded">
            <Actions of="the game" folded={tools} />
          </div>
        </Header>
        <input
          type="file"
          hidden
          accept=".toml,.txt"
          ref={files}
          onChange={({ currentTarget: input }) => {
            const [file] = input.files ?? [];
            if (file) importFile(file).finally(() => (input.value = ""));
          }}
        />
        {obstacle}
        {notice && (
          <div class="strip line" role="status">
            <div class="what">{notice.bad ? <Problem>{notice.text}</Problem> : notice.text}</div>
            <button
              type="button"
              class="icon"
              aria-label="Dismiss this notice"
              onClick={() => setNotice(undefined)}
            >
              <Icon name="close" />
            </button>
          </div>
        )}
        <div class="columns">
          <div class="column">
            {draft.answers && (
              <nav class="views" aria-label="Ways to edit">
                {Object.entries(VIEWS).map(([name, label]) => (
                  <button
                    key={name}
                    type="button"
                    aria-current={name === view ? "page" : undefined}
                    onClick={() => setView(name)}
                  >
                    {label}
                  </button>
                ))}
              </nav>
            )}
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
            <div class="screen forms" key={`${view} ${generation}`} tabIndex={0}>
              {children}
              {locked && (
                <div class="box line">
                  <p class="what">
                    You have changed the rules by hand, so the game no longer follows these answers.
                  </p>
                  <button
                    type="button"
                    onClick={() =>
                      replace(
                        () => change((old) => answered(old, old.answers ?? {})),
                        "The game follows your answers again.",
                      )
                    }
                  >
                    Drop those changes
                  </button>
                </div>
              )}
              <fieldset disabled={locked}>
                <FormContext.Provider value={form}>
                  <Settings parts={view === "rules" ? RULES : QUESTIONS} at={at(form)} />
                </FormContext.Provider>
              </fieldset>
            </div>
          </div>
          <aside class={oddsOpen ? "trial open" : "trial"} aria-label="Sample buyer">
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
            <div class="screen" key={generation} tabIndex={0}>
              <h2>Try a purchase</h2>
              <FormContext.Provider value={sample}>
                <Settings parts={SAMPLE} at={at(sample)} />
              </FormContext.Provider>
              {firstMistake ? (
                <MistakeList mistakes={checked.mistakes} goTo={goTo} />
              ) : (
                <Odds checked={checked} game={draft.game} online={online} />
              )}
            </div>
            <div class="foot">
              <button
                type="button"
                class={checked.mistakes.some(({ missing }) => !missing) ? "peek danger" : "peek"}
                aria-expanded={leadsToMistake ? undefined : oddsOpen}
                onClick={() => (leadsToMistake ? goTo(firstMistake) : setOddsOpen(!oddsOpen))}
              >
                {headline(checked, draft.game)}
              </button>
              <button
                type="button"
                class="primary"
                disabled={unchanged || Boolean(obstacle)}
                onClick={() => setSaving(true)}
              >
                {submit}
              </button>
            </div>
          </aside>
        </div>
      </div>
      {saving && ready && dialog(ready, () => setSaving(false))}
    </>
  );
}

export function Opening({ error, ...header }: HeaderProps & { error: unknown }) {
  return (
    <div class="frame">
      <Header {...header} />
      <div class="screen">
        {error ? <Problem>{messageOf(error)}</Problem> : <p class="muted">Opening the game…</p>}
      </div>
    </div>
  );
}
