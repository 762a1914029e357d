import { RefusedError } from "./refusal.ts";
import type { Credentials } from "./types.ts";

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/;
/** 100.64.0.0/10 is Tailscale's. Its own devices find a ts.net name there. */
const PRIVATE_IP =
  /^(10|192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+)+$|^\[f[cde]/;
const PRIVATE_NAME = /^[\w-]+$|\.(local|lan|internal|home\.arpa)$/;

const isLocal = (hostname: string) =>
  [LOOPBACK, PRIVATE_IP, PRIVATE_NAME].some((kind) => kind.test(hostname));

function parse(address: string): URL {
  const text = address.trim().replace(/^ws(s?):/i, "http$1:");
  try {
    if (/^https?:\/\//i.test(text)) return new URL(text);
  } catch {
    // Refused below, in words that a person can act on.
  }
  throw new RefusedError(
    "bad_address",
    "A server's address looks like https://example.org or http://localhost:8765.",
  );
}

/** The http(s) base of an address, a page's link or a socket's URL. */
export function baseOf(address: string): string {
  const { origin, pathname } = parse(address);
  return origin + pathname.replace(/\/(ws|overlay|index\.html)$/, "").replace(/\/+$/, "");
}

export function parseLink(link: string): Credentials {
  const token = new URLSearchParams(parse(link).hash.slice(1)).get("token") ?? "";
  return { address: baseOf(link), token };
}

/** Throws where the browser would block the socket and tell the page nothing of why. */
export function socketUrl(base: string, pageProtocol = globalThis.location?.protocol): string {
  const { protocol, hostname, host } = new URL(base);
  if (pageProtocol === "https:" && protocol === "http:" && !LOOPBACK.test(hostname)) {
    throw new RefusedError(
      "insecure_address",
      `This page uses https, so the browser blocks the unencrypted ws:// connection to ${host}. ` +
        "Put the vttbridge server behind https, and use that address.",
    );
  }
  return `${base.replace(/^http/, "ws")}/ws`;
}

/** Chrome keeps a public page from a local server, and the page sees only a failed socket. */
export function unreachableText(
  base: string,
  page: Pick<URL, "protocol" | "hostname"> | undefined = globalThis.location,
): string {
  const { hostname } = new URL(base);
  const local = isLocal(hostname) || hostname.endsWith(".ts.net");
  const failure = `Cannot reach ${base}.`;
  if (!local || !page || page.hostname === hostname || isLocal(page.hostname)) return failure;
  return page.protocol === "https:"
    ? `${failure} If the server is running, Chrome may need your permission: click the icon left of this page's address, and allow local network access.`
    : `${failure} Chrome blocks a public http page from reaching a local server. Open this page by https, or use the server's public address.`;
}
