// The tray: a clear canvas over the whole window, on which dice are thrown. It is a bundle of its own.
import { Box2, MathUtils, OrthographicCamera, Scene, Vector2, WebGLRenderer } from "three";
import type { FullLook } from "../sdk/looks.ts";
import { DieView, MARKING_MS } from "./die.ts";
import { type Flight, flightsOf, poseAt } from "./flight.ts";
import { clearance, type Floor, REACH, scaled, sizeFor } from "./floor.ts";
import type { Handful } from "./plan.ts";

interface Throw {
  key: number;
  dice: DieView[];
  /** When it starts to fade. */
  leaves: number;
}

const FADE_MS = 400;
/** A die's radius, as a share of the window's shorter side. */
const SIZE = 0.094;
/** More would cost a large screen's GPU dearly, for little. */
const MAX_PIXELS = 2560 * 1440;

const spotOf = ({ flight, size }: DieView) => {
  const { x, y } = poseAt(flight, flight.to).position;
  return { at: new Vector2(x, y).multiplyScalar(size), reach: REACH * size };
};

export class Tray {
  #renderer: WebGLRenderer;
  #scene = new Scene();
  #throws: Throw[] = [];
  #covered: Box2[] = [];
  #scale = 1;
  #closing = new AbortController();
  #frame = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** Throws if the browser has no WebGL 2. `changed` is called when `ready` may have. */
  constructor(canvas: HTMLCanvasElement, changed: () => void) {
    this.#renderer = new WebGLRenderer({ canvas, alpha: true, antialias: true, depth: false });
    const reset = () => {
      const ratio = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (innerWidth * innerHeight)));
      this.#renderer.setDrawingBufferSize(innerWidth, innerHeight, ratio);
      this.#wake();
      changed();
    };
    const { signal } = this.#closing;
    canvas.addEventListener("webglcontextlost", reset, { signal });
    canvas.addEventListener("webglcontextrestored", reset, { signal });
    addEventListener("resize", reset, { signal });
    reset();
    // This die is never shown. It has the shaders compiled before the first throw, and keeps them.
    const piece = { kind: "20", label: "1", mark: "plain", markedAt: 0 } as const;
    const look = { colour: "white", ink: "black", dice: "gloss" } as const;
    const unseen = new DieView({ piece, poses: [], from: 0, to: 0 }, look, 1);
    this.#renderer.compile(unseen, new OrthographicCamera(), this.#scene);
  }

  /** Whether dice can be thrown now: WebGL is there, and so is room to read them. */
  get ready(): boolean {
    const lost = this.#renderer.getContext().isContextLost();
    return !lost && sizeFor(this.#floor([]), 1, this.#fullSize) > 0.4 * this.#fullSize;
  }

  /** Say what dice must keep off, and how large they are. Any that lie there now fade. */
  arrange(covered: DOMRect[], scale = 1): void {
    this.#scale = scale;
    this.#covered = covered.map(
      ({ left, right, top, bottom }) =>
        new Box2(new Vector2(left, innerHeight - bottom), new Vector2(right, innerHeight - top)),
    );
    const floor = this.#floor([]);
    const hidden = this.#throws.filter(({ dice }) =>
      dice.map(spotOf).some(({ at, reach }) => clearance(floor, at) < reach / 2),
    );
    this.keep((key) => !hidden.some((one) => one.key === key));
  }

  /** Times are those of `Date.now`. If the floor is full, the oldest throws make way. */
  throw(key: number, handfuls: Handful[], look: FullLook, leaves: number): void {
    // A hidden page draws no frames, so this cannot wait for one.
    this.#removeFaded(Date.now());
    const count = handfuls.flatMap(({ pieces }) => pieces).length;
    const size = sizeFor(this.#floor([]), count, this.#fullSize);
    const lying = this.#throws.filter((one) => one.leaves > Date.now());
    let flights: Flight[] | null = null;
    for (let gone = 0; size && !flights && gone <= lying.length; gone++) {
      flights = flightsOf(handfuls, scaled(this.#floor(lying.slice(gone)), 1 / size));
      if (flights) for (const old of lying.slice(0, gone)) old.leaves = Date.now();
    }
    if (!flights) return;
    const dice = flights.map((flight) => new DieView(flight, look, size));
    this.#scene.add(...dice);
    this.#throws.push({ key, dice, leaves });
    this.#wake();
  }

  /** Fade every throw but those that are wanted. */
  keep(wanted: (key: number) => boolean): void {
    const now = Date.now();
    for (const one of this.#throws.filter(({ key, leaves }) => leaves > now && !wanted(key))) {
      // Dice that are still to land would give away a result that has been taken back.
      one.leaves = one.dice.some(({ flight }) => flight.to > now) ? now - FADE_MS : now;
      this.#wake();
    }
  }

  close(): void {
    this.#closing.abort();
    this.#throws = [];
    this.#sleep();
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
  }

  get #fullSize(): number {
    return SIZE * this.#scale * Math.min(innerWidth, innerHeight);
  }

  #floor(throws: Throw[]): Floor {
    return {
      bounds: new Box2(new Vector2(), new Vector2(innerWidth, innerHeight)),
      covered: this.#covered,
      taken: throws.flatMap(({ dice }) => dice.map(spotOf)),
    };
  }

  #sleep(): void {
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#timer);
  }

  #wake = () => {
    this.#sleep();
    this.#frame = requestAnimationFrame(() => this.#draw(Date.now()));
  };

  #removeFaded(now: number): void {
    const faded = this.#throws.filter(({ leaves }) => now >= leaves + FADE_MS);
    for (const die of faded.flatMap(({ dice }) => dice)) die.dispose();
    this.#throws = this.#throws.filter((one) => !faded.includes(one));
  }

  #draw(now: number): void {
    this.#removeFaded(now);
    let next = Infinity;
    for (const { dice, leaves } of this.#throws) {
      const present = 1 - MathUtils.smoothstep(now, leaves, leaves + FADE_MS);
      for (const die of dice) {
        const { piece, from, to } = die.flight;
        const still = piece.mark === "plain" && !piece.grade ? to : piece.markedAt + MARKING_MS;
        die.update(now, present);
        next = Math.min(next, now < still ? from : leaves);
      }
    }
    // An empty canvas would still cost the browser a blend of every pixel.
    const lost = this.#renderer.getContext().isContextLost();
    this.#renderer.domElement.hidden = lost || this.#throws.length === 0;
    const camera = new OrthographicCamera(0, innerWidth, innerHeight, 0, -1e4, 1e4);
    this.#renderer.render(this.#scene, camera);
    if (next <= now) this.#wake();
    else if (next < Infinity) this.#timer = setTimeout(this.#wake, next - now);
  }
}
