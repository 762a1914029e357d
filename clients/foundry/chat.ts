// The chat log: posting results, checking its cards, and notifying this user of what it omits.
import type { Table, TableEvent, Verdict } from "../sdk/index.ts";
import { waitingOn } from "../ui/waiting.ts";
import { eventLines, messageOf } from "../ui/words.ts";
import { cardHtml, footerHtml } from "./card.ts";
import type { Chat } from "./chat-writer.ts";
import * as foundry from "./foundry.ts";
import { type Message, MODULE, notify, t } from "./foundry.ts";
import { diceOptions, showLook } from "./looks.ts";
import { Records } from "./records.ts";
import { rollData } from "./rolls.ts";
import { accountOf, type Session } from "./session.ts";
import { setting } from "./settings.ts";
import { UndoneCards } from "./undone-cards.ts";

/** Only a GM may post in another's name. Dice So Nice then uses that user's dice. */
function authorOf(event: TableEvent, table: Table): string {
  const accounts = table.state?.seats.get(event.seat ?? "")?.accounts ?? [];
  const asker = foundry.users().contents.find((user) => accounts.includes(accountOf(user)));
  return (foundry.me().isGM && asker ? asker : foundry.me()).id;
}

async function speakerOf(event: TableEvent, table: Table) {
  const character = table.state?.characters.get(event.character ?? "");
  if (!character || (character.visibility ?? "public") !== "public") {
    return { alias: event.asked_by ?? event.by ?? MODULE, actor: null };
  }
  const actor = await foundry.actorAt(setting("links")[character.id]);
  return { alias: character.name, actor: actor && !actor.isToken ? actor.id : null };
}

export const chatOf = (table: Table): Chat => ({
  world: foundry.worldId(),
  reachable: foundry.foundryIsReachable,
  preferred: foundry.isActiveGm,
  has: foundry.hasMessage,
  failed: (error) => notify("error", t("notPosted", { reason: messageOf(error) })),
  async post(event, late) {
    const message = {
      _id: event.id,
      author: authorOf(event, table),
      speaker: await speakerOf(event, table),
      content: cardHtml(event, t),
      flags: { [MODULE]: { event: { table: table.state?.table, seq: event.seq, id: event.id } } },
    };
    const rolls = (event.rolls ?? []).flatMap((roll) => rollData(roll) ?? []);
    for (const roll of rolls) Object.assign(roll.options, diceOptions(event, table));
    await foundry.postMessage(message, rolls, late);
  },
});

/** Even a whisper reaches every browser, so secret rolls are shown as local notifications. */
export function notifyOfPrivateMatters(table: Table): void {
  let waiting = new Set<string>();
  table.on("event", (event, { live }) => {
    const mine = event.seat === table.state?.seat.id;
    // Foundry's own card shows a sheet's roll to those who may see it.
    const inChat = event.message || event.reveals || event.type === "draw_dice";
    const blind = event.type === "roll" && mine && !event.rolls?.length;
    if (!inChat && (live || mine) && (blind || event.rolls?.some((roll) => roll.secret))) {
      notify("info", t("secret", { result: eventLines(event).join(" · ") }));
    }
    const verdict = table.verdict(event);
    if (verdict?.state === "failed") notify("error", `${t("failed")}: ${verdict.reason}`);
  });
  table.on("change", () => {
    const now = table.state ? waitingOn(table.state) : [];
    const keys = now.map(({ id, stage }) => `${id} ${stage}`);
    const fresh = now.filter((_, index) => !waiting.has(keys[index] ?? ""));
    waiting = new Set(keys);
    if (fresh[0]) notify("info", t("waiting", { title: fresh[0].title }));
  });
}

/**
 * Anyone can write a chat message, and its author can edit it. So each browser draws the card
 * again from the server's record, and says when there is no such record.
 */
export class CardChecker {
  private readonly records = new WeakMap<Table, Records>();
  private readonly undone = new WeakMap<Table, UndoneCards>();
  /** Cards drawn while this browser had no seat. Foundry draws its log before `ready`. */
  private readonly unchecked = new Map<HTMLElement, Message>();
  private session?: Session;

  constructor(private readonly openRecord: (seq: number) => void) {
    foundry.onHook("renderChatMessageHTML", (message, element) => {
      if (message.getFlag(MODULE, "event") || element.querySelector(".vttbridge-card")) {
        this.check(message, element);
      }
    });
  }

  follow(session: Session): void {
    this.session = session;
    session.on("change", () => {
      if (session.table?.status.state !== "online") return;
      for (const [element, message] of [...this.unchecked]) this.check(message, element);
    });
  }

  private async check(message: Message, element: HTMLElement): Promise<void> {
    const content = element.querySelector(".message-content");
    const { table: id, seq } = Object(message.getFlag(MODULE, "event"));
    const table = this.session?.table;
    const conclude = (verdict: Verdict | null, recorded: boolean) => {
      for (const old of element.querySelectorAll(".vttbridge-footer")) old.remove();
      content?.insertAdjacentHTML("beforeend", footerHtml(verdict, t));
      const button = content?.querySelector(".vttbridge-footer button");
      if (recorded) button?.addEventListener("click", () => this.openRecord(seq));
      else button?.remove();
    };
    const plausible = Number.isSafeInteger(seq) && seq > 0 && seq < 2 ** 31;
    conclude({ state: "unverified", reason: t("notConnected") }, plausible);
    this.unchecked.set(element, message);
    if (!content || table?.status.state !== "online") return;
    this.unchecked.delete(element);
    if (id && id !== table.state?.table) {
      return conclude({ state: "unverified", reason: t("formerTable") }, false);
    }
    const records = this.records.get(table) ?? new Records(table, "public");
    this.records.set(table, records);
    try {
      const event = plausible ? await records.find(seq, message.id) : null;
      if (!event) return conclude({ state: "failed", reason: t("noRecord") }, false);
      content.innerHTML = cardHtml(event, t);
      showLook(content, event, table);
      conclude(table.verdict(event), true);
      const undone = this.undone.get(table) ?? new UndoneCards(table);
      this.undone.set(table, undone);
      undone.follow(content, seq);
    } catch {
      this.unchecked.set(element, message);
    }
  }
}
