// The scheduler's sources of events. Each feed returns a function that stops it.
import { type Credentials, connect, type Table, type TableState } from "../sdk/index.ts";
import { lookUpIn } from "./lookups.ts";
import { type Options, writtenIn } from "./options.ts";
import { SAMPLE_NATURALS, SAMPLE_PARTY, SAMPLES, TEST_CARD } from "./samples.ts";
import { partyOf, type Scheduler } from "./scheduler.ts";
import { unaired } from "./unaired.ts";

const SAMPLE_MS = 3500;
const WRONG_SEAT =
  "This is a GM's or a player's link, which can see secrets. " +
  "Use the overlay link from the GM's page instead.";

export function sampleFeed(scheduler: Scheduler, draw: () => void): () => void {
  let played = 0;
  const play = () => {
    const sample = SAMPLES[played++ % SAMPLES.length];
    if (sample) scheduler.add(Date.now(), ...sample);
    draw();
  };
  scheduler.naturals = SAMPLE_NATURALS;
  scheduler.add(Date.now(), SAMPLE_PARTY);
  play();
  const timer = setInterval(play, SAMPLE_MS);
  return () => clearInterval(timer);
}

/** Tell the builder which options this page's link fixes, on each connection and each change. */
function reportLink(table: Table): () => void {
  let reported = "{}";
  function report() {
    const written = Object.entries(writtenIn(location.hash));
    const link = Object.fromEntries(written.map(([name, text]) => [name, text.slice(0, 20)]));
    if (table.status.state !== "online") reported = "{}";
    else if (table.state?.seat.overlay && reported !== JSON.stringify(link)) {
      reported = JSON.stringify(link);
      table.ask({ type: "report_overlay", link }).catch(() => {});
    }
  }
  table.on("change", report);
  addEventListener("hashchange", report);
  return () => removeEventListener("hashchange", report);
}

interface Hooks {
  draw(): void;
  giveUp(why: string): void;
  /** Called with the overlay's stored settings before anything that they apply to. */
  store(options: Partial<Options>): void;
}

export function tableFeed(
  credentials: Credentials,
  scheduler: Scheduler,
  { draw, giveUp, store }: Hooks,
): () => void {
  const table = connect(credentials);
  lookUpIn(table, scheduler);
  const stopReporting = reportLink(table);
  // Only the server's filter for spectators is trusted to keep secrets off a stream.
  const publicParty = () => (table.state?.seat.role === "spectator" ? partyOf(table.state) : null);

  /** What comes while the first scores are being worked out waits here, with the time it came. */
  let early: (() => void)[] | null = null;
  const inTurn = (step: () => void) => (early ? early.push(step) : step());

  async function rewind(state: TableState) {
    early = [];
    // If the past cannot be read, the bar stays empty until the video has caught up.
    const { opening, steps } = await unaired(table, state, scheduler.options.delay).catch(() => ({
      opening: new Map(),
      steps: [],
    }));
    scheduler.add(Number.NEGATIVE_INFINITY, opening);
    for (const { at, party, event } of steps) {
      scheduler.add(at, party, { event, verdict: null }, false);
    }
    for (const step of early) step();
    early = null;
    draw();
  }

  table.on("snapshot", () => {
    const [now, { state }] = [Date.now(), table];
    if (!state || !publicParty()) return;
    store(state.overlay);
    if (scheduler.options.delay && !scheduler.party && !early) rewind(state);
    inTurn(() => scheduler.snapshot(now, { ...state, characters: partyOf(state) }));
  });
  table.on("event", (event, { live }) => {
    const [now, party] = [Date.now(), publicParty()];
    if (!party) return;
    inTurn(() => scheduler.add(now, party, { event, verdict: table.verdict(event) }, live));
  });
  table.on("cue", (action) => {
    if (action === "test") scheduler.test(Date.now(), TEST_CARD);
    else if (action === "clear") inTurn(() => scheduler.clear());
    draw();
  });
  const ignoreChanges = table.on("change", () => {
    store(table.state?.overlay ?? {});
    if (table.state && !publicParty()) {
      stop();
      giveUp(WRONG_SEAT);
    } else if (table.status.state === "closed") {
      giveUp(table.status.message ?? "The connection was closed.");
    }
    inTurn(() => table.state && scheduler.takeOff(table.state.offStream));
    // The server ends a pause after the events that it held, so any undo among them is in time.
    if (table.state?.paused) scheduler.pause();
    else scheduler.resume(Date.now());
    draw();
  });

  function stop() {
    ignoreChanges();
    stopReporting();
    table.close();
  }
  return stop;
}
