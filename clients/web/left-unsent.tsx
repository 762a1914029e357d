/** On the home page: sends what this browser's seats have left unsent, without opening them. */
import { useEffect, useState } from "preact/hooks";
import { connect } from "../sdk/index.ts";
import { useChanges } from "../ui/hooks.ts";
import { PendingStrip } from "../ui/pending-strip.tsx";
import { type KnownLink, knownSeats } from "./known-links.ts";
import { ADDRESS, useStorage } from "./storage.ts";
import { hasUnsent, useUnsent } from "./unsent.ts";

function Sender({ link }: { link: KnownLink }) {
  const [table] = useState(() => connect({ address: ADDRESS, token: link.token }));
  useChanges(table);
  useEffect(() => () => table.close(), [table]);
  const actions = useUnsent(table, link.id);
  // To stay connected would show the seat as present.
  const finished = !hasUnsent(link.id);
  useEffect(() => void (finished && table.close()), [finished]);
  if (actions.length === 0) return null;
  return (
    <section class="box">
      <h2>
        {link.opens?.name} at {link.opens?.tableName}
      </h2>
      <PendingStrip table={table} actions={actions} />
    </section>
  );
}

export function LeftUnsent() {
  useStorage();
  // A seat stays here once its commands are sent, to say how they ended. Each new batch reconnects.
  const [batches] = useState(() => new Map<string, { number: number; open: boolean }>());
  return (
    <>
      {knownSeats().map((link) => {
        const [open, last] = [hasUnsent(link.id), batches.get(link.id)];
        const number = (last?.number ?? 0) + Number(open && !last?.open);
        batches.set(link.id, { number, open });
        return number > 0 && <Sender key={`${link.id} ${number}`} link={link} />;
      })}
    </>
  );
}
