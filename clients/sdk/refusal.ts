import type { Quote, Refused } from "./types.ts";

export class RefusedError extends Error {
  readonly code: string;
  readonly waivable: boolean;
  readonly quote: Quote | undefined;
  readonly suggestions: string[];

  constructor(
    code: string,
    message: string,
    waivable = false,
    quote?: Quote | null,
    suggestions?: string[] | null,
  ) {
    super(message);
    this.name = "RefusedError";
    this.code = code;
    this.waivable = waivable;
    this.quote = quote ?? undefined;
    this.suggestions = suggestions ?? [];
  }
}

export const errorOf = ({ code, message, waivable, quote, suggestions }: Refused) =>
  new RefusedError(code, message, waivable, quote, suggestions);
