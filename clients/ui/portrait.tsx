import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { Character, Table } from "../sdk/index.ts";
import type { FullLook } from "../sdk/looks.ts";

/** Where portraits come from. With none, everyone has an initial. */
export const PortraitSource = createContext<Pick<Table, "portrait"> | null>(null);

type Who = Pick<Character, "name" | "look">;

export function usePortrait(character: Who): string | null {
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

export const initialOf = (name: string) =>
  (/[\p{L}\p{N}]\p{M}*/u.exec(name)?.[0] ?? [...name.trim()][0] ?? "").toUpperCase();

interface Props {
  /** For a roller who has no character, pass just a `name`. */
  character: Who;
  look: FullLook;
  /** A picture to show in place of the character's own. */
  src?: string;
}

/**
 * A round picture, or an initial, in the character's colour. It is 2em wide: set `font-size` on
 * `.portrait`. The styles are inline because the panel and the overlay share no stylesheet.
 */
export function Portrait({ character, look, src }: Props) {
  const own = usePortrait(character);
  const url = src ?? own;
  const style = {
    display: "inline-grid",
    placeItems: "center",
    flex: "none",
    boxSizing: "border-box",
    width: "2em",
    height: "2em",
    overflow: "hidden",
    border: `0.1em solid ${look.colour}`,
    borderRadius: "50%",
    // Sets off a colour that is close to the theme's own.
    boxShadow: "0 0 0 1px #80808066",
    background: look.colour,
    color: look.ink,
    fontWeight: 700,
    lineHeight: 1,
    textTransform: "none",
    letterSpacing: 0,
  };
  return (
    <span class="portrait" aria-hidden="true" style={style}>
      {url ? (
        <img src={url} alt="" style={{ width: "100%", height: "100%", minHeight: 0 }} />
      ) : (
        initialOf(character.name)
      )}
    </span>
  );
}
