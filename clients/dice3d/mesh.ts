// A solid's triangles, with rounded edges, and where each face lies on its sheet of numerals.
import { BufferGeometry, Float32BufferAttribute, Vector2, type Vector3 } from "three";
import type { Face, Solid } from "./solids.ts";

/** Each face rounds off its own half of an edge, in this many strips. */
const STRIPS = 3;

export const columnsOf = ({ rests }: Solid) => Math.ceil(Math.sqrt(rests.length));

/** Where a point of a face is on the sheet, from 0 to 1 with y down. Each face has one square. */
export function onSheet(solid: Solid, face: Face, point: Vector3): Vector2 {
  const place = solid.faces.indexOf(face);
  if (place >= solid.rests.length) return new Vector2();
  const x = (face.corners[0] as Vector3).clone().projectOnPlane(face.normal);
  const width = 2 * (x.length() + solid.bevel);
  const y = x.normalize().clone().cross(face.normal);
  const columns = columnsOf(solid);
  return new Vector2(
    (place % columns) + 0.5 + point.dot(x) / width,
    Math.floor(place / columns) + 0.5 + point.dot(y) / width,
  ).divideScalar(columns);
}

/** Round a face: each corner, with the directions in which its share of the bevel ends. */
function outline({ faces }: Solid, { corners }: Face) {
  const between = (...shared: Vector3[]) =>
    faces
      .filter((face) => shared.every((corner) => face.corners.includes(corner)))
      .map(({ normal }) => normal.clone())
      .reduce((sum, normal) => sum.add(normal))
      .normalize();
  return corners.flatMap((corner, at) => {
    const before = between(corner, corners.at(at - 1) as Vector3);
    const after = between(corner, corners[(at + 1) % corners.length] as Vector3);
    const tip = between(corner);
    const halfway = (edge: Vector3) => edge.clone().add(tip).normalize();
    return [before, halfway(before), tip, halfway(after), after].map((end) => ({ corner, end }));
  });
}

export function meshOf(solid: Solid): BufferGeometry {
  const [positions, normals, uvs, bevels, triangles]: [
    number[],
    number[],
    number[],
    number[],
    number[],
  ] = [[], [], [], [], []];
  for (const face of solid.faces) {
    const ring = outline(solid, face);
    const first = bevels.length;
    const index = (strip: number, at: number) => first + strip * ring.length + (at % ring.length);
    for (let strip = 0; strip <= STRIPS; strip++) {
      for (const [at, { corner, end }] of ring.entries()) {
        const normal = face.normal.clone().lerp(end, strip / STRIPS);
        const point = corner.clone().addScaledVector(normal.normalize(), solid.bevel);
        positions.push(...point);
        normals.push(...normal);
        uvs.push(...onSheet(solid, face, point));
        bevels.push(strip / STRIPS);
        if (strip === 0) continue;
        triangles.push(index(strip - 1, at), index(strip, at), index(strip, at + 1));
        triangles.push(index(strip - 1, at), index(strip, at + 1), index(strip - 1, at + 1));
      }
    }
    const step = ring.length / face.corners.length;
    for (let at = step; at + step < ring.length; at += step) {
      triangles.push(first, first + at, first + at + step);
    }
  }
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("normal", new Float32BufferAttribute(normals, 3))
    .setAttribute("uv", new Float32BufferAttribute(uvs, 2))
    .setAttribute("bevel", new Float32BufferAttribute(bevels, 1))
    .setIndex(triangles);
}
