// Each kind of die as a convex solid, and what is written where. A d20 has a radius of 1.
import { Matrix3, Plane, Vector3 } from "three";
import type { Kind } from "./plan.ts";

/** Text on a face. `at` and `up` are in the die's own space, and `height` is of the numerals. */
export interface Inscription {
  text: string;
  at: Vector3;
  up: Vector3;
  height: number;
}

export interface Face {
  normal: Vector3;
  /** From the centre of the die. */
  distance: number;
  /** Anticlockwise, and set in by the bevel. Neighbouring faces share these objects. */
  corners: Vector3[];
  inscriptions: Inscription[];
}

/** A way to lie flat. */
export interface Rest {
  label: string;
  /** What points at the ceiling. */
  top: Vector3;
  /** The directions that the solid's symmetry makes alike. The first is the top of the text. */
  ups: Vector3[];
}

export interface Solid {
  faces: Face[];
  rests: Rest[];
  bevel: number;
  /** Of its centre above the floor, at rest. */
  height: number;
  /** Only the result is written higher than this above the centre. */
  resultAbove: number;
  /** The angle from overhead at which it reads best. */
  lean: number;
  /** How far from upright it ends, if it would look flat when seen square on. */
  turned?: number;
}

const PHI = (1 + Math.sqrt(5)) / 2;
const NEAR = 1e-6;

const range = (count: number) => Array.from({ length: count }, (_, at) => at);
const numbers = (count: number) => range(count).map((at) => String(at + 1));
const either = (value: number) => (value ? [value, -value] : [0]);
const signed = (x: number, y: number, z: number) =>
  either(x).flatMap((a) =>
    either(y).flatMap((b) => either(z).map((c) => new Vector3(a, b, c).normalize())),
  );
const cycled = (x: number, y: number, z: number) => [
  ...signed(x, y, z),
  ...signed(y, z, x),
  ...signed(z, x, y),
];
const around = (turn: number, z: number) =>
  new Vector3(Math.cos(turn * 2 * Math.PI), Math.sin(turn * 2 * Math.PI), z).normalize();
const along = (direction: Vector3, normal: Vector3) =>
  direction.clone().projectOnPlane(normal).normalize();

/** The faces of the solid that these planes enclose. */
function facesOf(sides: [Vector3, number][], bevel: number): Face[] {
  const planes = sides.map(([normal, distance]) => new Plane(normal, bevel - distance));
  const corners: Vector3[] = [];
  for (const [i, a] of planes.entries()) {
    for (const [j, b] of planes.slice(0, i).entries()) {
      for (const c of planes.slice(0, j)) {
        const normals = new Matrix3().fromArray([...a.normal, ...b.normal, ...c.normal]);
        if (Math.abs(normals.determinant()) < NEAR) continue;
        const point = new Vector3(-a.constant, -b.constant, -c.constant);
        point.applyMatrix3(normals.transpose().invert());
        const inside = planes.every((plane) => plane.distanceToPoint(point) < NEAR);
        if (inside && corners.every((old) => old.distanceTo(point) > NEAR)) corners.push(point);
      }
    }
  }
  return planes.map((plane) => {
    const { normal } = plane;
    const own = corners.filter((corner) => plane.distanceToPoint(corner) > -NEAR);
    const furthest = own.reduce((a, b) => (b.length() > a.length() + NEAR ? b : a));
    const x = along(furthest, normal);
    const y = normal.clone().cross(x);
    const angle = (corner: Vector3) => Math.atan2(-corner.dot(y) - NEAR, -corner.dot(x));
    own.sort((a, b) => angle(a) - angle(b));
    return { normal, distance: bevel - plane.constant, corners: own, inscriptions: [] };
  });
}

/** Reorders directions so that the first is opposite the last, as 1 is opposite 20. */
function opposed(normals: Vector3[]): Vector3[] {
  const half = normals
    .filter((normal) => normal.dot(new Vector3(1, 0.1, 0.01)) > 0)
    .map((normal, at) => (at % 2 ? normal.clone().negate() : normal));
  return [...half, ...half.map((normal) => normal.clone().negate()).reverse()];
}

const toCorners = ({ corners, normal }: Face) => corners.map((corner) => along(corner, normal));
const toEdges = (face: Face) =>
  toCorners(face).map((up) => up.applyAxisAngle(face.normal, Math.PI / face.corners.length));
const toTip = (face: Face) => toCorners(face).slice(0, 1);

interface Design {
  normals: Vector3[];
  labels: string[];
  height: number;
  bevel: number;
  /** The height of one numeral, and of a pair. */
  text: [number, number];
  /** How far the text sits above the middle of its face. */
  raised?: number;
  ups?: (face: Face) => Vector3[];
  /** Faces that it never rests on. */
  rim?: [Vector3, number][];
  lean?: number;
}

function readOnTop(design: Design): Solid {
  const { labels, height, bevel, text, raised = 0, ups = toCorners, lean = 0.2 } = design;
  const sides = opposed(design.normals).map((normal): [Vector3, number] => [normal, height]);
  const faces = facesOf([...sides, ...(design.rim ?? [])], bevel);
  const rests = faces.slice(0, labels.length).map((face, place): Rest => {
    const label = labels[place] as string;
    const up = ups(face)[0] as Vector3;
    face.inscriptions.push({
      text: labels.length >= 10 && /^[69]$/.test(label) ? `${label}_` : label,
      at: face.normal.clone().multiplyScalar(height).addScaledVector(up, raised),
      up,
      height: text[label.length > 1 ? 1 : 0],
    });
    return { label, top: face.normal, ups: ups(face) };
  });
  return { faces, rests, bevel, height, resultAbove: height - 0.02, lean };
}

/** A d4 has a corner on top, so each face has three numbers, and the upright one counts. */
function d4(): Solid {
  const [height, bevel] = [0.47, 0.085];
  const normals = signed(1, 1, 1).filter(({ x, y, z }) => x * y * z > 0);
  const faces = facesOf(
    normals.map((normal) => [normal, height]),
    bevel,
  );
  const rests = faces.map((base, place): Rest => {
    const [label, top] = [String(place + 1), base.normal.clone().negate()];
    for (const { normal, inscriptions } of faces.filter((face) => face !== base)) {
      const up = along(top, normal);
      const at = normal.clone().multiplyScalar(height).addScaledVector(up, 0.43);
      inscriptions.push({ text: label, at, up, height: 0.54 });
    }
    return { label, top, ups: toCorners(base) };
  });
  return { faces, rests, bevel, height, resultAbove: 0.27, lean: 0.62, turned: 0.4 };
}

const cube = (labels: string[]) =>
  readOnTop({
    normals: cycled(1, 0, 0),
    labels,
    height: 0.66,
    bevel: 0.16,
    text: [0.8, 0.8],
    ups: toEdges,
    lean: 0.36,
  });

const d10 = (labels: string[]) =>
  readOnTop({
    normals: range(10).map((at) => around(at / 10, at % 2 ? 0.86 : -0.86)),
    labels,
    height: 0.72,
    bevel: 0.08,
    text: [0.56, 0.45],
    raised: -0.1,
    ups: toTip,
  });

const MAKERS: Record<Kind, () => Solid> = {
  4: d4,
  6: () => cube(numbers(6)),
  8: () =>
    readOnTop({
      normals: signed(1, 1, 1),
      labels: numbers(8),
      height: 0.66,
      bevel: 0.08,
      text: [0.66, 0.66],
      raised: 0.04,
      lean: 0.3,
    }),
  10: () => d10(numbers(10)),
  12: () =>
    readOnTop({
      normals: cycled(0, 1, PHI),
      labels: numbers(12),
      height: 0.84,
      bevel: 0.09,
      text: [0.62, 0.54],
    }),
  20: () =>
    readOnTop({
      normals: [...signed(1, 1, 1), ...cycled(0, 1 / PHI, PHI)],
      labels: numbers(20),
      height: 0.92,
      bevel: 0.085,
      text: [0.5, 0.41],
      raised: -0.02,
      lean: 0.1,
    }),
  tens: () => d10(range(10).map((at) => `${at}0`)),
  units: () => d10(range(10).map(String)),
  F: () => cube(["+", "-", "", "", "-", "+"]),
  C: () => {
    const coin = readOnTop({
      normals: signed(0, 0, 1),
      labels: ["H", "T"],
      height: 0.12,
      bevel: 0.06,
      text: [0.82, 0.82],
      rim: range(24).map((at) => [around(at / 24, 0), 0.92]),
      lean: 0.42,
    });
    for (const { inscriptions } of coin.faces) {
      if (inscriptions[0]) inscriptions.push({ ...inscriptions[0], text: "○", height: 0.3 });
    }
    return coin;
  },
};

const made: Partial<Record<Kind, Solid>> = {};

export function solidOf(kind: Kind): Solid {
  made[kind] ??= MAKERS[kind]();
  return made[kind];
}
