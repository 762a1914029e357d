// Throws a handful unseen, and records how each die moved.
import { Body, Box, ConvexPolyhedron, Plane, type Shape, Sphere, Vec3, World } from "cannon-es";
import { Quaternion, Vector2, Vector3 } from "three";
import { clearance, type Floor, REACH } from "./floor.ts";
import type { Solid } from "./solids.ts";

export interface Pose {
  position: Vector3;
  rotation: Quaternion;
}

export const STEP_MS = 1000 / 120;
/** About how high the centre of a die at rest is. */
export const CENTRE_HEIGHT = 0.6;
const MAX_STEPS = 330;
const GRAVITY = 42;
/** Between dice as they leave the hand. */
const SPACING = 2.2 * REACH;

// Corners meet only the floor. Dice meet all else as balls, which is cheap and leaves none cocked.
const [CORNERS, BALLS] = [1, 2];
function meeting(group: number, shape: Shape): Shape {
  shape.collisionFilterGroup = shape.collisionFilterMask = group;
  return shape;
}

function hullOf({ faces, bevel, height }: Solid): ConvexPolyhedron {
  const corners = [...new Set(faces.flatMap((face) => face.corners))];
  return new ConvexPolyhedron({
    vertices: corners.map(({ x, y, z }) => new Vec3(x, y, z).scale(height / (height - bevel))),
    faces: faces.map((face) => face.corners.map((corner) => corners.indexOf(corner))),
  });
}

function worldOf({ bounds, covered, taken }: Floor, hands: Vector2[]): World {
  const world = new World({ gravity: new Vec3(0, 0, -GRAVITY) });
  // cannon-es limits friction for each step, not each second, so this is a firm grip.
  Object.assign(world.defaultContactMaterial, { friction: 0.004, restitution: 0.58 });
  world.defaultContactMaterial.contactEquationStiffness = 1e8;
  const fix = (shape: Shape, { x, y }: Vector2, z = 0) => {
    const body = new Body({ shape, position: new Vec3(x, y, z) });
    world.addBody(body);
    return body;
  };
  fix(meeting(CORNERS, new Plane()), new Vector2());
  for (const [at, x, y] of [
    [bounds.min, 1, 0],
    [bounds.min, 0, 1],
    [bounds.max, -1, 0],
    [bounds.max, 0, -1],
  ] as const) {
    // The dice come in through any wall that they start behind.
    if (hands.some((hand) => (hand.x - at.x) * x + (hand.y - at.y) * y < REACH)) continue;
    const wall = fix(meeting(BALLS, new Plane()), at);
    wall.quaternion.setFromVectors(Vec3.UNIT_Z, new Vec3(x, y, 0));
  }
  for (const box of covered) {
    if (hands.some((hand) => box.distanceToPoint(hand) < REACH)) continue;
    const { x, y } = box.getSize(new Vector2());
    fix(meeting(BALLS, new Box(new Vec3(x / 2, y / 2, 20))), box.getCenter(new Vector2()));
  }
  for (const { at, reach } of taken)
    fix(meeting(BALLS, new Sphere(0.9 * reach)), at, CENTRE_HEIGHT);
  return world;
}

/** Each die's poses, one for each step, from `hand` until it lies still somewhere near `aim`. */
export function simulate(
  solids: Solid[],
  floor: Floor,
  hand: Vector2,
  aim: Vector2,
  random: () => number,
): Pose[][] {
  const about = (size: number) => (2 * random() - 1) * size;
  const ahead = aim.clone().sub(hand).normalize();
  // In a narrow strip they come one behind another.
  const lanes = Math.max(1, Math.floor(clearance({ ...floor, taken: [] }, aim) / (0.5 * SPACING)));
  const abreast = Math.min(lanes, Math.ceil(Math.sqrt(solids.length)));
  const rows = Math.ceil(solids.length / abreast);
  const places = solids.map((_, at) => {
    const across = (at % abreast) - (abreast - 1) / 2 + about(0.08);
    const back = Math.floor(at / abreast) + about(0.08);
    const { x, y } = ahead;
    return new Vector2(-back * x - across * y, -back * y + across * x).multiplyScalar(SPACING);
  });
  const starts = places.map((place) => place.clone().add(hand));
  const inSight = floor.bounds.clone().expandByScalar(1.5 * REACH);
  while (starts.some((start) => inSight.containsPoint(start))) {
    for (const start of starts) start.addScaledVector(ahead, -0.5);
  }
  const world = worldOf(floor, starts);
  const dice = solids.map((solid, at) => {
    const [place, start] = [places[at], starts[at]] as [Vector2, Vector2];
    const goal = aim
      .clone()
      .addScaledVector(place, 0.8)
      .addScaledVector(ahead, rows - 1);
    const { x, y } = goal
      .clone()
      .sub(start)
      .multiplyScalar(1.5 + about(0.1));
    const body = new Body({
      mass: 1,
      position: new Vec3(start.x, start.y, 4.4 + about(0.8)),
      velocity: new Vec3(x, y, about(3)),
      angularVelocity: new Vec3(-17 * ahead.y + about(7), 17 * ahead.x + about(7), about(7)),
    });
    body.quaternion.set(about(1), about(1), about(1), about(1)).normalize();
    body
      .addShape(meeting(CORNERS, hullOf(solid)))
      .addShape(meeting(BALLS, new Sphere(0.9 * REACH)));
    // cannon-es would take the inertia from the box round both shapes.
    body.invInertia.set(3, 3, 3);
    body.updateInertiaWorld(true);
    world.addBody(body);
    return { body, goal, poses: [] as Pose[] };
  });

  for (let step = 0, still = 0; step < MAX_STEPS && still < 6; step++) {
    still++;
    for (const { body, goal, poses } of dice) {
      const { position, quaternion, velocity, angularVelocity } = body;
      poses.push({
        position: new Vector3().copy(position),
        rotation: new Quaternion(...quaternion.toArray()),
      });
      // A round die would roll on and on, so one that is about to pass its goal meets more drag.
      const left = (goal.x - position.x) * ahead.x + (goal.y - position.y) * ahead.y;
      const speed = velocity.x * ahead.x + velocity.y * ahead.y;
      const braking = speed > 2.6 * Math.max(left, 0) + 2 || step > 170;
      body.linearDamping = body.angularDamping = braking ? 0.97 : 0.05;
      if (velocity.length() + angularVelocity.length() > 0.4) still = 0;
    }
    world.step(STEP_MS / 1000);
  }
  return dice.map(({ poses }) => poses);
}
