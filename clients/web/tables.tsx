/** The host's list of tables, and what can be done to each. */
import { useRef, useState } from "preact/hooks";
import { RefusedError, type TableInfo } from "../sdk/index.ts";
import { Fields } from "../ui/forms/fields.tsx";
import { read } from "../ui/forms/values.ts";
import { useAnswer, useId } from "../ui/hooks.ts";
import type { Values } from "../ui/schema.ts";
import { saveFile } from "../ui/sharing.tsx";
import { Actions, Empty, Problem } from "../ui/widgets.tsx";
import { count, messageOf, percent } from "../ui/words.ts";
import type { Hosting } from "./home.tsx";
import { forgetLinks, knownSeats, tableOf } from "./known-links.ts";
import { remember } from "./memory.ts";
import { ReplaceGmLink, UncheckedLinks } from "./new-links.tsx";
import { NAME, NewTable } from "./new-table.tsx";
import { Task } from "./task.tsx";

type Props = Hosting & { done(news: string): void };

function Rename({ host, show, done, info }: Props & { info: TableInfo }) {
  const [values, setValues] = useState<Values>({ name: info.name });
  async function rename() {
    await host.ask({ type: "rename_table", table: info.table, name: `${read(NAME, values.name)}` });
    done("");
  }
  return (
    <Task title={`Rename ${info.name}`} submit="Save" onClose={() => show(null)} perform={rename}>
      <Fields fields={[NAME]} values={values} onChange={setValues} upFront="all" />
    </Task>
  );
}

function Delete({ host, show, done, info }: Props & { info: TableInfo }) {
  async function remove() {
    await host.ask({ type: "delete_table", table: info.table });
    forgetLinks((link) => tableOf(link) === info.table);
    done(`${info.name} is deleted.`);
  }
  return (
    <Task
      title={`Delete ${info.name}?`}
      submit="Delete for good"
      danger
      onClose={() => show(null)}
      perform={remove}
    >
      <p>Its characters, shops and log are lost. Back it up first if you may want it again.</p>
    </Task>
  );
}

function SignOut({ show }: Hosting) {
  async function signOut() {
    forgetLinks(({ opens }) => !opens || opens.role === "gm");
    remember({ host: "" });
  }
  return (
    <Task
      title="Sign out as the host?"
      submit="Sign out"
      onClose={() => show(null)}
      perform={signOut}
    >
      <p>
        This device forgets the host page and every GM's seat. The tables stay. To sign in again,
        restart the server for a new host link, or run <code>vttbridge host link</code>.
      </p>
    </Task>
  );
}

function Restore(props: Props) {
  const { host, show, done } = props;
  const id = useId();
  const [file, setFile] = useState<File>();
  const [replace, setReplace] = useState(false);
  const [sent, setSent] = useState("");
  async function restore() {
    if (!file) throw new Error("Choose a backup file first.");
    const bytes = new Uint8Array(await file.arrayBuffer());
    try {
      const progress = (some: number, all: number) => setSent(percent(some / all));
      const info = await host.restore(bytes, replace, progress);
      const unchecked = info.unchecked.length > 0;
      const links = unchecked ? "" : " Links that were replaced or revoked still do not work.";
      done(`${info.name} is restored.${links}`);
      if (unchecked) show(<UncheckedLinks {...props} info={info} />);
    } catch (error) {
      if (!(error instanceof RefusedError && error.code === "table_exists")) throw error;
      setReplace(true);
      throw new Error(`${error.message} Replacing it loses all play since the backup.`);
    } finally {
      setSent("");
    }
  }
  return (
    <Task
      title="Restore a backup"
      submit={replace ? "Replace the table" : "Restore"}
      danger={replace}
      onClose={() => show(null)}
      perform={restore}
    >
      <div class="field">
        <label for={id}>Backup file</label>
        <input
          id={id}
          type="file"
          onChange={(event) => {
            setFile(event.currentTarget.files?.[0]);
            setReplace(false);
          }}
        />
      </div>
      {sent && <p class="help">Sent {sent}</p>}
    </Task>
  );
}

export function Tables(hosting: Hosting) {
  const { host, open, show } = hosting;
  const [{ news, problem, version }, setReport] = useState({ news: "", problem: "", version: 0 });
  const { value, error } = useAnswer(() => host.ask({ type: "list_tables" }), [version]);
  const section = useRef<HTMLElement>(null);
  const say = (news: string, problem = "") => setReport((old) => ({ ...old, news, problem }));
  const complain = (failure: unknown) => say("", messageOf(failure));
  const props: Props = {
    ...hosting,
    done(news) {
      show(null);
      setReport({ news, problem: "", version: version + 1 });
    },
  };

  async function enter({ table }: TableInfo) {
    const known = knownSeats().find((link) => tableOf(link) === table && link.opens.role === "gm");
    open((known ?? (await host.ask({ type: "gm_link", table }))).token);
  }

  async function backUp({ table, name }: TableInfo) {
    const bytes = await host.backUp(table, (some, all) =>
      say(`Backing up: ${percent(some / all)}`),
    );
    const today = new Date().toISOString().slice(0, 10);
    if (section.current) saveFile(section.current, `${name} ${today}.vttbridge`, bytes);
    say(`${name} is backed up. Keep the file private: it holds every secret of the table.`);
  }

  const adding = [
    { label: "New table", act: () => show(<NewTable {...hosting} />), primary: true },
    { label: "Restore a backup", act: () => show(<Restore {...props} />) },
  ];
  const systemName = (id: string) => host.welcome?.systems.find((one) => one.id === id)?.name;
  return (
    <section class="box" aria-label="Your tables" ref={section}>
      <div class="heading">
        <h2>Your tables</h2>
        <Actions
          of="the host"
          shown={value?.tables.length ? adding : []}
          folded={[{ label: "Sign out on this device", act: () => show(<SignOut {...hosting} />) }]}
        />
      </div>
      {value?.tables.length === 0 && (
        <Empty title="Set up your first table">
          <p>A table is one campaign, with its characters, shops and log.</p>
          <Actions of="tables" shown={adding} />
        </Empty>
      )}
      <ul class="lines">
        {value?.tables.map((info) => (
          <li key={info.table} class="line">
            <div class="what">
              <span class="strong">{info.name}</span>
              <p class="help">
                {systemName(info.system)} · {count(info.events, "event")}
              </p>
            </div>
            <Actions
              of={info.name}
              shown={[{ label: "Open as GM", act: () => enter(info).catch(complain) }]}
              folded={[
                { label: "Rename", act: () => show(<Rename {...props} info={info} />) },
                { label: "Back up", act: () => backUp(info).catch(complain) },
                {
                  label: "Replace the GM's link",
                  act: () => show(<ReplaceGmLink {...props} info={info} />),
                },
                { label: "Delete", act: () => show(<Delete {...props} info={info} />) },
              ]}
            />
          </li>
        ))}
      </ul>
      <p class="help" role="status">
        {news}
      </p>
      {problem || error ? <Problem>{problem || messageOf(error)}</Problem> : null}
    </section>
  );
}
