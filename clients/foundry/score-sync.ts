// Copies each public character's scores to its actor. Nothing is ever read back.
import type { Character, Table } from "../sdk/index.ts";
import type { ChatWriter } from "./chat-writer.ts";
import { type Actor, actorAt, MODULE, notify, report, t, valueAt } from "./foundry.ts";
import { setting } from "./settings.ts";

/** The browser with the chat lease writes at once. Others wait, and write what it could not. */
const STAND_BY_MS = 1500;

export const numberIn = (value: unknown) =>
  typeof value === "number" || (typeof value === "string" && /^\s*[-+]?\d+\s*$/.test(value))
    ? Number(value)
    : undefined;

export class ScoreSync {
  private readonly badPaths = new Set<string>();
  private timer?: ReturnType<typeof setTimeout>;
  private queue = Promise.resolve();

  constructor(
    private readonly table: Table,
    private readonly chatWriter: ChatWriter,
  ) {
    table.on("event", (event) => event.patches && this.schedule());
    table.on("snapshot", () => this.schedule());
  }

  schedule(): void {
    this.timer ??= setTimeout(
      () => {
        this.timer = undefined;
        this.queue = this.queue.then(() => this.writeAll());
      },
      this.chatWriter.held ? 0 : STAND_BY_MS,
    );
  }

  private async writeAll(): Promise<void> {
    for (const [id, uuid] of Object.entries(setting("links"))) {
      await this.write(id, uuid).catch(report);
    }
  }

  private async write(id: string, uuid: string): Promise<void> {
    const actor = await actorAt(uuid);
    if (!actor?.isOwner || this.table.status.state !== "online") return;
    const character = this.table.state?.characters.get(id);
    // Every player's browser receives an actor's data, whoever owns it.
    const shown = character && (character.visibility ?? "public") === "public" ? character : null;
    for (const flag of ["scores", "words"] as const) {
      const [old, now] = [actor.getFlag(MODULE, flag) ?? null, shown?.[flag] ?? null];
      if (JSON.stringify(old) === JSON.stringify(now)) continue;
      const path = `flags.${MODULE}.${flag}`;
      // Foundry merges objects, so a score that an edit of the game has removed would stay.
      const gone = now && Object.keys(old ?? {}).some((field) => !Object.hasOwn(now, field));
      if (gone) await actor.update({ [path]: null });
      await actor.update({ [path]: now });
    }
    if (shown) await this.writePath(actor, shown);
  }

  private async writePath(actor: Actor, character: Character): Promise<void> {
    const path = setting("scorePath").trim();
    const [score] = Object.values(character.scores);
    const key = `${actor.uuid} ${path}`;
    if (!path || score === undefined) return;
    const before = valueAt(actor, path);
    if (numberIn(before) === score) return;
    // A mistyped path must not overwrite a name, a biography or a whole branch of the sheet.
    if (before === null || before === "" || numberIn(before) !== undefined) {
      await actor.update({ [path]: score });
    }
    if (numberIn(valueAt(actor, path)) !== score && !this.badPaths.has(key)) {
      this.badPaths.add(key);
      notify("warn", t("badScorePath", { actor: actor.name, path }));
    }
  }
}
