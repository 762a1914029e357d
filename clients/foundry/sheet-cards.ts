// Marks a game system's own cards, from this browser's check of the server's record.

import { failed, unverified, worst } from "../sdk/fair/verdict.ts";
import type { Table, TableEvent, Verdict } from "../sdk/index.ts";
import { footerHtml } from "./card.ts";
import { type DiceTerm, type Message, onHook, type Phrase, t } from "./foundry.ts";
import { Records } from "./records.ts";
import type { Session } from "./session.ts";
import { recordsOf } from "./sheet-messages.ts";

type Mark = [verdict: Verdict | null, label?: Phrase];

/** A term that a system copied, as for a critical hit, counts once. */
function termsOf({ rolls }: Message): DiceTerm[] {
  const terms = rolls.flatMap((roll) => roll.dice);
  return [
    ...new Map(terms.map((term) => [term.options.vttbridge?.draws[0] ?? term, term])).values(),
  ];
}

function lacksAny(all: string[], wanted: string[]): boolean {
  const countIn = (list: string[], one: string) => list.filter((each) => each === one).length;
  return wanted.some((one) => countIn(all, one) < countIn(wanted, one));
}

function markOf(message: Message, events: TableEvent[], table: Table): Mark {
  const rolls = events.flatMap((event) => event.rolls ?? []);
  const drawn = rolls.flatMap(({ dice }) =>
    dice.map(({ sides, face }) => `${sides === "F" ? 3 : sides === "C" ? 2 : sides} ${face}`),
  );
  const shown = termsOf(message).flatMap(({ faces, results }) =>
    results.map(({ result }) => `${faces} ${result}`),
  );
  const [added, removed] = [lacksAny(drawn, shown), lacksAny(shown, drawn)];
  if (added && removed) return [failed(t("otherFaces"))];
  const verdict = worst(
    added || removed ? unverified(t("otherDice")) : null,
    ...events.map((event) => table.verdict(event)),
  );
  const totals = message.rolls.filter(({ dice }) => dice.length > 0).map(({ total }) => total);
  const addsUp = totals.every((total) => rolls.some((roll) => roll.total === total));
  return verdict?.state === "verified" && !addsUp ? [verdict, "facesVerified"] : [verdict];
}

export class SheetCards {
  private readonly records = new WeakMap<Table, Records>();
  /** Cards drawn while this browser could not ask the server. */
  private readonly unchecked = new Map<HTMLElement, Message>();
  private session?: Session;

  constructor(private readonly openRecord: (seq: number) => void) {
    onHook("renderChatMessageHTML", (message, element) => {
      const ours = termsOf(message).some((term) => term.options.vttbridge);
      if (ours && message.isContentVisible) this.check(message, element);
    });
  }

  follow(session: Session): void {
    this.session = session;
    session.on("change", () => {
      if (session.table?.status.state !== "online") return;
      for (const [element, message] of [...this.unchecked]) this.check(message, element);
    });
  }

  /** The mark goes below the system's content, which stays as it is. */
  private mark(element: HTMLElement, [verdict, label]: Mark, seq?: number): void {
    for (const old of element.querySelectorAll(".vttbridge-footer")) old.remove();
    element.insertAdjacentHTML("beforeend", footerHtml(verdict, t, label));
    const button = element.querySelector(".vttbridge-footer button");
    if (seq) button?.addEventListener("click", () => this.openRecord(seq));
    else button?.remove();
  }

  private async check(message: Message, element: HTMLElement): Promise<void> {
    const [table, wanted] = [this.session?.table, recordsOf(message)];
    const isPlausible = (seq: number) => Number.isSafeInteger(seq) && seq > 0 && seq < 2 ** 31;
    if (termsOf(message).some((term) => term.options.vttbridge?.local)) {
      return this.mark(element, [unverified(t("localDiceWhy")), "localDice"]);
    }
    if (wanted.length === 0 || !wanted.every(({ seq }) => isPlausible(seq))) {
      return this.mark(element, [unverified(t("notRecorded"))]);
    }
    this.mark(element, [unverified(t("notConnected"))]);
    this.unchecked.set(element, message);
    if (table?.status.state !== "online") return;
    this.unchecked.delete(element);
    if (wanted.some((record) => record.table !== table.state?.table)) {
      return this.mark(element, [unverified(t("formerTable"))]);
    }
    const records = this.records.get(table) ?? new Records(table, "own");
    this.records.set(table, records);
    try {
      const events = await Promise.all(wanted.map(({ seq, id }) => records.find(seq, id)));
      if (events.some((event) => event && !event.rolls?.length)) {
        return this.mark(element, [unverified(t("secretRecord"))]);
      }
      const own = events.flatMap((event) => (event?.message === message.id ? [event] : []));
      if (own.length < events.length) return this.mark(element, [failed(t("noRecord"))]);
      this.mark(element, markOf(message, own, table), own[0]?.seq);
    } catch {
      this.unchecked.set(element, message);
    }
  }
}
