// A result as the HTML of a chat message. Every word from the table passes through `escapeHtml`.
import type { Die, Rolled, TableEvent, Verdict } from "../sdk/index.ts";
import {
  changeText,
  dieText,
  duration,
  modifiersText,
  NOTE_MARKS,
  numeral,
  titleOf,
  totalText,
} from "../ui/words.ts";
import type { Phrase, Translate } from "./foundry.ts";
import { escapeHtml } from "./html.ts";

const MAX_DICE_SHOWN = 40;

const line = (kind: string, text: string | undefined) =>
  text ? `<div class="vttbridge-${kind}">${escapeHtml(text)}</div>` : "";

function dieHtml(die: Die): string {
  const unused = die.dropped || die.rerolled ? " vttbridge-unused" : "";
  const [title, face] = [dieText(die), numeral(die.face)].map(escapeHtml);
  return `<span class="vttbridge-die${unused}" title="${title}">${face}</span>`;
}

function rollHtml(roll: Rolled, t: Translate): string {
  const more = roll.dice.length - MAX_DICE_SHOWN;
  const dice = roll.dice.slice(0, MAX_DICE_SHOWN).map(dieHtml).join("");
  return [
    '<div class="vttbridge-roll"><div>',
    line("detail", roll.label),
    line("formula", roll.formula),
    `<div class="vttbridge-dice">${dice}</div>`,
    line("detail", more > 0 ? t("moreDice", { count: more }) : ""),
    line("detail", roll.entered ? t("entered") : ""),
    `</div>${line("total", totalText(roll))}</div>`,
  ].join("");
}

export function cardHtml(event: TableEvent, t: Translate): string {
  const outcome = event.success == null ? "outcome" : event.success ? "success" : "failure";
  return [
    '<div class="vttbridge-card">',
    line("title", titleOf(event)),
    ...(event.rolls ?? []).map((roll) => rollHtml(roll, t)),
    line("detail", modifiersText(event)),
    line(outcome, event.outcome),
    ...(event.changes ?? []).map((change) => line("change", changeText(change))),
    line("detail", event.hours ? t("takes", { time: duration(event.hours) }) : ""),
    ...(event.notes ?? []).map(({ mark, text }) =>
      line("detail", mark ? `${NOTE_MARKS[mark]}: ${text}` : text),
    ),
    "</div>",
  ].join("");
}

/** Each browser adds this itself, from its own check. It is never stored in the message. */
export function footerHtml(verdict: Verdict | null, t: Translate, label?: Phrase): string {
  const { state, reason } = verdict ?? {};
  const mark = state ? `<span title="${escapeHtml(reason ?? "")}">${t(label ?? state)}</span>` : "";
  return [
    `<div class="vttbridge-footer vttbridge-${state ?? "diceless"}">`,
    `${mark}<button type="button">${t("record")}</button>`,
    line("reason", state === "failed" ? reason : ""),
    "</div>",
  ].join("");
}
