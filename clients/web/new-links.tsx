/** The host's ways to end links that may have leaked. */
import { useState } from "preact/hooks";
import type { Restored, SeatLink, TableInfo } from "../sdk/index.ts";
import { roleOf } from "../ui/screens/people.tsx";
import { Copyable, shareable } from "../ui/sharing.tsx";
import { Dialog } from "../ui/widgets.tsx";
import { ActionDialog } from "./action-dialog.tsx";
import type { Hosting } from "./hosting.ts";
import { knownLinks, tableOf, updateLink } from "./known-links.ts";

type Props = Hosting & { info: TableInfo };
type Made = Pick<SeatLink, "seat" | "name" | "url">;

function showLinks({ host, show, info }: Props, links: Made[]): undefined {
  for (const known of knownLinks()) {
    const replaced = links.some(({ seat }) => seat === known.opens?.seat);
    if (replaced && tableOf(known) === info.table) updateLink(known.id, { refused: true });
  }
  const several = links.length > 1;
  show(
    <Dialog title={`New ${several ? "links" : "link"} for ${info.name}`} onClose={() => show(null)}>
      <p class="muted">
        {several
          ? "Send each privately: whoever opens it takes that seat. They are shown only now, but a GM can make more under People."
          : "Send it privately: whoever opens it is the GM. It is shown only now, but you can always make another."}
      </p>
      {links.map(({ seat, name, url }, place) => (
        <section key={seat} class="new-link" aria-label={name}>
          {several && <h3>{name}</h3>}
          <Copyable label="Link" text={shareable(host, url)} qr noNote={place < links.length - 1} />
        </section>
      ))}
    </Dialog>,
  );
}

async function replaceAll(props: Props, signal: AbortSignal) {
  const { links } = await props.host.ask(
    { type: "replace_links", table: props.info.table },
    { signal },
  );
  return showLinks(props, links);
}

export function ReplaceGmLink(props: Props) {
  const { host, info } = props;
  const [all, setAll] = useState(false);
  async function replace(signal: AbortSignal) {
    if (all) return replaceAll(props, signal);
    const { seat, url = "" } = await host.ask(
      { type: "gm_link", table: info.table, keep: false },
      { signal },
    );
    return showLinks(props, [{ seat, name: "GM", url }]);
  }
  return (
    <ActionDialog
      title={`Replace the GM's link to ${info.name}?`}
      submit={all ? "Replace every link" : "Replace"}
      danger
      hosting={props}
      perform={replace}
    >
      <p>
        Every old link to the GM's seat stops working, also in Foundry and Owlbear Rodeo, and you
        get a new one. If there are several GMs, this is the first under People.
      </p>
      <label class="pick">
        <input
          type="checkbox"
          checked={all}
          onChange={(event) => setAll(event.currentTarget.checked)}
        />
        <span>
          Replace everyone else's too
          <span class="help">Players, other GMs and overlays then need their new links.</span>
        </span>
      </label>
    </ActionDialog>
  );
}

export function UncheckedLinks(props: Props & { info: Restored }) {
  const { info } = props;
  return (
    <ActionDialog
      title={`${info.name} is restored`}
      submit="Replace every link"
      decline="Keep the links"
      danger
      hosting={props}
      perform={(signal) => replaceAll(props, signal)}
    >
      <p>Links in the backup open these seats. This server cannot tell if any was revoked since.</p>
      <ul class="lines">
        {info.unchecked.map((seat) => (
          <li key={seat.id} class="line">
            <span class="what strong">{seat.name}</span>
            <span class="help">{roleOf(seat)}</span>
          </li>
        ))}
      </ul>
      <p>If one may have leaked, replace them. Everyone then needs their new link from you.</p>
    </ActionDialog>
  );
}
