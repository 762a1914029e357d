// Loads the tray, only once it is wanted.
import { useLayoutEffect, useState } from "preact/hooks";
import { loadApart } from "../ui/apart.ts";
import type { Tray } from "./main.ts";

type Bundle = { Tray: typeof Tray };

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 30_000;

/** Null until it has loaded, and for good with no WebGL: flat dice need nothing more. */
export function useTray(wanted: boolean): Tray | null {
  const [tray, setTray] = useState<Tray | null>(null);
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    if (!wanted) return;
    const canvas = Object.assign(document.createElement("canvas"), { className: "thrown-dice" });
    canvas.setAttribute("aria-hidden", "true");
    canvas.style.cssText = "position:fixed;inset:0;width:100%;height:100%;pointer-events:none";
    let [opened, closed]: [Tray | undefined, boolean] = [undefined, false];
    let retry: ReturnType<typeof setTimeout> | undefined;
    const warn = (error: unknown) =>
      console.warn("Dice are flat, since 3D dice could not start.", error);
    function open(bundle: Bundle) {
      if (closed) return;
      opened = new bundle.Tray(canvas, () => redraw({}));
      document.body.append(canvas);
      setTray(opened);
    }
    function load(pause: number) {
      // Nobody is at an OBS source to reload it.
      const loadLater = (error: unknown) => {
        if (!closed) retry = setTimeout(load, pause, Math.min(2 * pause, LONGEST_RETRY_MS));
        warn(error);
      };
      loadApart<Bundle>("dice3d").then(open, loadLater).catch(warn);
    }
    load(FIRST_RETRY_MS);
    return () => {
      closed = true;
      clearTimeout(retry);
      opened?.close();
      canvas.remove();
      setTray(null);
    };
  }, [wanted]);
  return tray;
}
