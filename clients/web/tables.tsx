/** The host's list of tables, and what can be done to each. */
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Host, ListedTable, TableInfo, Tables as TablePage } from "../sdk/index.ts";
import { Fields } from "../ui/forms/fields.tsx";
import { read } from "../ui/forms/values.ts";
import { useAnswer } from "../ui/hooks.ts";
import type { Values } from "../ui/schema.ts";
import { saveFile } from "../ui/sharing.tsx";
import { Actions, Empty, Problem, useShowMore } from "../ui/widgets.tsx";
import { count, dateText, messageOf, percent } from "../ui/words.ts";
import { ActionDialog } from "./action-dialog.tsx";
import { Backups, Repair, RestoreFile } from "./backups.tsx";
import type { Hosting, Report } from "./hosting.ts";
import { forgetLinks, knownLinks, tableOf } from "./known-links.ts";
import { Delete } from "./losses.tsx";
import { ReplaceGmLink } from "./new-links.tsx";
import { NewTable } from "./new-table.tsx";
import { saveSettings } from "./storage.ts";
import { NAME } from "./table-fields.ts";

const SHOWN_AT_FIRST = 20;
const MAX_KNOWN = 100;
const REFRESH_MS = 20_000;
const RETURN_EVENTS = ["focus", "visibilitychange"];

function Rename({ hosting, info }: { hosting: Hosting; info: TableInfo }) {
  const [values, setValues] = useState<Values>({ name: info.name });
  async function rename(signal: AbortSignal) {
    const name = `${read(NAME, values.name)}`;
    await hosting.host.ask({ type: "rename_table", table: info.table, name }, { signal });
    return "";
  }
  return (
    <ActionDialog hosting={hosting} title={`Rename ${info.name}`} submit="Save" perform={rename}>
      <Fields fields={[NAME]} values={values} onChange={setValues} upFront="all" />
    </ActionDialog>
  );
}

function SignOut(hosting: Hosting) {
  async function signOut() {
    forgetLinks(({ opens }) => !opens || opens.role === "gm");
    saveSettings({ host: "" });
    return "";
  }
  return (
    <ActionDialog
      title="Sign out as the host?"
      submit="Sign out"
      hosting={hosting}
      perform={signOut}
    >
      <p>
        This device forgets the host page and every GM's seat. The tables stay. To sign in again,
        double-click Start vttbridge, or restart the server for a new host link.
      </p>
    </ActionDialog>
  );
}

async function everyPage(host: Host, after = ""): Promise<TablePage> {
  const page = await host.ask({ type: "list_tables", after });
  if (!page.next) return page;
  return { ...page, tables: [...page.tables, ...(await everyPage(host, page.next)).tables] };
}

/** Those that need the host come first. */
function inOrder(tables: ListedTable[]): ListedTable[] {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return tables
    .map((info) => ({ ...info, name: info.name || `Table ${info.table}` }))
    .sort((a, b) => Number(!a.damaged) - Number(!b.damaged) || compare(a.name, b.name));
}

interface RowProps {
  hosting: Hosting;
  info: ListedTable;
  backUp(info: TableInfo): Promise<void>;
}

function Row({ hosting, info, backUp }: RowProps) {
  const { host, open, show, report } = hosting;
  const { table, name, damaged, backed_up, backup_failure } = info;
  const showError = (failure: unknown) => report("", messageOf(failure));
  const entering = useRef(false);
  async function enter() {
    if (entering.current) return;
    entering.current = true;
    // Only the server knows which of these links, if any, opens the GM's seat today.
    const links = knownLinks().filter((link) => tableOf(link) === table && link.opens);
    const known = links.slice(0, MAX_KNOWN).map((link) => link.token);
    try {
      open((await host.ask({ type: "gm_link", table, known })).token);
    } finally {
      entering.current = false;
    }
  }
  const opening = { label: "Open as GM", act: () => enter().catch(showError) };
  const repair = { label: "Repair", act: () => show(<Repair {...{ hosting, info }} />) };
  const system = host.welcome?.systems.find(({ id }) => id === info.system)?.name;
  const noBackup = damaged
    ? "No automatic backup. Restore one of your own."
    : "No automatic backup yet";
  return (
    <li class="line">
      <div class="what">
        <span class="strong">{name}</span> {damaged && <span class="tag loss">Damaged</span>}
        <p class="help">{[system, count(info.events, "event")].filter(Boolean).join(" · ")}</p>
      </div>
      <Actions
        of={name}
        shown={damaged && backed_up ? [{ ...repair, primary: true }] : [opening]}
        folded={[
          ...(damaged && backed_up ? [opening] : []),
          { label: "Rename", act: () => show(<Rename {...{ hosting, info }} />) },
          { label: "Back up", act: () => backUp(info).catch(showError) },
          {
            label: "Go back to a backup",
            act: () => show(<Backups {...{ hosting, table, name }} />),
          },
          {
            label: "Replace the GM's link",
            act: () => show(<ReplaceGmLink {...hosting} info={info} />),
          },
          { label: "Delete", act: () => show(<Delete {...{ hosting, table, name }} />) },
        ]}
      />
      <p class="help backed-up">
        {backed_up ? `Last good backup: ${dateText(backed_up)}` : noBackup}
      </p>
      {backup_failure && <Problem>The last automatic backup failed: {backup_failure}.</Problem>}
    </li>
  );
}

export function Tables({ hosting, latest }: { hosting: Hosting; latest: Report }) {
  const { host, show, report } = hosting;
  const online = host.status.state === "online";
  const [refreshed, refresh] = useState(0);
  // A table that is made in another tab opens there, and so its link becomes known here.
  const inputs = [latest, online, refreshed, knownLinks().length];
  const { value, error, busy } = useAnswer(() => everyPage(host), inputs);
  useEffect(() => {
    const returned = () => document.hidden || refresh(Date.now());
    for (const name of RETURN_EVENTS) addEventListener(name, returned);
    return () => {
      for (const name of RETURN_EVENTS) removeEventListener(name, returned);
    };
  }, []);
  // Backups are made, and damage is found, while the page is open.
  useEffect(() => {
    if (busy) return;
    const timer = setInterval(() => document.hidden || refresh(Date.now()), REFRESH_MS);
    return () => clearInterval(timer);
  }, [busy]);
  const [sought, seek] = useState("");
  const [progress, setProgress] = useState("");
  const section = useRef<HTMLElement>(null);
  const all = useMemo(() => inOrder(value?.tables ?? []), [value]);
  const searchable = all.length > SHOWN_AT_FIRST;
  const words = searchable ? sought.trim().toLowerCase() : "";
  const found = all.filter(
    ({ name, table }) => name.toLowerCase().includes(words) || table === words,
  );
  const [some, more] = useShowMore(found, SHOWN_AT_FIRST);

  async function backUp({ table, name }: TableInfo) {
    setProgress(`Backing up ${name}…`);
    const bytes = await host
      .backUp(table, (done, size) => setProgress(`Backing up: ${percent(done / size)}`))
      .finally(() => setProgress(""));
    const today = new Date().toISOString().slice(0, 10);
    if (section.current) saveFile(section.current, `${name} ${today}.vttbridge`, bytes);
    report(`${name} is backed up. Keep the file private: it holds every secret of the table.`);
  }

  const adding = [
    { label: "New table", act: () => show(<NewTable {...hosting} />), primary: true },
    { label: "Restore a backup", act: () => show(<RestoreFile {...hosting} />) },
  ];
  const problem = latest.problem || (error ? messageOf(error) : "");
  return (
    <section class="box" aria-label="Your tables" ref={section}>
      <div class="heading">
        <h2>Your tables</h2>
        <Actions
          of="the host"
          foldOnly
          shown={all.length > 0 ? adding : []}
          folded={[{ label: "Sign out on this device", act: () => show(<SignOut {...hosting} />) }]}
        />
      </div>
      {value?.outage && (
        <Problem>
          <b>Nobody can play until this is put right.</b> {value.outage} If it is full, make room,
          or back up a table that you can spare and delete it.
        </Problem>
      )}
      <p class="help" role="status">
        {progress || latest.notice}
      </p>
      {problem && <Problem>{problem}</Problem>}
      {value?.tables.length === 0 && (
        <Empty title="Set up your first table">
          <p>A table is one campaign, with its characters, shops and log.</p>
          <Actions of="" shown={adding} />
        </Empty>
      )}
      {searchable && (
        <input
          type="search"
          aria-label="Find a table"
          placeholder={`Find among ${count(all.length, "table")}`}
          value={sought}
          onInput={(event) => seek(event.currentTarget.value)}
        />
      )}
      <ul class="lines">
        {some.map((info) => (
          <Row key={info.table} {...{ hosting, info, backUp }} />
        ))}
      </ul>
      {more}
    </section>
  );
}
