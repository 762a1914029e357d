// Reaching the background page from the popover.
import { RefusedError } from "../../sdk/refusal.ts";
import { ADDRESS, type Bridge } from "../bridge.ts";

/** Looks through Owlbear's frames for a background page that has started. */
export function findBridge(within: Window | null = window.top): Bridge | undefined {
  for (let index = 0; within && index < within.length; index++) {
    const frame = within[index] as Window;
    try {
      if (frame.vttbridge?.address === ADDRESS) return frame.vttbridge.bridge;
    } catch {
      // It belongs to another site, such as another extension's.
    }
    const nested = findBridge(frame);
    if (nested) return nested;
  }
  return undefined;
}

/** Each page has its own `Error` and `RefusedError`, so `instanceof` fails on the other's. */
function rethrow({ message, code, waivable, quote, suggestions }: RefusedError): never {
  throw typeof code === "string"
    ? new RefusedError(code, message, waivable, quote, suggestions)
    : new Error(message);
}

/** The background page's object, made to reject with this page's errors. */
export function proxyOf<T extends object>(theirs: T): T {
  return new Proxy(theirs, {
    get(_, name) {
      const member = Reflect.get(theirs, name);
      if (typeof member !== "function") return member;
      return (...args: unknown[]) => {
        const result = member.apply(theirs, args);
        // A returned function removes a listener. Call it if Owlbear destroys the popover.
        if (typeof result === "function") {
          addEventListener("pagehide", ({ persisted }) => persisted || result());
        }
        return result?.then ? Promise.resolve(result).catch(rethrow) : result;
      };
    },
  });
}
