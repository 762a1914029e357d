/** Says that the server is away, and lists what waits for it. */
import type { Table } from "../sdk/index.ts";
import type { PendingAction } from "./pending-actions.ts";
import { momentText } from "./words.ts";

function textOf({ name, since, done, refusal, cancel }: PendingAction, down: boolean): string {
  if (done) return `Now sent: ${name}`;
  if (refusal) return `Not done: ${name}. ${refusal}`;
  if (since) return `Waiting since ${momentText(since)}: ${name}`;
  return `Pending: ${name}${down && !cancel ? " (it may have arrived)" : ""}`;
}

function Line({ action, down }: { action: PendingAction; down: boolean }) {
  const buttons = { Send: action.send, Cancel: action.cancel, "Got it": action.dismiss };
  return (
    <li class="line">
      <p class="what strong">{textOf(action, down)}</p>
      {Object.entries(buttons).map(
        ([label, act]) =>
          act && (
            <button
              key={label}
              type="button"
              class="small"
              aria-label={`${label}: ${action.name}`}
              // The second half of a double click would land on the next line.
              onClick={(event) => event.detail > 1 || act()}
            >
              {label}
            </button>
          ),
      )}
    </li>
  );
}

export function PendingStrip({ table, actions }: { table: Table; actions: PendingAction[] }) {
  const { status } = table;
  const down = status.state === "offline";
  if (!down && actions.length === 0) return null;
  // The screen may be on stream, and the address may be someone's home.
  const cause = status.message?.replace(table.address, "the server");
  return (
    <div class={down ? "strip pending" : "strip pending delayed"} role="status">
      {down && <p>{cause} What you do now is sent when the server is back.</p>}
      {actions.length > 0 && (
        <ul>
          {actions.map((action) => (
            <Line key={action.command.id} {...{ action, down }} />
          ))}
        </ul>
      )}
    </div>
  );
}
