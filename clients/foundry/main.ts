import { type Api, createApi } from "./api.ts";
import { CardChecker, chatOf, notifyOfPrivateMatters } from "./chat.ts";
import { ChatWriter } from "./chat-writer.ts";
import { chatCommands, OWN_COMMAND } from "./commands.ts";
import * as foundry from "./foundry.ts";
import { MODULE, notify, onHook, report, t } from "./foundry.ts";
import { typedText } from "./html.ts";
import { guardKeys } from "./keyboard.ts";
import { ScoreSync } from "./score-sync.ts";
import { Session } from "./session.ts";
import { registerSettings, setting } from "./settings.ts";
import { SheetCards } from "./sheet-cards.ts";
import { SheetDice } from "./sheet-dice.ts";
import { SheetMessages } from "./sheet-messages.ts";
import { createWindow } from "./window.tsx";
import "./styles.css";

let session: Session | undefined;
let scoreSync: ScoreSync | undefined;
let api: Api | undefined;
let open: (record?: number) => unknown = () => {};

const cards = new CardChecker((seq) => open(seq));
const sheetCards = new SheetCards((seq) => open(seq));
const sheetDice = new SheetDice();
const drawsSheetDice = () => setting("sheetRolls") && setting("table") !== "";

/** Returns whether the text was this module's to deal with. */
function runChatCommands(text: string): boolean {
  const commands = chatCommands(text, setting("serverRolls") && setting("table") !== "");
  for (const { formula, mode } of commands) {
    if (formula) api?.roll(formula, { visibility: mode }).catch(report);
    else open();
  }
  const offline = session?.table?.status.state === "offline";
  if (offline && commands.some(({ formula }) => formula)) notify("warn", t("queued"));
  return commands.length > 0;
}

onHook("init", () => {
  const makeDefault = foundry.addDiceMethod(async (term) =>
    drawsSheetDice() ? sheetDice.face(session?.table ?? null, term) : undefined,
  );
  onHook("ready", () => makeDefault(drawsSheetDice()));
  registerSettings(() => {
    makeDefault(drawsSheetDice());
    session?.refresh();
    scoreSync?.schedule();
  });
  guardKeys();
  foundry.registerKey("openPanel", "KeyB", ["Shift"], () => open());
  foundry.registerChatCommand(OWN_COMMAND, (html) => runChatCommands(typedText(html)));
});

// Version 14's chat box sends HTML. Version 13's, and macros on either, send plain text.
onHook(
  "chatMessage",
  (_log, text) => !runChatCommands(/^\s*<p\b/.test(text) ? typedText(text) : text),
);

onHook("getSceneControlButtons", ({ tokens }) => {
  if (!tokens) return;
  tokens.tools[MODULE] = {
    name: MODULE,
    title: "VTTBRIDGE.title",
    icon: "fa-solid fa-coins",
    order: Object.keys(tokens.tools).length + 1,
    button: true,
    onChange: () => open(),
  };
});

onHook("ready", () => {
  session = new Session((table) => {
    scoreSync = new ScoreSync(table, new ChatWriter(table, chatOf(table)));
    notifyOfPrivateMatters(table);
    table.on("event", (event, info) => foundry.callHook("event", event, info));
  });
  open = createWindow(session);
  api = createApi(session, () => open());
  Object.assign(foundry.installed() ?? {}, { api });
  cards.follow(session);
  sheetCards.follow(session);
  new SheetMessages(session, sheetDice.unused);
  session.refresh();
  foundry.callHook("ready", api);
  if (foundry.me().isGM && !session.table) notify("info", t("pairFirst"));
});
