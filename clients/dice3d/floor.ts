// Where there is room for dice. The floor is the screen, with y up.
import { Box2, Vector2 } from "three";

export interface Floor {
  bounds: Box2;
  /** Cards and bars. */
  covered: Box2[];
  /** Dice that are there already, or on their way. */
  taken: { at: Vector2; reach: number }[];
}

/** No die, with its badge, reaches further than this from its centre. A d20's radius is about 1. */
export const REACH = 1.3;
/** Dice pack badly in a strip, so only this share of its length is counted on. */
const STRIP_SHARE = 0.85;

/** The distance from a point to the nearest thing that a die must keep off. */
export function clearance({ bounds: { min, max }, covered, taken }: Floor, point: Vector2): number {
  return Math.min(
    point.x - min.x,
    max.x - point.x,
    point.y - min.y,
    max.y - point.y,
    ...covered.map((box) => box.distanceToPoint(point)),
    ...taken.map(({ at, reach }) => at.distanceTo(point) - reach),
  );
}

export const scaled = ({ bounds, covered, taken }: Floor, by: number): Floor => {
  const box = ({ min, max }: Box2) =>
    new Box2(min.clone().multiplyScalar(by), max.clone().multiplyScalar(by));
  return {
    bounds: box(bounds),
    covered: covered.map(box),
    taken: taken.map(({ at, reach }) => ({ at: at.clone().multiplyScalar(by), reach: reach * by })),
  };
};

/** The point of a grid over the floor that scores most, unless all score minus infinity. */
function best(floor: Floor, step: number, score: (point: Vector2) => number): Vector2 | null {
  const { min, max } = floor.bounds;
  const point = new Vector2();
  let [found, most]: [Vector2 | null, number] = [null, -Infinity];
  for (point.x = min.x; point.x <= max.x; point.x += step) {
    for (point.y = min.y; point.y <= max.y; point.y += step) {
      const scored = score(point);
      if (scored > most) [found, most] = [point.clone(), scored];
    }
  }
  return found;
}

/** The place nearest to `wanted` where a die can lie, if there is any. */
export function nearestFree(floor: Floor, wanted: Vector2): Vector2 | null {
  if (clearance(floor, wanted) >= REACH) return wanted;
  return best(floor, REACH / 4, (point) =>
    clearance(floor, point) < REACH ? -Infinity : -point.distanceTo(wanted),
  );
}

/** Where to aim a throw: near the middle, but well away from other throws. */
export function aimFor(floor: Floor, count: number): Vector2 {
  const middle = floor.bounds.getCenter(new Vector2());
  const wanted = REACH * (2.6 + Math.sqrt(count));
  const score = (point: Vector2) =>
    Math.min(clearance(floor, point), wanted) - 0.1 * point.distanceTo(middle);
  return best(floor, REACH / 2, score) ?? middle;
}

/** A point at the screen's edge to throw from, with as little as can be between it and `aim`. */
export function handFor(floor: Floor, aim: Vector2, far: number, random: () => number): Vector2 {
  const inTheWay = { ...floor, bounds: floor.bounds.clone().expandByScalar(1000) };
  const lanes = Array.from({ length: 16 }, (_, at) => {
    const step = new Vector2(0.5, 0).rotateAround(new Vector2(), ((at + random()) * Math.PI) / 8);
    const hand = aim.clone();
    let blocked = 0;
    while (floor.bounds.containsPoint(hand.add(step))) {
      blocked += Math.max(0, 2 * REACH - clearance(inTheWay, hand));
    }
    return { hand, cost: 3 * blocked + Math.abs(hand.distanceTo(aim) - far) + 3 * random() };
  });
  return lanes.reduce((a, b) => (b.cost < a.cost ? b : a)).hand;
}

/** How far the floor is free from `point`, both ways along `step`. */
function span(floor: Floor, point: Vector2, step: Vector2): number {
  let steps = 0;
  for (const way of [1, -1]) {
    const at = point.clone();
    while (clearance(floor, at.addScaledVector(step, way)) > 0) steps++;
  }
  return steps * step.length();
}

/** The largest radius, up to `full`, at which this many dice have room to scatter. */
export function sizeFor(floor: Floor, count: number, full: number): number {
  const { x, y } = floor.bounds.getSize(new Vector2());
  const step = Math.max(x, y, 1) / 80;
  const roomiest = best(floor, step, (point) => clearance(floor, point));
  const width = roomiest ? 2 * clearance(floor, roomiest) : 0;
  if (!roomiest || width <= 0) return 0;
  // The room beside the cards may be a strip, much longer than it is wide.
  const spans = [new Vector2(step, 0), new Vector2(0, step)].map((way) =>
    span(floor, roomiest, way),
  );
  const side = Math.sqrt(width * Math.max(width, STRIP_SHARE * Math.max(...spans)));
  const scattered = side / (2 * REACH * (0.4 + 1.15 * Math.sqrt(count)));
  return Math.min(full / count ** 0.16, scattered, width / (2.5 * REACH));
}
