/** Changes to a draft, and undoing them. */
import { useState } from "preact/hooks";
import type { Draft, Page } from "./page.ts";
import { type Answers, FIRST_ANSWERS } from "./questions/answers.ts";
import { gameFrom } from "./questions/game-from.ts";
import { QUESTIONS } from "./questions/questions.ts";
import { read } from "./read.ts";
import { isSame, type Row } from "./rows.ts";

/** Unfinished answers leave the game as it was. A sample buyer of one's own stays if it can. */
export function answered(draft: Draft, answers: Row): Draft {
  const { value, mistakes } = read(QUESTIONS, answers);
  if (mistakes.length > 0) return { ...draft, answers, byHand: false };
  const game = gameFrom(value as unknown as Answers);
  const sample = isSame(game.sample, draft.usualSample) ? draft.game.sample : game.sample;
  return { answers, game: { ...game, sample }, usualSample: game.sample };
}

export const firstDraft = () => answered({ game: {} }, FIRST_ANSWERS);

const MAX_UNDO = 100;

export interface Drafts {
  /** Undefined until there is something to start from. */
  draft: Draft | undefined;
  /** Changes in a row to the same `box` are undone together. */
  change(update: (draft: Draft) => Draft, box?: string): void;
  undo?(): void;
}

/** `first` is what it is until something changes. Only a draft that differs from it is stored. */
export function useDrafts(page: Page, first: Draft | undefined): Drafts {
  // Changed in place, so that two changes before a redraw build on each other.
  const [work] = useState({ draft: page.stored, past: [] as (Draft | undefined)[], box: "" });
  const [, redraw] = useState({});
  function put(draft: Draft | undefined, box = "") {
    Object.assign(work, { draft: isSame(draft, first) ? undefined : draft, box });
    page.store(work.draft);
    redraw({});
  }
  return {
    draft: work.draft ?? first,
    change(update, box) {
      const now = work.draft ?? first;
      if (!now) return;
      if (!box || box !== work.box) work.past = [...work.past.slice(-MAX_UNDO), work.draft];
      put(update(now), box);
    },
    undo: work.past.length > 0 ? () => put(work.past.pop()) : undefined,
  };
}
