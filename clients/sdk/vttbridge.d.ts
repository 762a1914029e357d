// The types of vttbridge.js. It imports types.d.ts and generated/*.d.ts from the same folder.
import type { Credentials, Host, JoinOptions, PairOptions, Quote, Table } from "./types.js";

export type * from "./types.js";

/** Why a request came to nothing. A `waivable` refusal yields to the GM. */
export declare class RefusedError extends Error {
  readonly code: string;
  readonly waivable: boolean;
  readonly quote: Quote | undefined;
  /** Whole formulas to type in place of one that was refused. */
  readonly suggestions: string[];
  constructor(
    code: string,
    message: string,
    waivable?: boolean,
    quote?: Quote | null,
    suggestions?: string[] | null,
  );
}

/** Split a seat's or an overlay's link. `token` is empty if the link has none. */
export declare function parseLink(link: string): Credentials;

/** Take a seat. A bad address or token shows in `status`. */
export declare function connect(credentials: Credentials): Table;

/** Sign in as the host, with the code from a host link or an earlier `Host.token`. */
export declare function connectHost(credentials: Credentials): Host;

/** Trade a single-use pairing code for a token. */
export declare function pair(options: PairOptions): Promise<string>;

/** Wait for the GM to admit this user, and resolve with their token. */
export declare function askToJoin(options: JoinOptions): Promise<string>;
