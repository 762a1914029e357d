/** A game as a file on the GM's computer. */
import type { Checker } from "./check.ts";
import { GAME } from "./format/game.ts";
import { read } from "./read.ts";
import { isSame, type Row } from "./rows.ts";

const MAX_BYTES = 250_000;

/** PowerShell's > saves UTF-16, and Notepad may add a byte-order mark. */
export function textOfFile(bytes: Uint8Array): string {
  const [first, second] = bytes;
  let encoding = "utf-8";
  if ((first === 0xff && second === 0xfe) || second === 0) encoding = "utf-16le";
  else if ((first === 0xfe && second === 0xff) || first === 0) encoding = "utf-16be";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error("It is not Unicode text. If it is a game's file, save it as UTF-8.");
  }
}

function ask(checker: Checker, query: Parameters<Checker["ask"]>[0]) {
  // Or else it would happen whenever the server came back, perhaps over newer work.
  if (checker.status.state !== "online") throw new Error("The server cannot be reached.");
  return checker.ask(query);
}

/** A game with mistakes opens, so that they can be put right. A file of another shape does not. */
export async function gameInFile(checker: Checker, file: Blob) {
  if (file.size > MAX_BYTES) throw new Error("It is too large to be a game's file.");
  const toml = textOfFile(new Uint8Array(await file.arrayBuffer()));
  const { definition: game, problems } = await ask(checker, { type: "check_game", toml });
  const faults = problems
    .slice(0, 3)
    .map(({ path, message }) => (path ? `At ${path}: ${message}` : message))
    .join(" ");
  if (!game) throw new Error(faults);
  // No field could show a mistake in a setting that does not apply where it stands.
  const whole = !faults || isSame(read(GAME, game).value, game);
  return { game, remark: whole ? "" : `Settings that do not fit are left out. ${faults}` };
}

/** Empty if a part of the game is past its bounds. */
export const fileOfGame = async (checker: Checker, definition: Row) =>
  (await ask(checker, { type: "check_game", definition, export: true })).toml;
