/**
 * The seat links that this browser has opened. Only here is a token kept: all else names it by an
 * id, which means nothing once the link is forgotten. Each link is stored alone, so that one tab's
 * write cannot bring back what another has just forgotten.
 */
import { newId } from "../sdk/wire.ts";
import { erase, load, namesFrom, save, survivesReload } from "./storage.ts";

export interface KnownSeat {
  seat: string;
  tableName: string;
  name: string;
  role: string;
}

export interface KnownLink {
  id: string;
  token: string;
  usedAt: number;
  /** What it opened. Absent until the server has answered. */
  opens?: KnownSeat;
  /** The server has turned it away, so it is not offered. A reload still tries it. */
  refused?: boolean;
}

const PREFIX = " link ";
const MAX_UNOFFERED = 50;

export const tableOf = ({ token }: Pick<KnownLink, "token">) => token.split(".")[0];
export const knownLink = (id: string) => load<KnownLink>(PREFIX + id);
export const isStored = (id: string) => survivesReload(PREFIX + id);

/** The latest first. */
export function knownLinks(): KnownLink[] {
  const links = namesFrom(PREFIX).flatMap((name) => load<KnownLink>(name) ?? []);
  return links.sort((a, b) => b.usedAt - a.usedAt);
}

/** The latest working link to each seat. */
export function knownSeats() {
  const seats = new Map<string, Required<Omit<KnownLink, "refused">>>();
  for (const { opens, refused, ...link } of knownLinks()) {
    const key = `${tableOf(link)} ${opens?.seat}`;
    if (opens && !refused && !seats.has(key)) seats.set(key, { ...link, opens });
  }
  return [...seats.values()];
}

/** Returns the link's id. */
export function addLink(token: string, id = newId()): string {
  const links = knownLinks();
  const known = links.find((link) => link.token === token);
  if (known) return known.id;
  const offered = knownSeats().map((link) => link.id);
  const unoffered = links.filter((link) => !offered.includes(link.id));
  for (const link of unoffered.slice(MAX_UNOFFERED)) erase(PREFIX + link.id);
  save(PREFIX + id, { id, token, usedAt: Date.now() });
  return id;
}

/** A link that has been forgotten stays so. */
export function updateLink(id: string, changes: Partial<KnownLink>) {
  const link = knownLink(id);
  if (link) save(PREFIX + id, { ...link, ...changes });
}

export function forgetLinks(gone: (link: KnownLink) => boolean) {
  for (const link of knownLinks().filter(gone)) erase(PREFIX + link.id);
}

/** Every link to this link's seat, and any to its table that may turn out to be one. */
export function forgetSeat(link: KnownLink) {
  const seat = link.opens?.seat;
  forgetLinks((other) => tableOf(other) === tableOf(link) && (other.opens?.seat ?? seat) === seat);
}

/** Version 0.1.0 stored one list of seats, the latest first. */
export function takeOverStoredSeats() {
  const { seats, ...rest } = load<{ seats?: (KnownSeat & { token: string })[] }>("") ?? {};
  if (!seats) return;
  for (const [place, { token, ...opens }] of seats.entries()) {
    updateLink(addLink(token), { opens, usedAt: -place });
  }
  save("", rest);
}
