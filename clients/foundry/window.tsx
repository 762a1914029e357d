// The module's one window: the table's panel, or else the way to a seat.
import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useChanges } from "../ui/hooks.ts";
import { TablePanel } from "../ui/panel.tsx";
import { defineWindow, isDark, t } from "./foundry.ts";
import { GmTools } from "./gm-tools.tsx";
import { claimKeys } from "./keyboard.ts";
import { Pairing } from "./pairing.tsx";
import type { Session } from "./session.ts";

type Wanted = { seq: number } | undefined;

function useFoundryTheme() {
  const [dark, setDark] = useState(isDark);
  useEffect(() => {
    const observer = new MutationObserver(() => setDark(isDark()));
    observer.observe(document.body, { attributeFilter: ["class"] });
    return () => observer.disconnect();
  }, []);
  return dark ? "dark" : "light";
}

function Content({ session, record }: { session: Session; record: Wanted }) {
  useChanges(session);
  const theme = useFoundryTheme();
  const [changing, setChanging] = useState(false);
  const { table } = session;
  if (changing || !table || table.status.state === "closed") {
    const onBack = changing ? () => setChanging(false) : undefined;
    return <Pairing {...{ session, theme, onBack }} />;
  }
  const headerContent = (
    <button type="button" class="small" onClick={() => setChanging(true)}>
      {t("changeSeat")}
    </button>
  );
  const options = { theme, headerContent, gmContent: <GmTools /> } as const;
  return <TablePanel key={table} {...{ table, options, record }} />;
}

/** Returns a function that opens the window, at an event's record if given its `seq`. */
export function createWindow(session: Session) {
  let record: Wanted;
  const open = defineWindow({
    id: "panel",
    title: "title",
    width: 570,
    height: 720,
    draw(content) {
      // Version 14 can move the window to a page of its own, where `guardKeys` hears nothing.
      content.addEventListener("focusin", claimKeys);
      render(<Content {...{ session, record }} />, content);
    },
    erase(content) {
      record = undefined;
      render(null, content);
    },
  });
  return (seq?: number) => {
    if (seq) record = { seq };
    return open();
  };
}
