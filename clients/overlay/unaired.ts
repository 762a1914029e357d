// A page that loads behind delayed video must start from the scores that the video has reached.
import type { HistoryPage, Table, TableEvent, TableState } from "../sdk/index.ts";
import { type Party, partyOf } from "./scheduler.ts";

/** The scores after an event, and when the server sent it, by this page's clock. */
interface Step {
  at: number;
  event: TableEvent;
  party: Party;
}

/** History has no patches, so a character's former condition is unknown and left out. */
function partyBefore({ changes, created, access, character }: TableEvent, after: Party): Party {
  const party = new Map(after);
  for (const change of changes ?? []) {
    const { character: id, field, before, item, label, before_text: text, burden } = change;
    const moved = !item && party.get(id);
    if (!moved) continue;
    const words = { ...moved.words, ...(label && { [field]: { label, text, burden } }) };
    party.set(id, { ...moved, condition: "", scores: { ...moved.scores, [field]: before }, words });
  }
  party.delete(created ?? "");
  // It may have been secret until now.
  if (access) party.delete(character ?? "");
  return party;
}

/** The scores as they were `delay` seconds before `state`, and the steps since, oldest first. */
export async function unaired(table: Table, state: TableState, delay: number) {
  const steps: Step[] = [];
  let party = partyOf(state);
  let before: number | null = state.seq + 1;
  while (before !== null) {
    const query = { type: "history", before, limit: 500, within: Math.ceil(delay) } as const;
    const page: HistoryPage = await table.ask(query);
    for (const [place, event] of page.events.entries()) {
      steps.push({ at: Date.now() - (page.ages?.[place] ?? 0), event, party });
      party = partyBefore(event, party);
    }
    before = page.before;
  }
  return { opening: party, steps: steps.reverse() };
}
