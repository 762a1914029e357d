/** Deleting a table and restoring over one, which first say what would be lost. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type BackupInfo, type Losses, RefusedError, type Restored } from "../sdk/index.ts";
import { useAnswer, useClosing } from "../ui/hooks.ts";
import { Problem } from "../ui/widgets.tsx";
import { count, dateText, messageOf } from "../ui/words.ts";
import { ActionDialog } from "./action-dialog.tsx";
import type { Hosting } from "./hosting.ts";
import { forgetLinks, tableOf } from "./known-links.ts";
import { UncheckedLinks } from "./new-links.tsx";

interface ConfirmProps {
  hosting: Hosting;
  /** Until the server has said what the table is called now. */
  title: string;
  known?: Losses;
  preview(signal: AbortSignal): Promise<Losses>;
  words(losses: Losses): { title: string; submit: string; body: ComponentChildren };
  perform(losses: Losses, signal: AbortSignal): Promise<string | undefined>;
}

/** If anyone plays while it is open, it asks again with the new figures. */
function Confirm({ hosting, title, known, preview, words, perform }: ConfirmProps) {
  const closing = useClosing();
  const [newer, setNewer] = useState(known);
  const { value, error } = useAnswer(known ? null : () => preview(closing), []);
  const losses = newer ?? value;
  const shown = losses && words(losses);
  async function agree(signal: AbortSignal) {
    try {
      return losses && (await perform(losses, signal));
    } catch (refusal) {
      if (!(refusal instanceof RefusedError && ["stale", "table_exists"].includes(refusal.code))) {
        throw refusal;
      }
      setNewer(await preview(signal));
      throw new Error("The table has changed meanwhile, so nothing was done. Read this again.");
    }
  }
  return (
    <ActionDialog
      hosting={hosting}
      title={shown?.title ?? title}
      submit={shown?.submit ?? "Please wait"}
      danger={losses?.name !== null}
      disabled={!losses}
      perform={agree}
    >
      {shown?.body}
      {error ? <Problem>{messageOf(error)}</Problem> : null}
      {!shown && !error && <p class="muted">Checking what would be lost…</p>}
    </ActionDialog>
  );
}

const seatsText = ({ seats }: Losses) =>
  `the seat${seats.length === 1 ? "" : "s"} of ${seats.map(({ name }) => name).join(", ")}`;

export function Delete({
  hosting,
  table,
  name,
}: {
  hosting: Hosting;
  table: string;
  name: string;
}) {
  const { host } = hosting;
  const words = (losses: Losses) => ({
    title: `Delete ${losses.name || name}?`,
    submit: losses.backup ? "Delete" : "Delete for good",
    body: (
      <>
        <p>
          Its characters, its shops and its log of {count(losses.events, "event")} go
          {losses.seats.length > 0 && `, and so ${losses.seats.length > 1 ? "do" : "does"} `}
          {losses.seats.length > 0 && seatsText(losses)}.
        </p>
        {losses.backup ? (
          <p>
            Its automatic backups stay. The last is from {dateText(losses.backup.made)}, and{" "}
            {losses.unsaved ? <b>lacks {count(losses.unsaved, "event")}</b> : "has all of its play"}
            .
          </p>
        ) : (
          <p>
            <b>It has no automatic backup.</b> Back it up first if you may want it again.
          </p>
        )}
      </>
    ),
  });
  async function remove(losses: Losses, signal: AbortSignal) {
    await host.ask({ type: "delete_table", table, expected_events: losses.events }, { signal });
    forgetLinks((link) => tableOf(link) === table);
    return `${losses.name || name} is deleted.`;
  }
  return (
    <Confirm
      {...{ hosting, words }}
      title={`Delete ${name}?`}
      preview={(signal) => host.ask({ type: "preview_delete", table }, { signal })}
      perform={remove}
    />
  );
}

/** The notice of a restore, or nothing if a further dialog reports it. */
export function afterRestore(hosting: Hosting, info: Restored): string | undefined {
  if (info.unchecked.length === 0) {
    return `${info.name} is restored. Links that were replaced or revoked still do not work.`;
  }
  hosting.report(`${info.name} is restored.`);
  hosting.show(<UncheckedLinks {...hosting} info={info} />);
  return undefined;
}

function restoreWords(losses: Losses) {
  const { name, unsaved, seats } = losses;
  const backup = losses.backup as BackupInfo;
  const from = `the backup from ${dateText(backup.made)}`;
  if (name === null) {
    const body = <p>It comes back as it is in {from}.</p>;
    return { title: `Restore ${backup.name}?`, submit: "Restore", body };
  }
  return {
    title: `Replace ${name || backup.name}?`,
    submit: "Replace the table",
    body: (
      <>
        <p>
          It goes back to {from}
          {name && name !== backup.name && `, when it was called ${backup.name}`}.
        </p>
        <p class="strong">
          {unsaved
            ? `This loses ${count(unsaved, "event")}${seats.length ? ` and ${seatsText(losses)}` : ""}.`
            : "No play is lost."}
        </p>
        <p class="muted">Everyone at the table is told.</p>
      </>
    ),
  };
}

/** An automatic backup, or a file and what the server has said of it. */
type Source = { backup: BackupInfo } | { bytes: Uint8Array; known: Losses };

export function ConfirmRestore({ hosting, source }: { hosting: Hosting; source: Source }) {
  const { host } = hosting;
  const { table, file = "" } = "backup" in source ? source.backup : { table: "" };
  const backup = file ? { table, file } : null;
  const withSource = <T,>(signal: AbortSignal, use: () => Promise<T>) =>
    "bytes" in source ? host.withFile(source.bytes, use, { signal }) : use();
  async function restore({ name, events }: Losses, signal: AbortSignal) {
    const wanted = {
      backup,
      replace: name !== null,
      expected_events: name === null ? null : events,
    };
    const ask = () => host.ask({ type: "restore_table", ...wanted }, { signal });
    return afterRestore(hosting, await withSource(signal, ask));
  }
  return (
    <Confirm
      hosting={hosting}
      title="Restore a backup"
      known={"known" in source ? source.known : undefined}
      preview={(signal) =>
        withSource(signal, () => host.ask({ type: "preview_restore", backup }, { signal }))
      }
      words={restoreWords}
      perform={restore}
    />
  );
}
