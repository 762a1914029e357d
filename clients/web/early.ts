// A script of its own at the top of the page, for what can be done while the rest arrives.
import { type HeadStart, headStart } from "../sdk/head-start.ts";

const token = location.hash.match(/^#token=([\w.-]+)$/)?.[1];
const url = new URL("ws", location.href).href.replace("http", "ws");
if (token) window.headStart = headStart(url, token);

// A browser is slow to load each of these the first time.
new Intl.Collator();
new Intl.NumberFormat("en");
new Intl.DateTimeFormat(undefined, { month: "short", hour: "numeric" }).format();

declare global {
  interface Window {
    /** Until a seat takes it. */
    headStart?: HeadStart;
  }
}
