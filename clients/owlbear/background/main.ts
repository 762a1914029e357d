// Owlbear keeps this page loaded while the room is open. It holds the tab's one socket.
import OBR from "@owlbear-rodeo/sdk";
import { computed } from "@preact/signals";
import type { Bridge, View } from "../bridge.ts";
import { JoinRequests } from "./join-requests.ts";
import { startNotifications } from "./notices.ts";
import { servePopovers } from "./popovers.ts";
import { followRoom } from "./room.ts";
import { Seating } from "./seating.ts";
import { canStore, storedText } from "./storage.ts";

async function start() {
  const room = await followRoom();
  const seating = new Seating(room);
  const joinRequests = new JoinRequests(room, seating);
  const muted = storedText("muted");
  startNotifications(seating, joinRequests, muted);

  const view = computed<View>(() => ({
    step: seating.step.value,
    theme: room.theme.value,
    isRoomGm: room.isRoomGm.value,
    roomHasTable: room.table.value !== null,
    isGm: seating.gmOf.value !== null,
    tableMismatch: seating.tableMismatch.value,
    joinRequests: joinRequests.waiting.value,
    canStore: canStore.value,
    muted: muted.value !== "",
  }));
  const bridge: Bridge = {
    formState: new Map(),
    watch: (listener) => view.subscribe(listener),
    enter: (typed) => seating.enter(typed),
    askToJoin: () => seating.askToJoin(),
    stay: () => seating.stay(),
    leave: () => seating.leave(),
    claimRoom: () => seating.claimRoom(),
    admit: (player, seat) => joinRequests.admit(player, seat),
    turnAway: (player) => joinRequests.turnAway(player),
    mute(on) {
      muted.value = on ? "yes" : "";
    },
  };
  servePopovers(bridge);
}

OBR.onReady(start);
