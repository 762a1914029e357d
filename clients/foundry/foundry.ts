// All that the module uses of Foundry VTT. No other file touches Foundry's globals.
import { messageOf } from "../ui/words.ts";
import { escapeHtml } from "./html.ts";
import type strings from "./lang/en.json";
import type { RollData } from "./rolls.ts";

export const MODULE = "vttbridge";
const CHANNEL = `module.${MODULE}`;

export interface User {
  id: string;
  name: string;
  isGM: boolean;
  character: Actor | null;
}

export interface FoundryDocument {
  id: string;
  uuid: string;
  name: string;
  documentName: string;
  system: unknown;
}

export interface Actor extends FoundryDocument {
  isOwner: boolean;
  isToken: boolean;
  /** The id of the compendium that holds it. */
  pack: string | null;
  testUserPermission(user: User, level: "OWNER"): boolean;
  getFlag(scope: string, key: string): unknown;
  getRollData(): object;
  update(changes: Record<string, unknown>): Promise<unknown>;
}

interface Folder extends FoundryDocument {
  contents: { uuid: string }[];
  children: { folder: Folder }[];
}

interface Pack {
  getDocuments(): Promise<FoundryDocument[]>;
}

export interface DiceTerm {
  number: number;
  faces: number;
  results: { result: number }[];
  /** Foundry stores these with the roll. `local` dice did not come from the server. */
  options: { vttbridge?: { draws: string[]; local?: true } };
  mapRandomFace(uniform: number): number;
}

export interface Roll {
  formula: string;
  total: number;
  /** All its dice terms, however deeply nested. */
  dice: DiceTerm[];
}

export interface Message {
  id: string;
  flavor?: string;
  speaker: object;
  rolls: Roll[];
  whisper: string[];
  blind: boolean;
  isContentVisible: boolean;
  isOwner: boolean;
  getFlag(scope: string, key: string): unknown;
  setFlag(scope: string, key: string, value: unknown): Promise<unknown>;
}

export interface MessageData {
  _id: string;
  author: string;
  speaker: { alias: string; actor: string | null };
  content: string;
  flags: object;
}

interface Collection<T> {
  get(id: string): T | undefined;
  has(id: string): boolean;
  contents: T[];
}

interface Application {
  render(options: { force: true }): Promise<unknown>;
}

interface HookArguments {
  init: [];
  ready: [];
  chatMessage: [log: unknown, text: string];
  createChatMessage: [message: Message];
  updateChatMessage: [message: Message, changes: object, options: object, userId: string];
  renderChatMessageHTML: [message: Message, element: HTMLElement];
  getSceneControlButtons: [controls: { tokens?: { tools: Record<string, object> } }];
  userConnected: [user: User, connected: boolean];
}

declare const Hooks: {
  on(name: string, handler: (...args: never[]) => unknown): void;
  callAll(name: string, ...args: unknown[]): void;
};
declare const game: {
  release: { generation: number };
  world: { id: string };
  user: User;
  users: Collection<User> & { activeGM: User | null };
  messages: Collection<Message>;
  packs: Collection<Pack>;
  modules: Collection<{ flags: { vttbridge?: { address?: string } }; api?: object }>;
  i18n: { format(key: string, data: object): string };
  settings: {
    register(scope: string, key: string, options: object): void;
    get(scope: string, key: string): unknown;
    set(scope: string, key: string, value: unknown): Promise<unknown>;
  };
  keybindings: { register(scope: string, action: string, options: object): void };
  socket: {
    connected: boolean;
    on(channel: string, handler: (payload: unknown, senderId: string) => void): void;
    emit(channel: string, payload: object): void;
  };
};
declare const foundry: {
  applications: {
    api: { ApplicationV2: new () => Application };
    sidebar: { tabs: { ChatLog: { CHAT_COMMANDS?: Record<string, object> } } };
  };
  dice: {
    Roll: {
      fromData(data: RollData): { total: number };
      replaceFormulaData(formula: string, data: object): string;
    };
  };
  utils: {
    getProperty(object: object, path: string): unknown;
    fromUuid(uuid: string): Promise<FoundryDocument | null>;
  };
};
declare const ChatMessage: {
  create(data: object, options: object): Promise<unknown>;
  getSpeaker(): object;
  getSpeakerActor(speaker: object): Actor | null;
};
declare const CONFIG: {
  sounds: { dice: string };
  Dice: { fulfillment: { defaultMethod: string; methods: Record<string, object> } };
};
declare const canvas: { tokens?: { controlled: { actor: Actor | null }[] } } | undefined;
declare const ui: { notifications: Record<"info" | "warn" | "error", (html: string) => void> };

export function onHook<K extends keyof HookArguments>(
  name: K,
  handler: (...args: HookArguments[K]) => unknown,
): void {
  Hooks.on(name, handler as (...args: never[]) => unknown);
}

export const callHook = (name: string, ...args: unknown[]) =>
  Hooks.callAll(`${MODULE}.${name}`, ...args);

export type Phrase = keyof typeof strings.VTTBRIDGE;
export type Translate = (key: Phrase, data?: Record<string, string | number>) => string;
export const t: Translate = (key, data = {}) => game.i18n.format(`VTTBRIDGE.${key}`, data);

/** Foundry reads a notification as HTML. */
export const notify = (level: "info" | "warn" | "error", text: string) =>
  ui.notifications[level](escapeHtml(text));

export const report = (error: unknown) => notify("error", messageOf(error));

export const installed = () => game.modules.get(MODULE);
export const worldId = () => game.world.id;
export const me = () => game.user;
export const users = () => game.users;
export const isActiveGm = () => game.users.activeGM?.id === game.user.id;
export const isDark = () => document.body.classList.contains("theme-dark");

export const registerSetting = (key: string, options: object) =>
  game.settings.register(MODULE, key, options);
export const readSetting = (key: string) => game.settings.get(MODULE, key);
export const writeSetting = (key: string, value: unknown) => game.settings.set(MODULE, key, value);

/** Users can change the key under Configure Controls. */
export function registerKey(name: Phrase, key: string, modifiers: string[], run: () => void) {
  const onDown = () => {
    run();
    return true;
  };
  const editable = [{ key, modifiers }];
  game.keybindings.register(MODULE, name, { name: `VTTBRIDGE.${name}`, editable, onDown });
}

export const foundryIsReachable = () => game.socket.connected;
export const broadcast = (payload: object) => game.socket.emit(CHANNEL, payload);

/** Foundry's server names the sender, so a player cannot pose as another. */
export function onBroadcast(handler: (payload: unknown, sender: User) => void): void {
  game.socket.on(CHANNEL, (payload, senderId) => {
    const sender = game.users.get(senderId);
    if (sender) handler(payload, sender);
  });
}

const modeKey = () => (game.release.generation >= 14 ? "messageMode" : "rollMode");
export const currentMode = () => String(game.settings.get("core", modeKey()));

/** Version 13 has no such registry. */
export function registerChatCommand(rgx: RegExp, run: (html: string) => void): void {
  const registry = foundry.applications.sidebar.tabs.ChatLog.CHAT_COMMANDS;
  if (!registry) return;
  const fn = (_command: string, match: RegExpMatchArray) => {
    run(match[0]);
    return false;
  };
  registry[MODULE] = { rgx, fn };
}

export const hasMessage = (id: string) => game.messages.has(id);

function evaluated(rolls: RollData[]): object[] {
  try {
    const built = rolls.map((data) => foundry.dice.Roll.fromData(data));
    if (built.every((roll, index) => roll.total === rolls[index]?.total)) return built;
  } catch (error) {
    console.warn("vttbridge: Foundry did not accept a roll", error);
  }
  // The card shows the server's numbers either way.
  return [];
}

/** Public, whichever mode the user who happens to post has selected. */
export async function postMessage(data: MessageData, rollData: RollData[], silent: boolean) {
  const rolls = evaluated(rollData);
  const sound = rolls.length > 0 && !silent ? CONFIG.sounds.dice : null;
  // An interactive throw would hide the card until its author, who may be away, threw the dice.
  const flags = { ...data.flags, "dice-so-nice": { interactive: false, skip: silent } };
  const message = { ...data, rolls, sound, flags, whisper: [], blind: false };
  await ChatMessage.create(message, { keepId: true });
}

/**
 * Adds a way to fulfil dice, whose handler gives one face, or nothing for Foundry's own.
 * Returns a function that makes it the default, or puts the former default back.
 */
export function addDiceMethod(handler: (term: DiceTerm) => Promise<number | undefined>) {
  const { fulfillment } = CONFIG.Dice;
  fulfillment.methods[MODULE] = { label: "VTTBRIDGE.diceMethod", interactive: false, handler };
  let former = "";
  return (on: boolean) => {
    if (on === (fulfillment.defaultMethod === MODULE)) return;
    if (on) former = fulfillment.defaultMethod;
    fulfillment.defaultMethod = on ? MODULE : former;
  };
}

export const actorOf = (message: Message) => ChatMessage.getSpeakerActor(message.speaker);

export const speakingActor = () =>
  ChatMessage.getSpeakerActor(ChatMessage.getSpeaker()) ?? game.user.character;

export const selectedActors = () =>
  (canvas?.tokens?.controlled ?? []).flatMap((token) => token.actor ?? []);

/** A reference that the actor lacks stays as typed, so the server refuses it by name. */
export const resolveReferences = (formula: string, actor: Actor | null) =>
  foundry.dice.Roll.replaceFormulaData(formula, actor?.getRollData() ?? {});

export const valueAt = (document: object, path: string) =>
  foundry.utils.getProperty(document, path);

export const isActor = (document: FoundryDocument): document is Actor =>
  document.documentName === "Actor";

export async function actorAt(uuid: string | undefined): Promise<Actor | null> {
  const found = uuid ? await foundry.utils.fromUuid(uuid) : null;
  return found && isActor(found) ? found : null;
}

const uuidsIn = (folder: Folder): string[] => [
  ...folder.contents.map((entry) => entry.uuid),
  ...folder.children.flatMap((child) => uuidsIn(child.folder)),
];

/** The documents in what Foundry puts on a drag: one document, a folder or a compendium. */
export async function draggedDocuments(text: string): Promise<FoundryDocument[]> {
  const { type, uuid = "", collection = "" } = JSON.parse(text) as Record<string, string>;
  if (type === "Compendium") return (await game.packs.get(collection)?.getDocuments()) ?? [];
  const found = await foundry.utils.fromUuid(uuid);
  if (found?.documentName !== "Folder") return found ? [found] : [];
  const contents = uuidsIn(found as Folder).map((each) => foundry.utils.fromUuid(each));
  return (await Promise.all(contents)).flatMap((each) => each ?? []);
}

interface WindowOptions {
  id: string;
  title: Phrase;
  width: number;
  height: number;
  draw(content: HTMLElement): void;
  erase(content: HTMLElement): void;
}

/** Returns a function that opens the window, or brings it forward. */
export function defineWindow({ id, title, width, height, draw, erase }: WindowOptions) {
  let drawn: HTMLElement | undefined;
  class ModuleWindow extends foundry.applications.api.ApplicationV2 {
    static DEFAULT_OPTIONS = {
      id: `${MODULE}-${id}`,
      classes: [`${MODULE}-window`],
      window: { title: `VTTBRIDGE.${title}`, icon: "fa-solid fa-coins", resizable: true },
      position: { width, height },
    };

    async _renderHTML() {}

    _replaceHTML(_result: unknown, content: HTMLElement) {
      drawn = content;
      draw(content);
    }

    _onClose() {
      if (drawn) erase(drawn);
    }
  }
  const application = new ModuleWindow();
  return () => application.render({ force: true });
}
