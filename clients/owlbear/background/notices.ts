// Notifications and the badge. Both draw only on what the server sent to this seat.
import OBR from "@owlbear-rodeo/sdk";
import { computed, effect, type Signal, signal } from "@preact/signals";
import type { TableEvent } from "../../sdk/index.ts";
import { waitingOn } from "../../ui/waiting.ts";
import { changeText, headlineOf, isReveal, isShown, totalText } from "../../ui/words.ts";
import type { JoinRequests } from "./join-requests.ts";
import { warn } from "./room.ts";
import type { Seating } from "./seating.ts";
import { throttle } from "./throttle.ts";

type Variant = Parameters<typeof OBR.notification.show>[1];
type Notice = { text: string; variant: Variant };

const PERIOD_MS = 5000;
const MAX_LENGTH = 240;
const RED = "#c62828";
const GOLD = "#835400";

function show({ text, variant }: Notice) {
  const short = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH - 1)}…` : text;
  OBR.notification.show(short, variant).catch(warn);
}

/** Each kind has its own allowance, so a burst of rolls never drowns a warning. */
const notifier = (allowed: number, several: string) =>
  throttle<Notice>({
    allowed,
    periodMs: PERIOD_MS,
    show,
    sumUp: (count, { variant }) =>
      show({
        text: `${count} more ${several}. Open Wealth to see them.`,
        variant: variant === "ERROR" ? variant : "INFO",
      }),
  });

const result = notifier(3, "results");
const actionNeeded = notifier(3, "things need you");
const alarm = notifier(1, "rolls failed the dice check");

function resultOf(event: TableEvent): Notice | null {
  const [rolls, changes] = [event.rolls ?? [], event.changes ?? []];
  if (
    event.type === "hidden" ||
    !isShown(event) ||
    (!rolls.length && !changes.length && event.success == null)
  ) {
    return null;
  }
  const secret = !isReveal(event) && (event.secret || rolls.some((roll) => roll.secret));
  const parts = [
    secret && "Secret",
    headlineOf(event),
    ...rolls.map((roll) => `${roll.label || roll.formula} = ${totalText(roll)}`),
    event.outcome,
    ...changes.map((change) => changeText(change)),
  ];
  const variant = event.success == null ? "DEFAULT" : event.success ? "SUCCESS" : "WARNING";
  return { text: parts.filter(Boolean).join(" · "), variant };
}

export function startNotifications(
  seating: Seating,
  joinRequests: JoinRequests,
  muted: Signal<string>,
) {
  const diceFailed = signal(false);
  OBR.action.onOpenChange(() => {
    diceFailed.value = false;
  });

  effect(() => {
    const table = seating.table.value;
    return table?.on("event", (event, { live }) => {
      const verdict = table.verdict(event);
      // Even for a replayed roll, and even when muted.
      if (verdict?.state === "failed") {
        diceFailed.value = true;
        alarm({
          text: `Dice check FAILED: ${headlineOf(event)}. ${verdict.reason}`,
          variant: "ERROR",
        });
        return;
      }
      if (!live || !table.state) return;
      const notice = resultOf(event);
      if (notice && !muted.value) result(notice);
      const touched = new Set(event.patches?.map((patch) => patch.id));
      for (const { id, title } of waitingOn(table.state)) {
        if (touched.has(id)) actionNeeded({ text: `Waiting for you: ${title}`, variant: "INFO" });
      }
    });
  });

  let announced = new Set<string>();
  effect(() => {
    const waiting = joinRequests.waiting.value;
    for (const { player, name } of waiting) {
      if (!announced.has(player))
        actionNeeded({ text: `${name} asks to join the table.`, variant: "INFO" });
    }
    announced = new Set(waiting.map(({ player }) => player));
  });

  const seatProblem = computed(() => {
    const step = seating.step.value;
    if (step.at === "outside") return step.why ?? "";
    return seating.tableMismatch.value
      ? "This room does not point to your table. Open Wealth."
      : "";
  });
  effect(() => {
    if (seatProblem.value) actionNeeded({ text: seatProblem.value, variant: "WARNING" });
  });

  const badge = computed(() => {
    const state = seating.state.value;
    const waiting = (state ? waitingOn(state).length : 0) + joinRequests.waiting.value.length;
    return diceFailed.value || seatProblem.value ? "!" : waiting ? `${waiting}` : undefined;
  });
  effect(() => {
    const text = badge.value;
    OBR.action.setBadgeBackgroundColor(text === "!" ? RED : GOLD).catch(warn);
    OBR.action.setBadgeText(text).catch(warn);
  });
}
