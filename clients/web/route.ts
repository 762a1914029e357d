/** Which page this tab shows: a seat's table, or else the home page. */
import { useLayoutEffect, useState } from "preact/hooks";
import { addLink, isStored, type KnownLink, knownLink, knownLinks } from "./known-links.ts";
import { useMemory } from "./memory.ts";

/** The id of a known link, or perhaps a host link's code for the home page to trade. */
interface Route {
  link?: string;
  code?: string;
  /** The link that the page was opened by, if it has replaced that one since. */
  openedBy?: string;
}

/**
 * A history entry survives a reload and belongs to this tab alone. No page can erase another
 * entry, so it holds a token only where the browser stores nothing else.
 */
function entryFor(link: KnownLink | undefined) {
  return link ? { link: link.id, token: isStored(link.id) ? undefined : link.token } : null;
}

/** Secrets leave the address bar at once, since the screen may be on stream. */
function currentRoute(): Route {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [token, code] = [fragment.get("token"), fragment.get("host")];
  const entry: { link?: string; token?: string } = history.state ?? {};
  if (token || code) history.replaceState(null, "", location.pathname);
  if (code) return { code };
  if (token) return { link: addLink(token) };
  return { link: entry.link ?? knownLinks().find((link) => link.token === entry.token)?.id };
}

/** Only a reload shows that the entry's seat was still open, and so had not been forgotten. */
function firstRoute(): Route {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const { link, token } = history.state ?? {};
  if (token && link && arrival?.type === "reload") addLink(token, link);
  return currentRoute();
}

export function useRoute() {
  const [route, setRoute] = useState(firstRoute);
  useMemory();
  useLayoutEffect(() => addEventListener("popstate", () => setRoute(currentRoute())), []);
  const link = route.link ? knownLink(route.link) : undefined;
  useLayoutEffect(() => history.replaceState(entryFor(link), ""), [route, link?.token]);

  /** To the seat that a token opens, or with none to the home page. */
  function go(token?: string) {
    history.pushState(null, "");
    setRoute(token ? { link: addLink(token) } : {});
  }

  /** The old link keeps its id, so what other tabs note of it cannot touch the new one. */
  function replaceLink(token: string) {
    const id = addLink(token);
    setRoute((old) => ({ link: id, openedBy: old.openedBy ?? old.link }));
  }
  return { link, code: route.code, visit: route.openedBy ?? route.link, go, replaceLink };
}
