/** Choosing a backup to go back to, and repairing a table from one. */
import { useState } from "preact/hooks";
import type { BackupInfo, Host, ListedTable } from "../sdk/index.ts";
import { useAnswer, useId } from "../ui/hooks.ts";
import { Actions, Dialog, Problem, useShowMore } from "../ui/widgets.tsx";
import { count, dateText, messageOf, percent } from "../ui/words.ts";
import { ActionDialog } from "./action-dialog.tsx";
import type { Hosting } from "./hosting.ts";
import { afterRestore, ConfirmRestore } from "./losses.tsx";

interface Props {
  hosting: Hosting;
  table: string;
  name: string;
}

function DeleteBackups({ hosting, table, name, total }: Props & { total: number }) {
  async function remove(signal: AbortSignal) {
    await hosting.host.ask({ type: "delete_backups", table }, { signal });
    return `The backups of ${name} are deleted.`;
  }
  return (
    <ActionDialog
      hosting={hosting}
      title={`Delete the backups of ${name}?`}
      submit="Delete for good"
      danger
      perform={remove}
    >
      <p>
        The table is deleted already. Without its {count(total, "automatic backup")}, only a file of
        your own can bring it back.
      </p>
    </ActionDialog>
  );
}

export function Backups(props: Props & { deleted?: boolean }) {
  const { hosting, table, name, deleted } = props;
  const { host, show } = hosting;
  const { value, error } = useAnswer(() => host.ask({ type: "list_backups", table }), []);
  const total = value?.backups.length ?? 0;
  const restore = (backup: BackupInfo) =>
    show(<ConfirmRestore {...{ hosting }} source={{ backup }} />);
  const remove = (
    <button type="button" onClick={() => show(<DeleteBackups {...props} total={total} />)}>
      Delete these backups
    </button>
  );
  return (
    <Dialog
      title={`Backups of ${name}`}
      onClose={() => show(null)}
      alert={error ? <Problem>{messageOf(error)}</Problem> : null}
      footer={deleted && total > 0 && remove}
    >
      <p class="muted">
        {value && total === 0 && "There are none yet. "}
        The server makes and checks one every hour in which a table has changed.
      </p>
      <ul class="lines">
        {value?.backups.map((backup) => (
          <li key={backup.file} class="line">
            <div class="what">
              <span class="strong">{dateText(backup.made)}</span>
              <p class="help">
                {[
                  backup.events && count(backup.events, "event"),
                  backup.name !== name && backup.name,
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </p>
            </div>
            <Actions
              of={dateText(backup.made)}
              shown={[{ label: "Restore", act: () => restore(backup) }]}
            />
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

async function ofDeletedTables(host: Host, after = ""): Promise<BackupInfo[]> {
  const { backups, next } = await host.ask({ type: "list_backups", after });
  return next ? [...backups, ...(await ofDeletedTables(host, next))] : backups;
}

function DeletedTables({ hosting }: { hosting: Hosting }) {
  const { value = [] } = useAnswer(() => ofDeletedTables(hosting.host), []);
  const [some, more] = useShowMore(
    [...value].sort((a, b) => b.made - a.made),
    10,
  );
  if (some.length === 0) return null;
  return (
    <section aria-label="Deleted tables">
      <h3>Or bring back a deleted table</h3>
      <ul class="lines">
        {some.map(({ table, name, made }) => {
          const props = { hosting, table, name: name || `Table ${table}` };
          const act = () => hosting.show(<Backups {...props} deleted />);
          return (
            <li key={table} class="line">
              <div class="what">
                <span class="strong">{props.name}</span>
                <p class="help">Last backup: {dateText(made)}</p>
              </div>
              <Actions of={props.name} shown={[{ label: "Backups", act }]} />
            </li>
          );
        })}
      </ul>
      {more}
    </section>
  );
}

export function RestoreFile(hosting: Hosting) {
  const { host, show } = hosting;
  const id = useId();
  const [file, setFile] = useState<File>();
  const [sent, setSent] = useState("");
  async function restore(signal: AbortSignal) {
    if (!file) throw new Error("Choose a backup file first.");
    const bytes = new Uint8Array(await file.arrayBuffer());
    async function restoreUnlessHere() {
      const known = await host.ask({ type: "preview_restore" }, { signal });
      signal.throwIfAborted();
      if (known.name === null) {
        return afterRestore(hosting, await host.ask({ type: "restore_table" }, { signal }));
      }
      show(<ConfirmRestore {...{ hosting }} source={{ bytes, known }} />);
      return undefined;
    }
    const onProgress = (some: number, all: number) => setSent(percent(some / all));
    return host
      .withFile(bytes, restoreUnlessHere, { signal, onProgress })
      .finally(() => setSent(""));
  }
  return (
    <ActionDialog hosting={hosting} title="Restore a backup" submit="Restore" perform={restore}>
      <div class="field">
        <label for={id}>Backup file</label>
        <input id={id} type="file" onChange={(event) => setFile(event.currentTarget.files?.[0])} />
      </div>
      {sent && <p class="help">Sent {sent}</p>}
      <DeletedTables hosting={hosting} />
    </ActionDialog>
  );
}

export function Repair({ hosting, info }: { hosting: Hosting; info: ListedTable }) {
  const { table, name, backed_up } = info;
  async function repair(signal: AbortSignal) {
    await hosting.host.ask({ type: "repair_table", table }, { signal });
    return `${name} is repaired. Nothing was lost.`;
  }
  const goBack = () => hosting.show(<Backups {...{ hosting, table, name }} />);
  return (
    <ActionDialog hosting={hosting} title={`Repair ${name}`} submit="Repair" perform={repair}>
      <p>
        Part of its stored log has changed or cannot be read. Repair takes that part from the backup
        of {dateText(backed_up ?? 0)}, and keeps all play since. If it cannot, it changes nothing.
      </p>
      <button type="button" class="link" onClick={goBack}>
        Restore a backup instead
      </button>
    </ActionDialog>
  );
}
