import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import type { Theme } from "./context.ts";

let lastId = 0;
/** Unique even where two panels, or another Preact app, share a document. */
export const useId = () => useState(() => `vttbridge-${++lastId}`)[0];

export function useMounted() {
  const mounted = useRef(true);
  useLayoutEffect(
    () => () => {
      mounted.current = false;
    },
    [],
  );
  return mounted;
}

/** Aborts when the dialog closes, however it does. Pass it on with all that the dialog sends. */
export function useClosing(): AbortSignal {
  const [controller] = useState(() => new AbortController());
  useLayoutEffect(() => () => controller.abort(), [controller]);
  return controller.signal;
}

/** Draw again whenever a connection changes. */
export function useChanges(source: { on(name: "change", listener: () => void): () => void }) {
  const [, redraw] = useReducer((n: number, _: number) => n + 1, 0);
  useLayoutEffect(() => source.on("change", () => redraw(0)), [source]);
}

const PAUSE_MS = 150;

/**
 * The answer to a question, asked at once and then again whenever `inputs` have stopped
 * changing, since the server limits queries. The last answer stays until the next one comes.
 */
export function useAnswer<T>(
  question: (() => Promise<T>) | null,
  inputs: unknown[],
  pause = PAUSE_MS,
) {
  const [answer, setAnswer] = useState<{ value?: T; error?: unknown; busy?: boolean }>({});
  const asked = useRef(false);
  useLayoutEffect(() => {
    if (!question) {
      asked.current = false;
      return setAnswer({});
    }
    let current = true;
    setAnswer((last) => ({ ...last, busy: true }));
    const ask = () =>
      question().then(
        (value) => current && setAnswer({ value }),
        (error) => current && setAnswer({ error }),
      );
    const timer = setTimeout(ask, asked.current ? pause : 0);
    asked.current = true;
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [question === null, ...inputs]);
  return answer;
}

export const sizeOf = (width: number) =>
  width >= 900 ? "wide" : width >= 560 ? "roomy" : "narrow";

export function useWidth(element: RefObject<HTMLElement>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const box = element.current;
    if (!box) return;
    setWidth(box.clientWidth);
    const { ResizeObserver } = box.ownerDocument.defaultView ?? window;
    const observer = new ResizeObserver(() => setWidth(box.clientWidth));
    observer.observe(box);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

/** A value that goes back to nothing after a while. */
export function useExpiring<T>(ms: number) {
  const [value, setValue] = useState<T | null>(null);
  useEffect(() => {
    if (value === null) return;
    const timer = setTimeout(() => setValue(null), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return [value, setValue] as const;
}

/** "auto" follows the device, also when that changes. */
export function useTheme(theme: Theme = "auto"): "light" | "dark" {
  const [query] = useState(() => matchMedia("(prefers-color-scheme: dark)"));
  const [dark, setDark] = useState(query.matches);
  useEffect(() => {
    const follow = () => setDark(query.matches);
    query.addEventListener("change", follow);
    return () => query.removeEventListener("change", follow);
  }, [query]);
  return theme === "auto" ? (dark ? "dark" : "light") : theme;
}
