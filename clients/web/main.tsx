import { type ComponentChildren, render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { connectOwnSeat } from "../sdk/own-seat.ts";
import { useChanges, useTheme } from "../ui/hooks.ts";
import { Icon } from "../ui/icons.tsx";
import { waitingOn } from "../ui/index.ts";
import { TablePanel } from "../ui/panel.tsx";
import { GameEditor } from "./game-editor.tsx";
import { Home } from "./home.tsx";
import { Join } from "./join.tsx";
import { type KnownLink, knownLinks, takeOverStoredSeats, updateLink } from "./known-links.ts";
import { dropForgottenTable, useLastSeen } from "./last-seen.ts";
import { NotificationChoices, useNotifications } from "./notifications.tsx";
import { useRoute } from "./route.ts";
import { ShareOnline } from "./share-online.tsx";
import { ADDRESS, loadSettings, saveSettings } from "./storage.ts";
import { DiceChoice, useThrownDice } from "./thrown-dice.tsx";
import { dropForgottenCommands, useUnsent } from "./unsent.ts";
import "./page.css";

interface SeatProps {
  link: KnownLink;
  theme: "light" | "dark";
  editing: boolean;
  onEditGame(): void;
  onReplaced(token: string): void;
  children: ComponentChildren;
}

function Seat({ link, theme, editing, onEditGame, onReplaced, children }: SeatProps) {
  const [live] = useState(() => {
    const started = window.headStart?.token === link.token ? window.headStart : undefined;
    if (!started) window.headStart?.socket.close();
    window.headStart = undefined;
    return connectOwnSeat({ address: ADDRESS, token: link.token }, onReplaced, started);
  });
  const { table, lastSystem } = useLastSeen(live, link.id);
  useChanges(table);
  useNotifications(table);
  useThrownDice(table);
  const pending = useUnsent(table, link.id);
  useEffect(() => () => table.close(), [table]);
  const { state, status } = table;

  useEffect(() => {
    if (!state) return;
    const { id: seat, name, role } = state.seat;
    const opens = { seat, tableName: state.campaign.name, name, role };
    updateLink(link.id, { opens, usedAt: Date.now(), refused: false });
  }, [link.id, state?.seat, state?.campaign.name]);

  useEffect(() => {
    const dead = ["bad_token", "revoked", "table_deleted"].includes(status.code ?? "");
    if (status.state === "closed" && dead) updateLink(link.id, { refused: true });
  }, [status]);

  const waiting = state ? waitingOn(state).length + (state.joining?.asking.length ?? 0) : 0;
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ""}${state?.campaign.name ?? "vttbridge"}`;
    return () => {
      document.title = "vttbridge";
    };
  }, [waiting, state?.campaign.name]);

  const options = {
    theme,
    pending,
    lastSystem,
    onEditGame,
    headerContent: children,
    shareContent: <ShareOnline />,
    deviceContent: (
      <>
        <DiceChoice />
        <NotificationChoices />
      </>
    ),
  };
  const edited = editing && state?.seat.role === "gm" && status.state !== "closed";
  return (
    <GameEditor theme={theme} subject={edited && { table }} draftName={`table ${state?.table}`}>
      <TablePanel table={table} options={options} />
    </GameEditor>
  );
}

function App() {
  const { link, code, join, visit, editing, go, edit, replaceLink } = useRoute();
  const [wanted, setTheme] = useState(loadSettings().theme);
  const theme = useTheme(wanted);
  const offered = knownLinks().map(({ id, refused }) => `${id} ${refused}`);
  useEffect(() => {
    dropForgottenCommands();
    dropForgottenTable();
  }, [offered.sort().join()]);

  // The button that led to another page has gone, and a screen reader must be shown the new one.
  const opened = useRef(false);
  useEffect(() => {
    if (opened.current) document.querySelector("main")?.focus();
    opened.current = true;
  }, [link?.id, join]);

  const other = theme === "dark" ? "light" : "dark";
  const themeButton = (
    <button
      type="button"
      class="icon"
      aria-label={`Use the ${other} theme`}
      title={`Use the ${other} theme`}
      onClick={() => {
        saveSettings({ theme: other });
        setTheme(other);
      }}
    >
      <Icon name="theme" />
    </button>
  );
  if (join) {
    return (
      <Join key={visit} code={join} theme={theme} open={go}>
        {themeButton}
      </Join>
    );
  }
  if (!link) {
    return (
      <Home key={code} code={code} theme={theme} open={go} editing={editing} edit={edit}>
        {themeButton}
      </Home>
    );
  }
  return (
    <Seat
      key={visit}
      link={link}
      theme={theme}
      editing={Boolean(editing)}
      onEditGame={() => edit({})}
      onReplaced={replaceLink}
    >
      {themeButton}
      <button
        type="button"
        class="icon"
        aria-label="All tables"
        title="All tables"
        onClick={() => go()}
      >
        <Icon name="home" />
      </button>
    </Seat>
  );
}

// Only https and localhost have service workers, and a browser may deny them there too.
navigator.serviceWorker?.register("service-worker.js").catch(() => {});
takeOverStoredSeats();
const main = document.querySelector("main") ?? document.body;
main.replaceChildren();
render(<App />, main);
