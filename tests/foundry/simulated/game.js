// One user's browser in a simulated Foundry. Only what is documented for the version exists.
import { ApplicationV2 } from "./application.js";
import { chatFor } from "./chat.js";
import { getProperty, Roll } from "./dice.js";
import { diceSoNice } from "./dice-so-nice.js";
import { keyboardFor } from "./keyboard.js";
import { rollFromSheet, SheetRoll } from "./sheet.js";

const socket = new WebSocket(`ws://${location.host}${location.pathname}socket${location.search}`);
const answers = new Map();
let requests = 0;

function request(type, data) {
  socket.send(JSON.stringify({ id: ++requests, type, data }));
  return new Promise((resolve, reject) => answers.set(requests, { resolve, reject }));
}

/** Logged as well as thrown, so that the test fails even if the module catches it. */
function fault(text) {
  console.error(text);
  throw new Error(text);
}

class Collection extends Map {
  get contents() {
    return [...this.values()];
  }
}

const hooks = new Map();
const listeners = (name) => hooks.get(name) ?? [];
const Hooks = {
  on(name, handler) {
    if (name === "renderChatMessage") fault("That hook is deprecated");
    hooks.set(name, [...listeners(name), handler]);
  },
  call: (name, ...args) => listeners(name).every((handler) => handler(...args) !== false),
  callAll: (name, ...args) => listeners(name).forEach((handler) => handler(...args)),
};

const early = [];
const world = await new Promise((resolve) => {
  socket.onmessage = ({ data }) => {
    socket.onmessage = (message) => early.push(message);
    resolve(JSON.parse(data).data);
  };
});
const { generation } = world;
const base = "modules/vttbridge/";
const json = async (path) => (await fetch(base + path)).json();
const manifest = await json("module.json");
const strings = await json(manifest.languages[0].path);

const registered = new Map();
const modeKey = generation >= 14 ? "core.messageMode" : "core.rollMode";
registered.set(modeKey, { scope: "client", default: generation >= 14 ? "public" : "publicroll" });
registered.set("core.diceConfiguration", { scope: "client", default: {} });

const settings = {
  register(scope, key, options) {
    for (const text of options.config ? [options.name, options.hint] : []) game.i18n.format(text, {});
    registered.set(`${scope}.${key}`, options);
  },
  get(scope, key) {
    const name = `${scope}.${key}`;
    if (name === "core.rollMode" && generation >= 14) return null;
    const setting = registered.get(name) ?? fault(`${name} is not a registered setting`);
    const stored = setting.scope === "client" ? JSON.parse(localStorage.getItem(name)) : world.settings[name];
    return structuredClone(stored ?? setting.default);
  },
  async set(scope, key, value) {
    const name = `${scope}.${key}`;
    const setting = registered.get(name) ?? fault(`${name} is not a registered setting`);
    if (setting.scope !== "client") return request("setting", { name, value });
    localStorage.setItem(name, JSON.stringify(value));
    setting.onChange?.(value);
  },
};

const documents = new Map();
function place(data) {
  const owns = (user) => user.isGM || (data.owners ?? []).includes(user.id);
  const methods = {
    id: data.uuid.split(".").at(-1),
    pack: data.pack ?? null,
    isToken: data.uuid.startsWith("Scene."),
    isOwner: owns(game.user),
    testUserPermission: owns,
    getFlag: (scope, key) => data.flags?.[scope]?.[key],
    getRollData: () => data.system,
    update: (changes) => request("update", { uuid: data.uuid, changes }),
  };
  documents.set(data.uuid, Object.assign(documents.get(data.uuid) ?? {}, data, methods));
}

function notify(level, html) {
  const element = Object.assign(document.createElement("li"), { className: level, innerHTML: html });
  document.querySelector("#notifications").append(element);
}

const users = new Collection(world.users.map((user) => [user.id, user]));
Object.defineProperty(users, "activeGM", {
  get: () => users.contents.find((user) => user.isGM && user.active) ?? null,
});
const channels = new Map();
const chat = chatFor({ generation, request, fault });
const keyboard = keyboardFor({ fault });
const pack = (collection) => ({
  collection,
  title: world.packs[collection],
  documentName: "Item",
  getDocuments: async () => [...documents.values()].filter((each) => each.pack === collection),
});

Object.assign(globalThis, {
  Hooks,
  ChatMessage: chat.ChatMessage,
  CONFIG: {
    sounds: { dice: "sounds/dice.wav" },
    Dice: { fulfillment: { defaultMethod: "", methods: { manual: { interactive: true } } } },
  },
  canvas: { ready: true, tokens: { controlled: [] } },
  ui: {
    notifications: Object.fromEntries(["info", "warn", "error"].map((level) => [level, (html) => notify(level, html)])),
  },
  foundry: {
    applications: { api: { ApplicationV2 }, sidebar: { tabs: { ChatLog: chat.ChatLog } } },
    dice: { Roll },
    utils: { getProperty, fromUuid: async (uuid) => documents.get(uuid) ?? null },
  },
  game: {
    release: { generation },
    world: { id: "test-world" },
    user: users.get(world.user),
    users,
    settings,
    keybindings: keyboard.keybindings,
    messages: new Collection(),
    packs: new Collection(Object.keys(world.packs).map((id) => [id, pack(id)])),
    modules: new Collection([[manifest.id, manifest]]),
    i18n: {
      format: (key, data) =>
        (getProperty(strings, key) ?? fault(`No string ${key}`)).replace(/{(\w+)}/g, (_, name) => data[name] ?? fault(`${key} needs ${name}`)),
    },
    socket: {
      connected: true,
      on: (channel, handler) => channels.set(channel, handler),
      emit(channel, payload) {
        if (!manifest.socket || channel !== `module.${manifest.id}`) fault(`No channel ${channel}`);
        request("emit", { channel, payload });
      },
    },
  },
  simulated: { documents, type: chat.type, rollFromSheet, SheetRoll, hotkeys: keyboard.done, dice3d: diceSoNice(Hooks), ready: false },
});

const pushes = {
  answer({ id, error }) {
    if (error) answers.get(id).reject(new Error(error));
    else answers.get(id).resolve({});
  },
  setting({ name, value }) {
    world.settings[name] = value;
    registered.get(name)?.onChange?.(value);
  },
  message: (data) => Hooks.callAll("createChatMessage", chat.show(data)),
  edit: ({ message, changes, user }) => Hooks.callAll("updateChatMessage", chat.show(message), changes, {}, user),
  clear: chat.clear,
  document: place,
  emit: ({ channel, payload, sender }) => channels.get(channel)?.(payload, sender),
  user({ id, active }) {
    users.get(id).active = active;
    Hooks.callAll("userConnected", users.get(id), active);
  },
};

world.documents.forEach(place);
for (const user of users.values()) user.character = documents.get(user.character) ?? null;
for (const path of manifest.styles) {
  const textContent = `@import "${base}${path}" layer(modules);`;
  const style = Object.assign(document.createElement("style"), { textContent });
  await new Promise((onload) => document.head.append(Object.assign(style, { onload })));
}
for (const path of manifest.esmodules) await import(`./${base}${path}`);
Hooks.callAll("init");
keyboard.endInit();
for (const { label } of Object.values(CONFIG.Dice.fulfillment.methods)) if (label) game.i18n.format(label, {});

Hooks.callAll("getSceneControlButtons", {});
const controls = { tokens: { tools: {} } };
Hooks.callAll("getSceneControlButtons", controls);
for (const tool of Object.values(controls.tokens.tools)) {
  const textContent = game.i18n.format(tool.title, {});
  // With no scene, the scene controls do nothing.
  const onclick = (event) => canvas.ready && tool.onChange(event, true);
  document.querySelector("#controls").append(Object.assign(document.createElement("button"), { textContent, onclick }));
}

world.messages.forEach(chat.show);
Hooks.callAll("ready");
socket.onmessage = (message) => {
  const { type, data } = JSON.parse(message.data);
  pushes[type](data);
};
early.forEach(socket.onmessage);
simulated.ready = true;
