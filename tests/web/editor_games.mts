// For test_editor_games.py. Prints the games that the editor makes of its questions, and what it
// would save of the games that it is given.
import { readFileSync } from "node:fs";
import { GAME } from "../../clients/editor/format/game.ts";
import { FIRST_ANSWERS, USUAL } from "../../clients/editor/questions/answers.ts";
import { gameFrom } from "../../clients/editor/questions/game-from.ts";
import { QUESTIONS } from "../../clients/editor/questions/questions.ts";
import { read } from "../../clients/editor/read.ts";
import { joined, rowOf, valueAt, withValue } from "../../clients/editor/rows.ts";
import { settingsAt } from "../../clients/editor/setting.ts";

/** Each question that has a list of answers, as its path and those answers. */
function listed(root, parts = QUESTIONS, path = "") {
  return settingsAt(parts, { root, row: rowOf(valueAt(root, path)), path }).flatMap((setting) => {
    const at = joined(path, setting.key);
    if (setting.kind === "section" || setting.kind === "group") return listed(root, setting.parts, at);
    const values = setting.kind === "flag" ? [false, true] : setting.choices?.map((c) => c.value);
    return values ? [[at, values]] : [];
  });
}

function everyAnswer(answers, settled = ["way"]) {
  const [path, values] = listed(answers).find(([path]) => !settled.includes(path)) ?? [];
  if (!path) return [answers];
  return values.flatMap((value) => everyAnswer(withValue(answers, path, value), [...settled, path]));
}

function saved(game) {
  const { value, mistakes } = read(GAME, game);
  if (mistakes.length > 0) throw new Error(JSON.stringify({ game, mistakes }));
  return value;
}

function made(answers) {
  const { value, mistakes } = read(QUESTIONS, answers);
  if (mistakes.length > 0) throw new Error(JSON.stringify({ answers, mistakes }));
  return saved(gameFrom(value));
}

const usual = (way) => ({ ...FIRST_ANSWERS, ...USUAL[way], way });
const given = JSON.parse(readFileSync(0, "utf8"));
console.log(
  JSON.stringify({
    every: Object.keys(USUAL).flatMap((way) => everyAnswer(usual(way)).map(made)),
    answered: given.answers.map((answers) => made({ ...usual(answers.way), ...answers })),
    saved: given.games.map(saved),
  }),
);
