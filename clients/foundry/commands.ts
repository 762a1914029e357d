// What a line typed into the chat asks for.

export type Visibility = "public" | "gm" | "blind";

/** With no `mode`, the chat's current one applies. An empty formula opens the panel. */
export interface ChatCommand {
  formula: string;
  mode?: string;
}

export const OWN_COMMAND = /^\/vb(?=\s|&nbsp;|<|$)[\s\S]*/i;

const CORE_ROLLS: [RegExp, string | undefined][] = [
  [/^r(oll)?$/, undefined],
  [/^p(ublic)?r(oll)?$/, "public"],
  [/^gmr(oll)?$/, "gm"],
  [/^b(lind)?r(oll)?$/, "blind"],
  [/^s(elf)?r(oll)?$/, "self"],
];

function commandIn(line: string, withCoreRolls: boolean): ChatCommand | null {
  const [, word = "", formula = ""] = /^\/([a-z]+)(?:\s+(.*))?$/i.exec(line) ?? [];
  const name = word.toLowerCase();
  if (name === "vb") return { formula };
  const core = CORE_ROLLS.find(([pattern]) => pattern.test(name));
  return core && withCoreRolls && formula ? { formula, mode: core[1] } : null;
}

/** One command for each line that starts one. Empty if the message is not for this module. */
export function chatCommands(text: string, withCoreRolls: boolean): ChatCommand[] {
  const commands: ChatCommand[] = [];
  for (const line of text.trim().split(/\s*\n\s*/)) {
    const command = commandIn(line, withCoreRolls || commands.length > 0);
    const last = commands.at(-1);
    if (command) commands.push(command);
    else if (last) last.formula = `${last.formula} ${line}`.trim();
    else break;
  }
  return commands;
}

// The server has no roll that the GM cannot see, so `self` gets the narrowest that it has.
const VISIBILITIES = new Map<string, Visibility>([
  ["public", "public"],
  ["ic", "public"],
  ["gm", "gm"],
  ["self", "gm"],
  ["blind", "blind"],
]);

/** Reads both versions' names. A mode that it does not know is never taken for public. */
export const visibilityOf = (mode: string) => VISIBILITIES.get(mode.replace(/roll$/, ""));

/** Applies `resolve` to a formula, but not to its labels or its comment. */
export const outsideText = (formula: string, resolve: (part: string) => string) =>
  // The # of `4#1d20` ends a count of repeats, and starts no comment.
  formula.replace(/^\s*\d+\s*#|\[[^\]]*\]?|#[\s\S]*|([^[#]+)/g, (text, part) =>
    part ? resolve(part) : text,
  );
