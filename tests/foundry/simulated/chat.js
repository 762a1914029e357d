// The chat log of both versions: its commands, its messages and its inline rolls.
import { Roll } from "./dice.js";
import { SheetRoll } from "./sheet.js";

const FIELDS = ["_id", "author", "speaker", "flavor", "content", "rolls", "whisper", "blind", "sound", "flags"];

function hasEnrichedText(html) {
  const walker = document.createTreeWalker(new DOMParser().parseFromString(html, "text/html"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) if (/\[\[.*\]\]|[@&]\w+\[.*\]/.test(walker.currentNode.data)) return true;
  return false;
}

export function chatFor({ generation, request, fault }) {
  const ChatLog = generation >= 14 ? { CHAT_COMMANDS: {} } : {};
  const log = document.querySelector("#chat");

  const ChatMessage = {
    getSpeaker: () => ({ actor: canvas.tokens.controlled[0]?.actor.uuid ?? null }),
    getSpeakerActor: ({ actor }) => simulated.documents.get(actor) ?? null,
    async create(data, options = {}) {
      const unknown = Object.keys(data).filter((key) => !FIELDS.includes(key));
      if (unknown.length) fault(`ChatMessage has no ${unknown}`);
      if ((generation >= 14 ? "rollMode" : "messageMode") in options) fault("The other version's mode");
      if (data.rolls?.some((roll) => !((roll instanceof Roll || roll instanceof SheetRoll) && roll._evaluated))) fault("An unevaluated roll");
      if (hasEnrichedText(`${data.content} ${data.flavor ?? ""}`)) fault("Text became an inline roll or a link");
      if (data._id && !/^[A-Za-z0-9]{16}$/.test(data._id)) fault(`Bad id ${data._id}`);
      const _id = options.keepId ? data._id : `${Math.random()}`.slice(2, 18);
      const mode = (options.messageMode ?? options.rollMode)?.replace(/roll$/, "");
      const gms = game.users.contents.filter((user) => user.isGM).map((user) => user.id);
      const whisper = { gm: gms, blind: gms, self: [game.user.id] }[mode] ?? [];
      await request("create", { author: game.user.id, whisper, blind: mode === "blind", ...data, _id });
      return game.messages.get(_id);
    },
  };

  function show(data) {
    const rolls = (data.rolls ?? []).map((roll) => (roll.class === "SheetRoll" ? SheetRoll : Roll).fromData(roll));
    const { _id: id, author, whisper = [], blind = false } = data;
    const isAuthor = author === game.user.id;
    const update = (changes) => request("edit", { id, changes });
    // A document keeps its identity through updates.
    const message = Object.assign(game.messages.get(id) ?? {}, data, {
      id,
      rolls,
      whisper,
      blind,
      update,
      isOwner: isAuthor || game.user.isGM,
      isContentVisible: !whisper.length || whisper.includes(game.user.id) || (isAuthor && !blind),
      getFlag: (scope, key) => structuredClone(data.flags?.[scope]?.[key]),
      setFlag: (scope, key, value) => update({ flags: { ...data.flags, [scope]: { ...data.flags?.[scope], [key]: value } } }),
    });
    game.messages.set(message.id, message);
    const element = Object.assign(document.createElement("li"), { className: "chat-message" });
    element.dataset.messageId = message.id;
    element.innerHTML = `<header></header><div class="message-content">${message.isContentVisible ? data.content : "???"}</div>`;
    element.firstChild.textContent = data.speaker?.alias ?? game.users.get(data.author).name;
    Hooks.callAll("renderChatMessageHTML", message, element, {});
    const old = log.querySelector(`[data-message-id="${message.id}"]`);
    if (old) old.replaceWith(element);
    else log.append(element);
    return message;
  }

  function clear() {
    game.messages.clear();
    log.replaceChildren();
  }

  /** Returns who dealt with the message. */
  function processMessage(sent) {
    if (Hooks.call("chatMessage", {}, sent, { user: game.user.id }) === false) return "module";
    const text = sent.replace(/^<p>|<\/p>$/g, "");
    for (const [name, { rgx, fn }] of Object.entries(ChatLog.CHAT_COMMANDS ?? {})) {
      const match = text.match(rgx);
      if (match && fn(name, match, {}, {}) === false) return "module";
    }
    return "core";
  }

  function type(text) {
    const escaped = (line) => Object.assign(document.createElement("p"), { textContent: line }).outerHTML;
    return processMessage(generation >= 14 ? text.split("\n").map(escaped).join("") : text);
  }

  return { ChatLog, ChatMessage, show, clear, type };
}
