// `game.modules.get("vttbridge").api`, which the chat commands use too.
import { type Buy, RefusedError, type Table, type TableState } from "../sdk/index.ts";
import { plays } from "../ui/waiting.ts";
import { outsideText, visibilityOf } from "./commands.ts";
import { type Actor, currentMode, resolveReferences, speakingActor, t } from "./foundry.ts";
import type { Session } from "./session.ts";
import { linkedCharacter } from "./settings.ts";

interface RollOptions {
  /** "public", "gm", "blind" or one of Foundry's modes. The default is the chat's current mode. */
  visibility?: string;
  actor?: Actor | null;
}

type Purchase = Partial<Omit<Buy, "type" | "id">> & {
  actor?: Actor | null;
  /** With `shop`, `ware` is a name. */
  shop?: string;
};

const sameName = (a: string, b: string) => a.trim().toLowerCase() === b.trim().toLowerCase();

function only<T extends { id: string; name: string }>(all: Iterable<T>, wanted: string): string {
  const [found, twin] = [...all].filter(({ id, name }) => id === wanted || sameName(name, wanted));
  if (!found) throw new RefusedError("not_found", t("noSuch", { name: wanted }));
  if (twin) throw new RefusedError("ambiguous", t("ambiguous", { name: wanted }));
  return found.id;
}

async function stateOf(table: Table): Promise<TableState> {
  // A macro may run before the first snapshot, and any question waits for that.
  while (!table.state) await table.ask({ type: "ping" });
  return table.state;
}

async function wareIn(table: Table, shop: string, name: string): Promise<string> {
  const page = await table.ask({ type: "browse_shop", shop, search: name.trim(), limit: 500 });
  return only(page.wares, name);
}

export function createApi(session: Session, open: () => unknown) {
  function characterOf(actor: Actor | null) {
    const characters = session.table?.state?.characters;
    return characters?.get(linkedCharacter(actor?.uuid, characters.keys()) ?? "") ?? null;
  }

  async function roll(typed: string, options: RollOptions = {}) {
    const { visibility: mode = currentMode(), actor = speakingActor() } = options;
    const visibility = visibilityOf(mode);
    if (!visibility) throw new RefusedError("bad_mode", t("unknownMode", { mode }));
    const formula = outsideText(typed, (part) => resolveReferences(part, actor));
    const [table, linked] = [session.seated(), characterOf(actor)];
    // A public roll stays public, so a hidden character is left out of it.
    const fits = visibility !== "public" || (linked?.visibility ?? "public") === "public";
    const character =
      fits && table.state && plays(table.state, linked ?? undefined) ? linked?.id : null;
    return table.send({ type: "roll", formula, visibility, character });
  }

  async function buy({ actor = speakingActor(), shop, ...purchase }: Purchase) {
    const table = session.seated();
    const { characters, shops } = await stateOf(table);
    const named = purchase.character && only(characters.values(), purchase.character);
    const character = named || characterOf(actor)?.id;
    if (!character) throw new RefusedError("no_character", t("noCharacter"));
    const ware =
      shop && purchase.ware
        ? await wareIn(table, only(shops.values(), shop), purchase.ware)
        : purchase.ware;
    return table.send({ ...purchase, type: "buy", character, ware });
  }

  return {
    roll,
    buy,
    characterOf,
    open,
    get table() {
      return session.table;
    },
  };
}

export type Api = ReturnType<typeof createApi>;
