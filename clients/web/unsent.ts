/** Commands that the server has not confirmed, kept in this tab across a reload. */
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Command, Table } from "../sdk/index.ts";
import { messageOf } from "../ui/words.ts";
import { knownLink } from "./known-links.ts";
import { ADDRESS } from "./storage.ts";

const PREFIX = `vttbridge unsent ${ADDRESS} `;

/** These answer with a link, which no dialog would be there to show. */
const NOT_KEPT = ["invite", "reissue", "pair_code"];

function kept(key: string): Command[] {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "[]");
  } catch {
    return [];
  }
}

function keep(key: string, commands: Command[]) {
  try {
    if (commands.length > 0) sessionStorage.setItem(key, JSON.stringify(commands));
    else sessionStorage.removeItem(key);
  } catch {
    // Where storage is denied, the warning before leaving has to do.
  }
}

/** A forgotten link's commands can never be sent, and may hold its seat's secrets. */
export function dropForgottenCommands() {
  try {
    for (const key of Object.keys(sessionStorage)) {
      if (key.startsWith(PREFIX) && !knownLink(key.slice(PREFIX.length))) keep(key, []);
    }
  } catch {
    // Where storage is denied, none were kept.
  }
}

/** Sends again what the last page left. Returns the reason, if any of that is refused. */
export function useUnsent(table: Table, link: string): string | undefined {
  const [refusal, setRefusal] = useState<string>();
  useLayoutEffect(() => {
    const key = PREFIX + link;
    for (const command of kept(key)) {
      table.resend(command).catch((error) => setRefusal(messageOf(error)));
    }
    const worthKeeping = ({ type }: Command) => !NOT_KEPT.includes(type);
    return table.on("change", () => keep(key, table.unconfirmed.filter(worthKeeping)));
  }, [table, link]);

  // A reload is safe, but a page cannot tell it from the closing of its tab.
  const waiting = table.unconfirmed.length > 0;
  useEffect(() => {
    if (!waiting) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [waiting]);
  return refusal;
}
