// Loads the tray, only once it is wanted.
import { useLayoutEffect, useState } from "preact/hooks";
import { loadApart } from "../ui/apart.ts";
import type { Tray } from "./main.ts";

/** Null until it works, and for good with no WebGL or a failed load: flat dice need nothing more. */
export function useTray(wanted: boolean): Tray | null {
  const [tray, setTray] = useState<Tray | null>(null);
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    if (!wanted) return;
    const canvas = Object.assign(document.createElement("canvas"), { className: "thrown-dice" });
    canvas.setAttribute("aria-hidden", "true");
    canvas.style.cssText = "position:fixed;inset:0;width:100%;height:100%;pointer-events:none";
    let [opened, closed]: [Tray | undefined, boolean] = [undefined, false];
    loadApart<{ Tray: typeof Tray }>("dice3d")
      .then((bundle) => {
        if (closed) return;
        opened = new bundle.Tray(canvas, () => redraw({}));
        document.body.append(canvas);
        setTray(opened);
      })
      .catch((error) => console.warn("Dice are flat, since 3D dice could not start.", error));
    return () => {
      closed = true;
      opened?.close();
      canvas.remove();
      setTray(null);
    };
  }, [wanted]);
  return tray;
}
