/** The browser's own notifications, for whoever asks for them and is looking at something else. */
import { useEffect, useState } from "preact/hooks";
import type { Table, TableEvent } from "../sdk/index.ts";
import { Labelled } from "../ui/forms/fields.tsx";
import { newField } from "../ui/schema.ts";
import { waitingOn } from "../ui/waiting.ts";
import { Problem } from "../ui/widgets.tsx";
import { headlineOf } from "../ui/words.ts";
import { load, save, useStorage } from "./storage.ts";

const STORED = " notifications";
const KINDS = [
  ["waiting", "When something waits for me"],
  ["results", "For other people's public results"],
] as const;
type Kind = (typeof KINDS)[number][0];

const UNAVAILABLE = "This browser cannot show notifications from this page.";
const INSECURE = "Browsers show notifications only at an https address, and this one is not.";
const BLOCKED =
  "The browser has not allowed it. Allow notifications in its settings for this site.";

const chosen = () => load<Partial<Record<Kind, boolean>>>(STORED) ?? {};
const wanted = (kind: Kind) =>
  Boolean(chosen()[kind]) && window.Notification?.permission === "granted";

/** Notifications with one tag replace each other, so a second tab adds none. */
function notify(title: string, body: string, tag: string): Notification {
  const notification = new Notification(title, { body, tag });
  notification.onclick = () => {
    window.focus();
    notification.close();
  };
  return notification;
}

const isPublicResult = ({ type, secret, rolls, changes, success }: TableEvent) =>
  type !== "hidden" && !secret && Boolean(rolls?.length || changes?.length || success != null);

/** They say no more than onlookers may know, since they can appear on a stream or a lock screen. */
export function useNotifications(table: Table) {
  useEffect(() => {
    let known = table.state ? waitingOn(table.state).map(({ id }) => id) : undefined;
    let shown: Notification | undefined;
    const stops = [
      table.on("change", () => {
        const { state } = table;
        if (!state) return;
        const waiting = waitingOn(state).map(({ id }) => id);
        const fresh = waiting.filter((id) => known && !known.includes(id)).at(-1);
        known = waiting;
        if (waiting.length === 0) shown?.close();
        if (!fresh || document.hasFocus() || !wanted("waiting")) return;
        shown?.close();
        shown = notify(state.campaign.name, "Something waits for you.", `waiting ${fresh}`);
      }),
      table.on("event", (event, { live }) => {
        const { state } = table;
        if (!live || !state || event.seat === state.seat.id || !isPublicResult(event)) return;
        if (document.hasFocus() || !wanted("results")) return;
        notify(state.campaign.name, headlineOf(event), event.id);
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [table]);
}

/** Gives the reason why there can be no notifications, or else shows one. */
async function tryOut(): Promise<string> {
  if (!isSecureContext) return INSECURE;
  try {
    if ((await Notification.requestPermission()) !== "granted") return BLOCKED;
    // Some phones grant permission, and then refuse to show any.
    notify("vttbridge", "Notifications are on.", "on");
    return "";
  } catch {
    return UNAVAILABLE;
  }
}

export function NotificationChoices() {
  useStorage();
  const [problem, setProblem] = useState("");
  async function choose(kind: Kind, on: boolean) {
    const why = on ? await tryOut() : "";
    save(STORED, { ...chosen(), [kind]: on && !why });
    setProblem(why);
  }
  return (
    <section class="box" aria-label="Notifications">
      <h2>Notifications</h2>
      <p class="muted">On this device, while the page is open and you are in another window.</p>
      {KINDS.map(([kind, label]) => (
        <Labelled
          key={kind}
          field={newField(kind, "flag", { label })}
          value={wanted(kind)}
          onChange={(on) => choose(kind, Boolean(on))}
        />
      ))}
      {problem && <Problem>{problem}</Problem>}
    </section>
  );
}
