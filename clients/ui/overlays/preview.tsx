/** Sample cards, drawn by the overlay itself over a stand-in for the video. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Options, previewLink } from "../../overlay/options.ts";
import { usePanel } from "../context.ts";
import { useChoice } from "../form-state.ts";
import { useWidth } from "../hooks.ts";
import { Icon } from "../icons.tsx";

const CANVAS_WIDTH = 1280;

function Frame({ link, position }: { link: string; position?: string }) {
  const box = useRef<HTMLDivElement>(null);
  const frame = useRef<HTMLIFrameElement>(null);
  const scale = useWidth(box) / CANVAS_WIDTH;
  const [bright, setBright] = useChoice("bright preview");
  const swap = `See it over ${bright ? "dark" : "bright"} video`;
  // A new `src` would add a step to the browser's Back for each change.
  useLayoutEffect(() => frame.current?.contentWindow?.location.replace(link), [link]);
  return (
    <div class={bright ? "overlay-preview bright" : "overlay-preview"} ref={box}>
      <iframe
        title="Preview of the overlay"
        ref={frame}
        tabIndex={-1}
        style={{ transform: `scale(${scale})` }}
      />
      <button
        type="button"
        data-position={position}
        aria-label={swap}
        title={swap}
        onClick={() => setBright(bright ? "" : "yes")}
      >
        <Icon name="theme" />
      </button>
    </div>
  );
}

/** How many times the server has come back. */
function useReturns(online: boolean): number {
  const last = useRef({ online, returns: 0 });
  const returns = last.current.returns + Number(online && !last.current.online);
  last.current = { online, returns };
  return returns;
}

export function Preview({ options, audible }: { options: Partial<Options>; audible: boolean }) {
  const { address, status } = usePanel().table;
  // A frame that failed to load stays empty, so each return gets a new one.
  const returns = useReturns(status.state === "online");
  // The server lets only its own pages frame the overlay.
  if (window.top === window && new URL(address).origin === location.origin) {
    const link = previewLink(address, audible ? options : { ...options, sound: 0 });
    return <Frame key={returns} link={link} position={options.position} />;
  }
  return (
    <a href={previewLink(address, options)} target="_blank" rel="noreferrer">
      Open a preview
    </a>
  );
}
