import type { Entity, Patch, TableEvent, TableState, Welcome } from "./types.ts";

const MAPS = {
  seat: "seats",
  character: "characters",
  dossier: "dossiers",
  item: "items",
  shop: "shops",
  pending: "pending",
  draw: "draws",
  saved_roll: "savedRolls",
  night: "nights",
  overlay: "overlays",
} as const;

/** Entities that only mark an event, whose `seq` is their id. */
const MARKS = { undone: "undone", revealed: "revealed", off_stream: "offStream" } as const;

type Draft = { -readonly [K in keyof TableState]: TableState[K] };

/** Each collection is copied when it is first touched. Kinds that it does not know are passed over. */
function patched(state: TableState, seq: number, patches: readonly Patch[]): TableState {
  const next: Draft = { ...state, seq };
  for (const { kind, id, after } of patches) {
    if (after?.kind === "campaign") next.campaign = after;
    else if (after?.kind === "clock") next.clock = after;
    else if (kind === "party") next.party = after?.kind === "party" ? after : null;
    else if (Object.hasOwn(MARKS, kind)) {
      const name = MARKS[kind as keyof typeof MARKS];
      if (next[name] === state[name]) next[name] = new Set(state[name]);
      (next[name] as Set<number>)[after ? "add" : "delete"](Number(id));
    } else if (Object.hasOwn(MAPS, kind)) {
      const name = MAPS[kind as keyof typeof MAPS];
      const maps = next as Record<typeof name, unknown> as Record<typeof name, Map<string, Entity>>;
      if (next[name] === state[name]) maps[name] = new Map(maps[name]);
      if (after) maps[name].set(id, after);
      else maps[name].delete(id);
    }
  }
  next.seat = next.seats.get(next.seat.id) ?? next.seat;
  return next;
}

export const applied = (state: TableState, event: TableEvent) =>
  patched(
    event.restore ? { ...state, restore: event.restore } : state,
    event.seq,
    event.patches ?? [],
  );

export function fromSnapshot(
  { head, table, system, address, seat, restore, overlay }: Welcome,
  entities: readonly Entity[],
  present: ReadonlySet<string>,
  paused = false,
): TableState {
  const empty: TableState = {
    seq: head,
    table,
    system,
    address,
    seat,
    campaign: { kind: "campaign", id: "only", name: "", system, rules: {} },
    clock: { kind: "clock", id: "only" },
    party: null,
    seats: new Map(),
    characters: new Map(),
    dossiers: new Map(),
    items: new Map(),
    shops: new Map(),
    pending: new Map(),
    draws: new Map(),
    savedRolls: new Map(),
    nights: new Map(),
    overlays: new Map(),
    openOverlays: {},
    overlay: overlay ?? {},
    undone: new Set(),
    revealed: new Set(),
    offStream: new Set(),
    present,
    paused,
    restore: restore ?? null,
  };
  const patches = entities.map((after) => ({ kind: after.kind, id: after.id, after }));
  return patched(empty, head, patches);
}
