// Owlbear keeps this page loaded while the room is open. It holds the tab's one socket.
import OBR from "@owlbear-rodeo/sdk";
import { computed } from "@preact/signals";
import { ADDRESS, type Bridge, type View } from "../bridge.ts";
import { Door } from "./door.ts";
import { giveNotice } from "./notices.ts";
import { remembered, remembers } from "./remembered.ts";
import { followRoom } from "./room.ts";
import { Seating } from "./seating.ts";

async function start() {
  const room = await followRoom();
  const seating = new Seating(room);
  const door = new Door(room, seating);
  const muted = remembered("muted");
  giveNotice(seating, door, muted);

  const view = computed<View>(() => ({
    step: seating.step.value,
    theme: room.theme.value,
    runsRoom: room.runsRoom.value,
    roomHasTable: room.table.value !== null,
    isGm: seating.gmOf.value !== null,
    elsewhere: seating.elsewhere.value,
    knocks: door.knocks.value,
    remembers: remembers.value,
    muted: muted.value !== "",
  }));
  const bridge: Bridge = {
    memory: new Map(),
    watch: (listener) => view.subscribe(listener),
    enter: (typed) => seating.enter(typed),
    askToJoin: () => seating.askToJoin(),
    stay: () => seating.stay(),
    leave: () => seating.leave(),
    claimRoom: () => seating.claimRoom(),
    admit: (player, seat) => door.admit(player, seat),
    turnAway: (player) => door.turnAway(player),
    mute(on) {
      muted.value = on ? "yes" : "";
    },
  };
  window.vttbridge = { address: ADDRESS, bridge };
}

OBR.onReady(start);
