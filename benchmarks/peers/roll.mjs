import { randomInt, randomUUID } from "node:crypto";

// A peer has no seats and no hash chain. These keep its event as large as vttbridge's.
const SEAT = "0".repeat(13);
const CHAIN = "0".repeat(17);
const LINK = "0".repeat(64);

export function rollEvent(seq, command) {
  const dice = [1, 2, 3, 4].map(() => ({ sides: 6, face: randomInt(1, 7) }));
  return {
    seq,
    id: randomUUID().slice(-16),
    type: "roll",
    at: Date.now(),
    command: command.id,
    seat: SEAT,
    by: "Player",
    rolls: [{ formula: command.formula, total: dice.reduce((sum, d) => sum + d.face, 3), dice }],
    fair: { chain: CHAIN, n: seq, link: LINK },
    formula: command.formula,
  };
}

export function eventsMessage(event) {
  return { cursor: `${event.seq}-${event.id}`, events: [event] };
}
