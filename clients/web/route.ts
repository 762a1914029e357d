/** Which page this tab shows: a seat's table, or else the home page. */
import { useLayoutEffect, useState } from "preact/hooks";
import { dialogMark, handledByDialog, navigate } from "./back.ts";
import {
  addLink,
  isStored,
  type KnownLink,
  knownLink,
  knownLinks,
  updateLink,
} from "./known-links.ts";
import { loadInTab, saveInTab, useStorage } from "./storage.ts";

const ROUTE = " route";

/** The id of a known link, or perhaps a host link's code for the home page to trade. */
interface Route {
  link?: string;
  code?: string;
  /** A join link's code. */
  join?: string;
  editing?: Editing;
}

/** The game's editor is open over the page. At a seat, it edits that table's game. */
export interface Editing {
  preset?: string;
  /** What was already filled in for the new table. */
  table?: Record<string, unknown>;
}

/**
 * A history entry survives a reload and belongs to this tab alone. No page can erase another
 * entry, so it holds a token only where the browser stores nothing else.
 */
function entryFor(link: KnownLink | undefined, { editing, join }: Route) {
  if (!link) return editing || join ? { editing, join } : null;
  return { link: link.id, token: isStored(link.id) ? undefined : link.token, editing };
}

/** Secrets leave the address bar at once, since the screen may be on stream. */
function currentRoute(): Route {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [token, code, join] = ["token", "host", "join"].map((name) => fragment.get(name));
  const entry: Route & { token?: string } = history.state ?? {};
  if (token || code || join) history.replaceState(null, "", location.pathname);
  if (code) return { code };
  if (join) return { join };
  if (token) return { link: addLink(token) };
  const link = entry.link ?? knownLinks().find((known) => known.token === entry.token)?.id;
  return { link, editing: entry.editing, join: entry.join };
}

/** Only a reload shows that the entry's seat was still open, and so had not been forgotten. */
function firstRoute(): Route {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  // The browser's own error page, shown while the server was down, has emptied the entry.
  if (!history.state) history.replaceState(loadInTab(ROUTE), "");
  const { link, token } = history.state ?? {};
  if (token && link && arrival?.type === "reload") addLink(token, link);
  return currentRoute();
}

export function useRoute() {
  // A visit lasts until the next navigation, also if its link is replaced.
  const [route, setRoute] = useState(() => ({ ...firstRoute(), visit: 0 }));
  const visit = (to: Route) =>
    setRoute((old) => {
      const stays = to.link === old.link && Boolean(to.editing || old.editing);
      return { ...to, visit: old.visit + Number(!stays) };
    });
  useStorage();
  const link = route.link ? knownLink(route.link) : undefined;
  // A forgotten seat's editor must not turn into the host's.
  const editing = route.link && !link ? undefined : route.editing;
  const { code, join } = route;
  function record() {
    history.replaceState({ ...entryFor(link, { editing, join }), dialog: dialogMark() }, "");
    saveInTab(ROUTE, { link: link?.id, editing, join });
  }
  useLayoutEffect(record, [route, link?.token]);
  useLayoutEffect(() => {
    // The entry below a dialog's may name a link that has been replaced since.
    const moved = () => handledByDialog(record) || visit(currentRoute());
    addEventListener("popstate", moved);
    return () => removeEventListener("popstate", moved);
  }, [route, link?.token]);

  /** To the seat that a token opens, or with none to the home page. */
  function go(token?: string) {
    navigate(() => {
      // An editor that has made its table is nothing to go back to, nor is an answered request.
      if (history.state?.editing || history.state?.join) history.replaceState(null, "");
      else history.pushState(null, "");
      visit(token ? { link: addLink(token) } : {});
    });
  }

  /** The editor has its own history entry, so a reload stays in it and Back leaves it. */
  function edit(editing: Editing) {
    navigate(() => {
      history.pushState(null, "");
      setRoute((old) => ({ ...old, editing }));
    });
  }

  /** The new link gets an id of its own, so what other tabs note of the old one cannot touch it. */
  function replaceLink(token: string) {
    const id = addLink(token);
    updateLink(history.state?.link, { refused: true });
    setRoute((old) => ({ ...old, link: id }));
  }
  return { link, code, join, visit: route.visit, editing, go, edit, replaceLink };
}
