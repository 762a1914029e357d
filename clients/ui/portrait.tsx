import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { Character, Table } from "../sdk/index.ts";
import type { FullLook } from "../sdk/looks.ts";
import "./portrait.css";

/** Where portraits come from. With none, everyone has an initial. */
export const PortraitSource = createContext<Pick<Table, "portrait"> | null>(null);

type Who = Pick<Character, "name" | "look">;

function usePortrait(character: Who): string | null {
  const source = useContext(PortraitSource);
  const id = character.look?.portrait;
  const [found, setFound] = useState<{ id?: string; url: string | null }>({ url: null });
  useLayoutEffect(() => {
    let current = true;
    if (id) source?.portrait(character).then((url) => current && setFound({ id, url }));
    return () => {
      current = false;
    };
  }, [source, id]);
  return found.id === id ? found.url : null;
}

const initialOf = (name: string) =>
  (/[\p{L}\p{N}]\p{M}*/u.exec(name)?.[0] ?? [...name.trim()][0] ?? "").toUpperCase();

/** The look as CSS variables. `--shade` moves the colour away from its ink, so text stays clear. */
export const lookStyle = ({ colour, ink }: FullLook) => ({
  "--own": colour,
  "--own-ink": ink,
  "--shade": ink === "#ffffff" ? "#00000052" : "#ffffff80",
});

interface Props {
  /** For a roller who has no character, pass just a `name`. */
  character: Who;
  look: FullLook;
  /** A picture to show in place of the character's own. */
  src?: string;
}

/** A round picture, or an initial. It is 2em wide: set `font-size` on `.portrait`. */
export function Portrait({ character, look, src }: Props) {
  const own = usePortrait(character);
  const url = src ?? own;
  return (
    <span
      class="vttbridge-portrait portrait"
      aria-hidden="true"
      data-initial={initialOf(character.name)}
      style={lookStyle(look)}
    >
      {url && <img src={url} alt="" />}
    </span>
  );
}
