// Makes a simulated throw end on the server's faces, flat, upright and in the clear.
import { MathUtils, Matrix4, Quaternion, Vector2, Vector3 } from "three";
import { aimFor, type Floor, handFor, nearestFree, REACH } from "./floor.ts";
import { flareOf } from "./marks.ts";
import { CENTRE_HEIGHT, type Pose, STEP_MS, simulate } from "./physics.ts";
import type { Handful, Piece } from "./plan.ts";
import { type Rest, solidOf } from "./solids.ts";
import { keepApart, type Resting, uncross } from "./spacing.ts";

export interface Flight {
  piece: Piece;
  /** Evenly spread over the time between `from` and `to`. */
  poses: Pose[];
  from: number;
  to: number;
}

const Z = new Vector3(0, 0, 1);
/** How far from upright a number may end, in radians. */
const ASKEW = 0.26;
const FLATTENING_STEPS = 30;
/** A throw that ends early is slowed by no more than this, or it would float. */
const SLOWEST = 1.25;

const most = <T>(all: T[], score: (one: T) => number) =>
  all.reduce((a, b) => (score(b) > score(a) ? b : a));

/** The rotation that takes z to `top` and y to `up`. */
const frame = (top: Vector3, up: Vector3) =>
  new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(up.clone().cross(top), up, top));

/** For each pose, the share of all the movement that is over by then. */
function progress(poses: Pose[]): number[] {
  let sum = 0;
  const sums = poses.map(({ position }, at) => {
    sum += position.distanceTo(poses[at - 1]?.position ?? position);
    return sum;
  });
  return sums.map((part) => part / sum);
}

/** The same tumble, ending on the piece's label at `spot`. */
function landed(poses: Pose[], { kind, label }: Piece, spot: Vector2, askew: number): Pose[] {
  const { rests, height, turned } = solidOf(kind);
  const last = poses.at(-1) as Pose;
  const inWorld = (direction: Vector3) => direction.clone().applyQuaternion(last.rotation);
  const fell = most(rests, ({ top }) => inWorld(top).z);
  const up = most(fell.ups, (one) => inWorld(one).y);
  const wanted = rests.find((rest) => rest.label === label) as Rest;
  // A symmetry of the solid: it looks the same at every step, but for its numbers.
  const swap = frame(fell.top, up).multiply(frame(wanted.top, wanted.ups[0] as Vector3).invert());
  const flatten = new Quaternion().setFromUnitVectors(inWorld(fell.top), Z);
  const { x, y } = inWorld(up).applyQuaternion(flatten);
  const turn = Math.atan2(x, y) + (turned ? Math.sign(askew) * turned : askew);
  const shift = new Vector3(spot.x - last.position.x, spot.y - last.position.y, 0);
  const shares = progress(poses);
  return poses.map(({ position, rotation }, at) => {
    const share = shares[at] as number;
    const ending = MathUtils.smoothstep(at + 1, poses.length - FLATTENING_STEPS, poses.length);
    const moved = position.clone().addScaledVector(shift, share);
    return {
      position: moved.setZ(moved.z + (height - last.position.z) * ending),
      rotation: new Quaternion()
        .setFromAxisAngle(Z, turn * share)
        .multiply(new Quaternion().slerp(flatten, ending))
        .multiply(rotation)
        .multiply(swap),
    };
  });
}

/** A d100's dice have one shape, so the tens can take whichever path ends further left. */
function tensFirst(pieces: Piece[], resting: Resting[]): Resting[] {
  return resting.map((own, at) => {
    const kind = pieces[at]?.kind;
    const side = kind === "tens" ? 1 : kind === "units" ? -1 : 0;
    const other = resting[at + side] as Resting;
    return side * (own.spot.x - other.spot.x) > 0 ? other : own;
  });
}

/** For each piece in turn, the free spot nearest to the one that it wants. */
function placed(pieces: Piece[], room: Floor, wanted: Vector2[]): Vector2[] | null {
  const floor = { ...room, taken: [...room.taken] };
  for (const [at, piece] of pieces.entries()) {
    const bounds = floor.bounds.clone().expandByScalar(REACH - flareOf(piece));
    const spot = nearestFree(floor, wanted[at] as Vector2);
    if (!spot) return null;
    // Room for its flare is worth only a short way.
    const inward = nearestFree({ ...floor, bounds }, spot) ?? spot;
    const near = inward.distanceTo(spot) < 2 * flareOf(piece);
    floor.taken.push({ at: near ? inward : spot, reach: REACH });
  }
  return floor.taken.slice(room.taken.length).map(({ at }) => at);
}

/** Where a handful lies: about where it fell, if all of it then fits on that side of the cards. */
function spotsFor(pieces: Piece[], paths: Pose[][], floor: Floor, aim: Vector2): Vector2[] | null {
  // One that was knocked far away would seem to belong to another throw.
  const furthest = REACH * (0.7 + 0.8 * pieces.length ** 0.5);
  const fallen = paths.map((poses) => {
    const { x, y } = (poses.at(-1) as Pose).position;
    return new Vector2(x, y).sub(aim).clampLength(0, furthest).add(aim);
  });
  const beyondCards = (spot: Vector2) =>
    floor.covered.some((box) => box.containsPoint(spot.clone().lerp(aim, 0.5)));
  const scattered = placed(pieces, floor, fallen);
  if (scattered && !scattered.some(beyondCards)) return scattered;
  // Dice that are packed from a corner leave no gaps.
  const { min, max } = floor.bounds;
  const corner = new Vector2(2 * aim.x < min.x + max.x ? min.x : max.x, max.y);
  return placed(
    pieces,
    floor,
    pieces.map(() => corner),
  );
}

/** How each die of these handfuls moves, or null if the floor has no room for them all. */
export function flightsOf(handfuls: Handful[], room: Floor, random = Math.random): Flight[] | null {
  const floor = { ...room, taken: [...room.taken] };
  const first = aimFor(floor, handfuls.flatMap(({ pieces }) => pieces).length);
  const flights: Flight[] = [];
  for (const { pieces, from, to } of handfuls) {
    // Later dice land beside the first, and come the short way.
    const beside = floor.taken.length > room.taken.length ? floor.taken.at(-1)?.at : undefined;
    const aim = nearestFree(floor, beside ?? first);
    if (!aim) return null;
    const hand = handFor(floor, aim, beside ? 5 : 11, random);
    const solids = pieces.map(({ kind }) => solidOf(kind));
    const lying = floor.taken.map(({ at }) => new Vector3(at.x, at.y, CENTRE_HEIGHT));
    const paths = simulate(solids, floor, hand, aim, random);
    const spots = spotsFor(pieces, paths, floor, aim);
    if (!spots) return null;
    floor.taken.push(...spots.map((at) => ({ at, reach: REACH })));
    const resting = paths.map((poses, at) => ({ poses, spot: spots[at] as Vector2 }));
    // A spot has room only for the flare that it was chosen for.
    const flares = pieces.map(flareOf);
    for (const flare of new Set(flares)) uncross(resting.filter((_, at) => flares[at] === flare));
    const thrown = tensFirst(pieces, resting).map(({ poses, spot }, at) => {
      const piece = pieces[at] as Piece;
      return {
        piece,
        poses: landed(poses, piece, spot, (2 * random() - 1) * ASKEW),
        from,
        to: Math.min(to, from + poses.length * STEP_MS * SLOWEST),
      };
    });
    keepApart(
      thrown.map(({ poses }) => poses.map(({ position }) => position)),
      lying,
    );
    flights.push(...thrown);
  }
  return flights;
}

export function poseAt({ poses, from, to }: Flight, now: number): Pose {
  const step = (now >= to ? 1 : Math.max(0, (now - from) / (to - from))) * (poses.length - 1);
  const [before, after] = [poses[Math.floor(step)] as Pose, poses[Math.ceil(step)] as Pose];
  return {
    position: before.position.clone().lerp(after.position, step % 1),
    rotation: before.rotation.clone().slerp(after.rotation, step % 1),
  };
}
