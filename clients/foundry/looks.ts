// A character's look in the chat log. Every browser gets a message, so it stores no picture.
import type { DiceStyle, Table, TableEvent } from "../sdk/index.ts";
import { ownerOf } from "../sdk/looks.ts";

const FINISHES: Record<DiceStyle, { material: string; texture: string }> = {
  gloss: { material: "plastic", texture: "none" },
  marble: { material: "plastic", texture: "marble" },
  metal: { material: "metal", texture: "metal" },
  glass: { material: "glass", texture: "none" },
  wood: { material: "wood", texture: "wood" },
};

/** A roll's options for Dice So Nice. Whoever has chosen nothing here keeps their dice there. */
export function diceOptions(event: TableEvent, table: Table): object {
  const { character, look } = ownerOf(event, table.state?.characters);
  const chosen = character?.look?.colour || character?.look?.dice;
  if (!chosen || (character.visibility ?? "public") !== "public") return {};
  const { colour, ink, dice } = look;
  const colours = { foreground: ink, background: colour, outline: colour, edge: colour };
  return { appearance: { colorset: "custom", ...colours, ...FINISHES[dice] } };
}

/** Colour a card that this browser has drawn, and add the portrait if this seat may see it. */
export async function showLook(content: Element, event: TableEvent, table: Table): Promise<void> {
  const card = content.querySelector<HTMLElement>(".vttbridge-card");
  const { character, look } = ownerOf(event, table.state?.characters);
  card?.style.setProperty("--vttbridge-colour", look.colour);
  card?.style.setProperty("--vttbridge-ink", look.ink);
  const src = character && (await table.portrait(character));
  if (!src) return;
  const image = Object.assign(content.ownerDocument.createElement("img"), { src, alt: "" });
  card?.querySelector(".vttbridge-title")?.prepend(image);
}
