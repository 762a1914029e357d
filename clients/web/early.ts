// A script of its own at the top of the page, for what can be done while the rest arrives.

if (location.hash.startsWith("#token=") || history.state?.link) {
  window.earlySocket = new WebSocket(new URL("ws", location.href).href.replace("http", "ws"));
}

// A browser is slow to load each of these the first time.
new Intl.Collator();
new Intl.NumberFormat("en");
new Intl.DateTimeFormat(undefined, { month: "short", hour: "numeric" }).format();

declare global {
  interface Window {
    /** Until a seat takes it. */
    earlySocket?: WebSocket;
  }
}

export {};
