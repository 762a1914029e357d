// Tells the server which message showed which draws, and who may see it.
import { RefusedError, type Table, type TableEvent, type TabletopRoll } from "../sdk/index.ts";
import * as foundry from "./foundry.ts";
import { type Message, MODULE, type Roll } from "./foundry.ts";
import { type Session, shortName } from "./session.ts";
import { linkedCharacter } from "./settings.ts";

/** Where the server's record of a message's dice is. */
export interface SheetRecord {
  table: string;
  seq: number;
  id: string;
  secret: boolean;
}

export function recordsOf(message: Message): SheetRecord[] {
  const flag = message.getFlag(MODULE, "sheet");
  return Array.isArray(flag) ? flag.map((record) => Object(record)) : [];
}

const recordOf = ({ seq, id, secret = false }: TableEvent, table: Table): SheetRecord => ({
  table: table.state?.table ?? "",
  seq,
  id,
  secret,
});

function visibilityOf({ blind, whisper, isContentVisible }: Message) {
  if (blind || !isContentVisible) return "blind";
  return whisper.length > 0 ? "gm" : "public";
}

/** Only the flavour's first words. Systems hide more in it from players, such as a target's DC. */
function titleOf({ flavor = "" }: Message): string | null {
  const { body } = new DOMParser().parseFromString(flavor, "text/html");
  const hidden = '[data-visibility]:not([data-visibility="all"]), .secret, [hidden]';
  for (const element of body.querySelectorAll(hidden)) element.remove();
  const texts = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = shortName(`${texts.currentNode.nodeValue}`.replace(/[\s\p{C}]+/gu, " "));
    if (/[\p{L}\p{N}]/u.test(text)) return text;
  }
  return null;
}

/** dnd5e writes `2d20kh` as `1d20adv`, and `3d20kh` as `1d20adv2`. */
const formulaOf = ({ formula }: Roll) =>
  formula
    .replace(/\b1d(\d+)(adv|dis)(\d*)/g, (_, sides, which, extra) => {
      return `${Number(extra || 1) + 1}d${sides}${which === "adv" ? "kh" : "kl"}`;
    })
    .slice(0, 1000);

function characterOf(message: Message, { state }: Table): string | undefined {
  const played = [...(state?.characters.values() ?? [])].filter(
    ({ owners }) => state?.seat.role === "gm" || owners?.includes(state?.seat.id ?? ""),
  );
  const ids = played.map(({ id }) => id);
  return linkedCharacter(foundry.actorOf(message)?.uuid, ids);
}

export class SheetMessages {
  /** One step at a time, since each rewrites a message's records. */
  private queue: Promise<unknown> = Promise.resolve();

  /** Only the browser that made a draw has it in `unused`, so each is reported once. */
  constructor(
    private readonly session: Session,
    private readonly unused: Set<string>,
  ) {
    foundry.onHook("createChatMessage", (message) => this.useDraws(message));
    foundry.onHook("updateChatMessage", (message, _changes, _options, userId) => {
      // Some modules add their rolls to a card that exists.
      this.useDraws(message);
      if (userId === foundry.me().id) this.inTurn((table) => this.reveal(message, table));
    });
  }

  private inTurn(step: (table: Table) => Promise<unknown>): void {
    const { table } = this.session;
    if (table) this.queue = this.queue.then(() => step(table)).catch(foundry.report);
  }

  private useDraws(message: Message): void {
    const rolls = message.rolls.flatMap((roll): TabletopRoll[] => {
      const all = roll.dice.flatMap((term) => term.options.vttbridge?.draws ?? []);
      const draws = all.filter((draw) => this.unused.delete(draw));
      return draws.length > 0 ? [{ formula: formulaOf(roll), total: roll.total || 0, draws }] : [];
    });
    if (rolls.length === 0) return;
    this.inTurn(async (table) => {
      const event = await table.send({
        type: "use_draws",
        rolls,
        message: message.id,
        visibility: visibilityOf(message),
        title: titleOf(message),
        character: characterOf(message, table),
      });
      await this.save(message, [...recordsOf(message), recordOf(event, table)]);
    });
  }

  /** After Foundry's "Reveal to Everyone". */
  private async reveal(message: Message, table: Table): Promise<void> {
    const records = recordsOf(message);
    for (const [at, { table: id, seq, secret }] of records.entries()) {
      if (!secret || id !== table.state?.table || visibilityOf(message) !== "public") continue;
      // Its author can edit a message's records, so they could name any secret roll.
      const page = await table.ask({ type: "history", before: seq + 1, limit: 1 });
      if (page.events[0]?.seq !== seq || page.events[0].message !== message.id) continue;
      try {
        records[at] = recordOf(
          await table.send({ type: "reveal", seq, message: message.id }),
          table,
        );
        await this.save(message, records);
      } catch (error) {
        const settled = error instanceof RefusedError && /forbidden|already/.test(error.code);
        if (!settled) throw error;
      }
    }
  }

  private async save(message: Message, records: SheetRecord[]): Promise<void> {
    if (message.isOwner && foundry.hasMessage(message.id)) {
      await message.setFlag(MODULE, "sheet", records);
    }
  }
}
