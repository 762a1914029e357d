import type {
  Anchor,
  Chains,
  Command,
  Die,
  Fair,
  Ruling,
  TableEvent,
  TableState,
  Verdict,
} from "../types.ts";
import { CHAIN_LENGTH, Chain, drawFace, fairDraw } from "./chain.ts";
import { Seeds } from "./seeds.ts";
import { addsUp } from "./total.ts";
import { ASKED_TOO_SOON, failed, unverified, verified, WRONG_ID, worst } from "./verdict.ts";

/** What was true when one of this client's commands first went out. */
interface SentCommand {
  type: string;
  seat: string | undefined;
  /** The id that must seed its dice. Unknown only if it answers a request that was never seen. */
  nonce: string | undefined;
  /** How many chains and seeds had been announced. */
  chains: number;
  seeds: number;
  inPublic: boolean;
  entersFaces: boolean;
}

const nonceOf = (event: TableEvent) => event.asked ?? event.command ?? "";
const REUSED = "This roll reuses dice that were already revealed, so it could be foreseen.";

const isHidden = (state: TableState | null, character: unknown) =>
  (state?.characters.get(`${character}`)?.visibility ?? "public") !== "public";

const publicDice = (event: TableEvent): Die[] =>
  (event.rolls ?? []).flatMap((roll) => (roll.secret || roll.entered ? [] : roll.dice));

/** Follows a table's hash chains and seeds, and judges each event's dice against them. */
export class Verifier {
  /** Every chain ever heard of, in that order. A chain keeps the first anchor heard for it. */
  #chains = new Map<string, Chain>();
  /** The chains that are not retired, the one in use first, and its last link. */
  #current: string[] = [];
  #used = 0;
  #seeds = new Seeds();
  #own = new Map<string, SentCommand>();
  /** The id of each of this client's commands that was held, by the request that holds it. */
  #held = new Map<string, string>();
  /** Faults that show only in an event's place in the log, by event id. */
  #orderFaults = new Map<string, Verdict>();
  #verdicts = new WeakMap<TableEvent, Verdict | null>();

  snapshot({ anchors = [], used = 0, last = "", seeds = [] }: Chains): void {
    this.#seeds.snapshot(seeds.map(({ hash }) => hash));
    this.#current = [];
    if (anchors[0]) this.#learn(anchors[0], used);
    this.#announce(anchors);
    this.#used = used;
    const chain = this.#chains.get(this.#current[0] ?? "");
    if (chain?.has(used, last)) chain.spent = Math.max(chain.spent, used);
  }

  /** Take the anchors that came with a page of history. They verify only past rolls. */
  addPastAnchors(anchors: readonly Anchor[]): void {
    for (const anchor of anchors) this.#learn(anchor, CHAIN_LENGTH);
  }

  sending(command: Command, state: TableState | null): void {
    if (this.#own.has(command.id)) return;
    const { type, id, visibility, secret, character, pending } = command;
    const open =
      !secret && type !== "use_draws" && (type !== "roll" || (visibility ?? "public") === "public");
    const answers = type === "approve" || type === "consent";
    this.#own.set(id, {
      type,
      seat: state?.seat.id,
      nonce: answers ? this.#heldId(`${pending}`, state) : id,
      chains: this.#chains.size,
      seeds: this.#seeds.announced,
      inPublic: (type === "roll" || !!character) && open && !isHidden(state, character),
      entersFaces: !!(command.ruling as Ruling | undefined)?.faces?.length,
    });
  }

  /** Take in the next event of the log. `before` is the state that it has not changed yet. */
  follow(event: TableEvent, before: TableState): void {
    if (event.epoch != null) {
      this.#current = [];
      this.#used = 0;
    }
    // The character may have been hidden while the command was on its way.
    const own = this.#ownOf(event);
    if (own && isHidden(before, event.character)) own.inPublic = false;
    if (event.type === "pending" && event.created && own && !event.asked) {
      this.#held.set(event.created, nonceOf(event));
    }
    // A link used with no visible dice counts as skipped, so the next roll fails the check.
    const withheld = event.off_stream && before.seat.role === "spectator";
    if (event.fair && (withheld || publicDice(event).length > 0)) {
      const fault = worst(this.#advance(event.fair), this.#checkHeld(event, before));
      if (fault) this.#orderFaults.set(event.id, fault);
    }
    // Last, so that an event's dice are never checked against an anchor that came with them.
    this.#announce(event.anchors ?? []);
    this.#seeds.follow(event);
    const verdict = this.verdict(event);
    // A snapshot can end what is known of its seed.
    if (event.seeds && verdict?.state === "failed") this.#orderFaults.set(event.id, verdict);
  }

  verdict(event: TableEvent): Verdict | null {
    let verdict = this.#verdicts.get(event);
    if (verdict === undefined) {
      verdict = worst(
        this.#checkOwn(event),
        this.#orderFaults.get(event.id),
        this.#checkFaces(event),
        this.#seeds.check(event, (nonce) => this.#own.get(nonce)?.seeds),
        this.#checkRolls(event),
      );
      this.#verdicts.set(event, verdict);
    }
    return verdict;
  }

  #announce(anchors: readonly Anchor[]): void {
    for (const anchor of anchors) {
      this.#learn(anchor, 0);
      this.#current.push(anchor.chain);
    }
  }

  #learn({ chain, anchor }: Anchor, missed: number): void {
    if (!this.#chains.has(chain)) this.#chains.set(chain, new Chain(anchor, missed));
  }

  #advance({ chain: name, n, link }: Fair): Verdict | null {
    const place = this.#current.indexOf(name);
    const chain = this.#chains.get(name);
    if (!chain) return failed("The server never announced that it had locked in these dice.");
    if (place < 0) return failed("These dice come from a batch that the server had retired.");
    const due =
      this.#used < CHAIN_LENGTH ? place === 0 && n === this.#used + 1 : place === 1 && n === 1;
    const reused = n <= chain.spent;
    // Carry on from here, so that one fault does not mark every later roll.
    this.#current.splice(0, place);
    this.#used = reused ? chain.spent : n;
    if (reused) return failed(REUSED);
    if (chain.has(n, link)) chain.spent = n;
    return due
      ? null
      : failed("The server skipped some of its locked-in dice, so it may have thrown away a roll.");
  }

  #heldId(pending: string, state: TableState | null): string | undefined {
    const id = this.#held.get(pending) ?? state?.pending.get(pending)?.command?.id;
    return typeof id === "string" ? id : undefined;
  }

  /** A command that waited for the GM or for helpers must roll with the id that it came with. */
  #checkHeld(event: TableEvent, before: TableState): Verdict | null {
    const ids = (event.patches ?? [])
      .filter(({ kind, after }) => kind === "pending" && !after)
      // An offer stores the command that asked for it, but is taken with a new command.
      .filter(({ id }) => before.pending.get(id)?.stage !== "offer")
      .filter(({ id }) => event.asked || before.pending.get(id)?.command?.type === event.type)
      .flatMap(({ id }) => this.#heldId(id, before) ?? []);
    return ids.length > 0 && !ids.includes(nonceOf(event)) ? WRONG_ID : null;
  }

  /** Ids are public, so another seat's command may have the same one as a finished one of ours. */
  #ownOf(event: TableEvent): SentCommand | undefined {
    const own = this.#own.get(event.command ?? "");
    return event.seat && event.seat !== own?.seat ? undefined : own;
  }

  #checkOwn(event: TableEvent): Verdict | null {
    const rolls = event.rolls ?? [];
    const sent = this.#ownOf(event);
    if (sent?.type === "roll" && sent.inPublic && (!rolls[0] || rolls.some((r) => r.secret))) {
      return failed("You asked for a public roll, but the server made it secret and uncheckable.");
    }
    if (sent && !sent.entersFaces && rolls.some((roll) => roll.entered)) {
      return failed("The server says that these faces were typed in, but your command had none.");
    }
    const drew = event.fair || event.seeds?.some(({ seq }) => seq === event.seq);
    if (drew && sent?.nonce && sent.nonce !== nonceOf(event)) return WRONG_ID;

    const asked = event.asked ? this.#own.get(event.asked) : sent;
    if (asked?.inPublic && rolls[0] && rolls.every((roll) => roll.secret)) {
      return unverified("You did not ask for secrecy, but the server marked these dice secret.");
    }
    if (asked && event.fair && [...this.#chains.keys()].indexOf(event.fair.chain) >= asked.chains) {
      return ASKED_TOO_SOON;
    }
    return null;
  }

  #checkFaces(event: TableEvent): Verdict | null {
    const dice = publicDice(event);
    if (dice.length === 0) return null;
    if (!event.fair) {
      return failed("This public roll came with no proof, so the server could have chosen it.");
    }
    const { chain: name, n, link } = event.fair;
    const chain = this.#chains.get(name);
    if (!/^[0-9a-f]{64}$/.test(link) || (chain && !chain.has(n, link))) {
      return failed("These are not the dice that the server had committed to.");
    }
    const draw = fairDraw(link, nonceOf(event));
    if (!dice.every(({ sides, face }) => face === drawFace(sides, draw))) {
      return failed("These are not the faces that the server's locked-in dice give.");
    }
    if (!chain) {
      return unverified(
        "The server did not send its record of these dice. " +
          "vttbridge verify can check them in an export.",
      );
    }
    if ((chain.served.get(n) ?? event.id) !== event.id) return failed(REUSED);
    chain.served.set(n, event.id);
    return verified(n > chain.missed);
  }

  #checkRolls({ rolls }: TableEvent): Verdict | null {
    const verdicts = (rolls ?? []).map((roll): Verdict | null => {
      const sound = addsUp(roll);
      if (sound === false) return failed(`The result of ${roll.formula} does not fit its dice.`);
      if (roll.dice.length === 0) return null;
      if (roll.entered) return unverified("The GM typed in dice that were rolled at the table.");
      return sound ? null : unverified(`This page cannot work out the total of ${roll.formula}.`);
    });
    return worst(...verdicts);
  }
}
