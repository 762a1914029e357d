/** Which page this tab shows: a seat's table, or else the home page. */
import { useLayoutEffect, useState } from "preact/hooks";
import {
  addLink,
  isStored,
  type KnownLink,
  knownLink,
  knownLinks,
  updateLink,
} from "./known-links.ts";
import { useStorage } from "./storage.ts";

/** The id of a known link, or perhaps a host link's code for the home page to trade. */
interface Route {
  link?: string;
  code?: string;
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
  // A visit lasts until the next navigation, also if its link is replaced.
  const [route, setRoute] = useState(() => ({ ...firstRoute(), visit: 0 }));
  const visit = (to: Route) => setRoute((old) => ({ ...to, visit: old.visit + 1 }));
  useStorage();
  useLayoutEffect(() => addEventListener("popstate", () => visit(currentRoute())), []);
  const link = route.link ? knownLink(route.link) : undefined;
  useLayoutEffect(() => history.replaceState(entryFor(link), ""), [route, link?.token]);

  /** To the seat that a token opens, or with none to the home page. */
  function go(token?: string) {
    history.pushState(null, "");
    visit(token ? { link: addLink(token) } : {});
  }

  /** The new link gets an id of its own, so what other tabs note of the old one cannot touch it. */
  function replaceLink(token: string) {
    const id = addLink(token);
    updateLink(history.state?.link, { refused: true });
    setRoute((old) => ({ ...old, link: id }));
  }
  return { link, code: route.code, visit: route.visit, go, replaceLink };
}
