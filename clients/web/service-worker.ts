/**
 * Lets the page load while the server is down. The server is always asked first, and each answer
 * replaces the copy, so a copy is never used in place of a newer page that can be had.
 */

// TypeScript cannot load a worker's types beside the DOM's.
interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const skipWaiting: () => Promise<void>;
declare const clients: { claim(): Promise<void> };
declare const addEventListener: (name: string, listener: (event: WorkerEvent) => void) => void;

const CACHE = "vttbridge page";
const PATIENCE_MS = 4000;
const urlOf = (path: string) => new URL(path, location.href).href;
const PAGE = ["./", "web/icon.svg"].map(urlOf);
/** Kept only once they have been used. */
const APART = ["editor/main.js", "editor/main.css", "dice3d/main.js"].map(urlOf);

addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(PAGE).then(() => skipWaiting())));
});

addEventListener("activate", (event) => event.waitUntil(clients.claim()));

async function answer(event: WorkerEvent, url: string): Promise<Response> {
  const fresh = fetch(event.request);
  // Also an answer that comes too late for this load is kept for the next.
  const kept = fresh.then(async (response) => {
    const copy = response.clone();
    if (response.ok) await (await caches.open(CACHE)).put(url, copy);
  });
  event.waitUntil(kept.catch(() => {}));
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fresh, late]).catch(() => undefined);
  // A tunnel or proxy answers for a server that is down.
  if (response && response.status < 500) return response;
  return (await caches.match(url, { cacheName: CACHE })) ?? fresh;
}

addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "");
  if (PAGE.includes(url) || APART.includes(url)) event.respondWith(answer(event, url));
});

export {};
