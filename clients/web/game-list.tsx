/** The server's games in their groups, to choose one for a new table. */
import { useState } from "preact/hooks";
import type { SystemInfo } from "../sdk/index.ts";
import { Actions } from "../ui/widgets.tsx";

/** So that signs and spaces in a name need not be typed. */
const bare = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function matching(systems: SystemInfo[], sought: string): SystemInfo[] {
  const words = sought.split(/\s+/).map(bare);
  const has = (text: string) => words.every((word) => bare(text).includes(word));
  const named = systems.filter(({ name }) => has(name));
  const described = systems.filter(({ name, blurb, group }) => has(name + blurb + group));
  return [...new Set([...named, ...described])];
}

interface GameListProps {
  systems: SystemInfo[];
  chosen: string;
  onChoose(id: string): void;
  /** With no preset, for a game of one's own. */
  onEdit(preset?: string): void;
}

export function GameList({ systems, chosen, onChoose, onEdit }: GameListProps) {
  const [sought, setSought] = useState("");
  const found = matching(systems, sought);
  const game = systems.find(({ id }) => id === chosen);
  const about = game && (
    <div class="line">
      <div class="what">
        <b>{game.name}</b>
        <p class="help">{game.blurb}</p>
      </div>
      {game.editable && (
        <Actions
          of={game.name}
          shown={[{ label: "Change this game first", act: () => onEdit(game.id) }]}
        />
      )}
    </div>
  );
  function seek(text: string) {
    setSought(text);
    const [best] = matching(systems, text);
    if (best && text.trim()) onChoose(best.id);
  }
  return (
    <fieldset class="systems">
      <legend>Game</legend>
      <div class="row">
        <input
          type="search"
          aria-label="Find a game"
          placeholder="Find a game"
          value={sought}
          onInput={(event) => seek(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        <button type="button" onClick={() => onEdit()}>
          Make your own
        </button>
      </div>
      {[...new Set(found.map(({ group }) => group))].map((group) => (
        <fieldset key={group}>
          <legend>{group}</legend>
          {found
            .filter((system) => system.group === group)
            .map(({ id, name }) => (
              <label key={id} class={id === chosen ? "pick chosen" : "pick"}>
                <input
                  type="radio"
                  name="system"
                  checked={id === chosen}
                  onChange={() => onChoose(id)}
                />
                {name}
              </label>
            ))}
          {game?.group === group && about}
        </fieldset>
      ))}
      {found.length === 0 && (
        <p class="muted" role="status">
          No game here matches that. Choose <b>Make your own</b> to answer a few questions, or to
          import its file.
        </p>
      )}
      {found.length === 0 && about}
    </fieldset>
  );
}
