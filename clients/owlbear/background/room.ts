// The Owlbear room, as signals. Anyone in it can write its metadata or broadcast anything.
import OBR, { type Player, type Theme } from "@owlbear-rodeo/sdk";
import { computed, type ReadonlySignal, signal } from "@preact/signals";

const TABLE_KEY = "vttbridge/table";
const CHANNEL = "vttbridge/join";
const RETRY_MS = 1000;

/**
 * "knock" asks to join, and "listening" says that a GM is there to hear it. None of these is
 * secret: only the socket that made a request gets its token.
 */
export type Broadcast =
  | { type: "knock"; table: string; request: string }
  | { type: "withdrawn" }
  | { type: "listening" }
  | { type: "turned_away"; player: string };

export interface Room {
  theme: ReadonlySignal<Theme>;
  party: ReadonlySignal<Player[]>;
  isRoomGm: ReadonlySignal<boolean>;
  /** The id of the table that the room's metadata names. */
  table: ReadonlySignal<string | null>;
}

export const accountOf = (player: string) => `owlbear:${player}`;

/** Ask until Owlbear answers or announces the value, whichever comes first. */
function follow<T>(get: () => Promise<T>, onChange: (listener: (value: T) => void) => void) {
  return new Promise<ReadonlySignal<T>>((resolve) => {
    const latest = signal<T | undefined>(undefined);
    const keep = (value: T) => {
      latest.value = value;
      resolve(latest as ReadonlySignal<T>);
    };
    const ask = () =>
      get().then(
        (value) => keep(latest.value ?? value),
        () => latest.value ?? setTimeout(ask, RETRY_MS),
      );
    onChange(keep);
    ask();
  });
}

export async function followRoom(): Promise<Room> {
  const [theme, party, role, metadata] = await Promise.all([
    follow(
      () => OBR.theme.getTheme(),
      (listener) => OBR.theme.onChange(listener),
    ),
    follow(
      () => OBR.party.getPlayers(),
      (listener) => OBR.party.onChange(listener),
    ),
    follow(
      () => OBR.player.getRole(),
      (listener) => OBR.player.onChange((player) => listener(player.role)),
    ),
    follow(
      () => OBR.room.getMetadata(),
      (listener) => OBR.room.onMetadataChange(listener),
    ),
  ]);
  const table = computed(() => {
    const id = metadata.value[TABLE_KEY];
    return typeof id === "string" && /^[\w-]{1,64}$/.test(id) ? id : null;
  });
  return { theme, party, table, isRoomGm: computed(() => role.value === "GM") };
}

export async function pointRoomAt(table: string) {
  try {
    await OBR.room.setMetadata({ [TABLE_KEY]: table });
  } catch (cause) {
    const advice = "Other extensions may have filled the room's storage. Seat links still work.";
    throw new Error(`Owlbear would not store the table's id. ${advice}`, { cause });
  }
}

export function warn(error: unknown) {
  console.warn("vttbridge: Owlbear refused a call.", error);
}

export const broadcast = (message: Broadcast) => OBR.broadcast.sendMessage(CHANNEL, message);

/** `connection` is stamped by Owlbear. The rest is whatever the sender wrote. */
export function onBroadcast(
  listener: (message: Record<string, unknown>, connection: string) => void,
) {
  OBR.broadcast.onMessage(CHANNEL, ({ data, connectionId }) => {
    listener(Object(data), connectionId);
  });
}
