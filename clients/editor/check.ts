/** A draft's mistakes and odds, kept fresh as it is typed. */
import { useMemo } from "preact/hooks";
import type { GameCheck, Status } from "../sdk/index.ts";
import { useAnswer } from "../ui/hooks.ts";
import { messageOf } from "../ui/words.ts";
import { GAME } from "./format/game.ts";
import type { Draft } from "./page.ts";
import { QUESTIONS } from "./questions/questions.ts";
import { type Mistake, nearest, read } from "./read.ts";
import type { Row } from "./rows.ts";

/** The host's socket, or a GM's. */
export interface Checker {
  status: Status;
  ask(query: {
    type: "check_game";
    definition?: Row;
    toml?: string;
    export?: boolean;
  }): Promise<GameCheck>;
}

export interface Located extends Mistake {
  /** Which form it is in, and the labels that lead to it. */
  form: "questions" | "rules";
  trail: string[];
}

export interface Checked {
  /** Undefined while something that was typed cannot be read. */
  definition: Row | undefined;
  mistakes: Located[];
  /** The server's latest word, whose `game` is an earlier draft while it is `busy`. */
  answer: (GameCheck & { game: Row }) | undefined;
  busy: boolean;
}

/** Long enough that a formula is not faulted between two keys. */
const PAUSE_MS = 350;

export function useCheck(checker: Checker, draft: Draft): Checked {
  const game = useMemo(() => read(GAME, draft.game), [draft.game]);
  const answers = draft.answers && !draft.byHand ? read(QUESTIONS, draft.answers) : undefined;
  const unread = answers?.mistakes.length ? answers.mistakes : game.mistakes;
  const definition = unread.length === 0 ? game.value : undefined;
  const online = checker.status.state === "online";
  // Offline, each pause in typing would queue one more question.
  const ask = async () =>
    definition && online
      ? { ...(await checker.ask({ type: "check_game", definition })), game: definition }
      : undefined;
  const {
    value: answer,
    error,
    busy,
  } = useAnswer(ask, [JSON.stringify(definition), online], PAUSE_MS);

  const refused = error ? [{ path: "", message: messageOf(error) }] : [];
  const found = [...(answer?.problems ?? []), ...refused].map(({ path, message }) => ({
    path: nearest(path, game.trails),
    message,
  }));
  const mistakes = (definition ? found : unread).map((mistake): Located => {
    const asked = answers?.trails.get(mistake.path);
    const trail = asked ?? game.trails.get(mistake.path) ?? [];
    return { ...mistake, form: asked ? "questions" : "rules", trail };
  });
  return { definition, mistakes, answer, busy: Boolean(busy) };
}
