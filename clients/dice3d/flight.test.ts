// Reads dice as a viewer would: from the last pose, the mesh's triangles and the strokes on them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Box2, type BufferAttribute, Triangle, Vector2, Vector3 } from "three";
import type { Die } from "../sdk/index.ts";
import { type Flight, flightsOf, poseAt } from "./flight.ts";
import { type Floor, REACH, scaled, sizeFor } from "./floor.ts";
import { meshOf } from "./mesh.ts";
import { drawNumerals, GLYPHS } from "./numerals.ts";
import { handfulsOf, type Kind } from "./plan.ts";
import { solidOf } from "./solids.ts";

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const box = (left: number, bottom: number, right: number, top: number) =>
  new Box2(new Vector2(left, bottom), new Vector2(right, top));
const OPEN: Floor = { bounds: box(0, 0, 22, 12), covered: [], taken: [] };

function thrown(dice: Die[], floor = OPEN): Flight[] | null {
  const event = { type: "roll", rolls: [{ formula: "", total: 0, dice }] };
  return flightsOf(handfulsOf(event, 0, 1800, 1800), floor, random);
}

Object.assign(globalThis, { Path2D: String });

/** Each glyph on a die's texture: its middle, and a step to its right and to its top. */
function glyphsOn(kind: Kind) {
  const glyphs = new Map<string, { letter: string; points: Vector3[] }>();
  let at: Record<"a" | "b" | "c" | "d" | "e" | "f", number>;
  const pen = {
    fillRect() {},
    setTransform: (transform: typeof at) => (at = transform),
    stroke(path: string) {
      const found = Object.entries(GLYPHS).find(([, [, own]]) => own === String(path));
      const [letter, [width]] = found ?? assert.fail();
      const place = (x: number, y: number) =>
        new Vector3(at.a * x + at.c * y + at.e, at.b * x + at.d * y + at.f);
      const points = [place(width / 2, 50), place(width / 2 + 1, 50), place(width / 2, 49)];
      glyphs.set(JSON.stringify([letter, at]), { letter, points });
    },
  };
  drawNumerals(pen as unknown as CanvasRenderingContext2D, solidOf(kind), 1);
  return [...glyphs.values()];
}

function trianglesAtRest(flight: Flight) {
  const { position, rotation } = poseAt(flight, 1800);
  const mesh = meshOf(solidOf(flight.piece.kind)).applyQuaternion(rotation);
  const { attributes } = mesh.translate(position.x, position.y, position.z).toNonIndexed();
  const [points, uvs] = [attributes.position, attributes.uv] as [BufferAttribute, BufferAttribute];
  const onTexture = (at: number) => new Vector3(uvs.getX(at), uvs.getY(at));
  return Array.from({ length: points.count / 3 }, (_, n) => ({
    world: new Triangle().setFromAttributeAndIndices(points, 3 * n, 3 * n + 1, 3 * n + 2),
    texture: new Triangle(onTexture(3 * n), onTexture(3 * n + 1), onTexture(3 * n + 2)),
  })).filter(({ world }) => world.getArea() > 1e-7);
}

const holds = (triangle: Triangle, point: Vector3) =>
  triangle.closestPointToPoint(point, new Vector3()).distanceTo(point) < 1e-6;

/** What is written highest on a die, on the faces that a viewer sees, from left to right. */
function read(flight: Flight): string {
  const triangles = trianglesAtRest(flight);
  const heights = triangles.flatMap(({ world: { a, b, c } }) => [a.z, b.z, c.z]);
  assert.ok(Math.abs(Math.min(...heights)) < 1e-4, "it touches the floor");
  const lowest = triangles.filter(({ world: { a, b, c } }) => Math.max(a.z, b.z, c.z) < 1e-4);
  assert.ok(lowest.length > 0, "a whole face is on the floor");

  const seen = glyphsOn(flight.piece.kind).flatMap(({ letter, points }) => {
    const { world, texture } =
      triangles.find(({ texture }) => holds(texture, points[0] as Vector3)) ?? assert.fail();
    const [at, right, top] = points.map((point) =>
      texture.getInterpolation(point, world.a, world.b, world.c, new Vector3()),
    ) as [Vector3, Vector3, Vector3];
    const normal = world.getNormal(new Vector3());
    assert.ok(right.sub(at).cross(top.sub(at)).dot(normal) > 0, "no glyph is mirrored");
    const fronts = flight.piece.kind === "4" ? normal.y < -0.7 : normal.z > 0.999;
    return fronts && letter !== "○" ? [{ letter, at, top: top.normalize() }] : [];
  });
  const highest = Math.max(...seen.map(({ at }) => at.z));
  const result = seen.filter(({ at }) => at.z > highest - 1e-3).sort((a, b) => a.at.x - b.at.x);
  for (const { top } of result) assert.ok(top.y > 0 && Math.abs(top.x) < 0.3, "it is upright");
  return result.map(({ letter }) => letter).join("");
}

const readAll = (sides: Die["sides"], faces: number[]) =>
  faces.map((face) => thrown([{ sides, face }])?.map(read).join(" "));
const upTo = (sides: number) => Array.from({ length: sides }, (_, at) => at + 1);
const underlined = (face: number) => (face === 6 || face === 9 ? `${face}_` : String(face));

for (const sides of [4, 6, 8, 10, 12, 20]) {
  test(`a d${sides} lands flat on each of its faces`, () => {
    assert.deepEqual(readAll(sides, upTo(sides)), upTo(sides).map(sides < 9 ? String : underlined));
  });
}

test("a d100 lands as tens and units, with two zeros and a zero for 100", () => {
  const faces = [100, 1, 12, 23, 34, 45, 56, 67, 78, 89, 90];
  const shown = "00 0,00 1,10 2,20 3,30 4,40 5,50 6_,60 7,70 8,80 9_,90 0";
  assert.deepEqual(readAll(100, faces), shown.split(","));
});

test("Fate dice and coins land on each of their faces", () => {
  assert.deepEqual(readAll("F", [-1, 0, 1]), ["-", "", "+"]);
  assert.deepEqual(readAll("C", [0, 1]), ["T", "H"]);
});

test("dice start off the screen, and rest on it, clear of cards, the bar and each other", () => {
  const bar = box(0, 0, 1920, 110);
  for (const cards of [box(1320, 110, 1920, 1080), box(660, 110, 1260, 1080)]) {
    for (const counts of [[16], [1, 2, 1], [4, 3]]) {
      const floor: Floor = { bounds: box(0, 0, 1920, 1080), covered: [cards, bar], taken: [] };
      const lying: Vector2[][] = [];
      for (const count of counts) {
        const size = sizeFor({ ...floor, taken: [] }, count, 90);
        const dice = upTo(count).map((n) => ({ sides: [20, 4, 6, 10, 8][n % 5] ?? 0, face: 1 }));
        for (const flight of thrown(dice, scaled(floor, 1 / size)) ?? assert.fail("no room")) {
          const onScreen = ({ x, y }: Vector3) => new Vector2(x, y).multiplyScalar(size);
          assert.ok(floor.bounds.distanceToPoint(onScreen(poseAt(flight, 0).position)) > 0);
          const at = onScreen(poseAt(flight, 1800).position);
          const points = trianglesAtRest(flight).map(({ world }) => onScreen(world.a));
          const radius = Math.max(...points.map((point) => point.distanceTo(at)));
          for (const point of points) {
            assert.ok(floor.bounds.containsPoint(point));
            assert.ok(!cards.containsPoint(point) && !bar.containsPoint(point));
          }
          assert.ok(lying.flat().every((point) => point.distanceTo(at) > radius));
          lying.push(points);
          floor.taken.push({ at, reach: REACH * size });
        }
      }
    }
  }
});

test("a full floor takes no more dice", () => {
  assert.equal(thrown([{ sides: 6, face: 1 }], { ...OPEN, covered: [box(2, 0, 22, 12)] }), null);
});

const restOf = (flight: Flight) => poseAt(flight, Infinity).position;

test("a d100 reads from left to right", () => {
  for (const face of upTo(10)) {
    const [tens, units] = (thrown([{ sides: 100, face }]) ?? []).map(restOf);
    assert.ok(tens && units && tens.x <= units.x);
  }
});

test("a die that is thrown near the edge leaves room there for its flare", () => {
  const strip = { ...OPEN, covered: [box(0, 0, 22, 7)] };
  const rolls = [{ formula: "", total: 0, dice: [{ sides: 20, face: 20 }] }];
  for (const _ of upTo(8)) {
    const handfuls = handfulsOf({ type: "roll", rolls, grade: "critical" }, 0, 1800, 1800);
    const [at] = (flightsOf(handfuls, strip, random) ?? []).map(restOf);
    assert.ok(at && Math.min(at.x, 22 - at.x, 12 - at.y) > 2.95);
  }
});

const screenWith = (cards: Box2): Floor => ({
  bounds: box(0, 0, 1920, 1080),
  covered: [cards, box(0, 0, 1920, 110)],
  taken: [],
});

test("dice in flight do not pass through each other, or through those that have landed", () => {
  const sixes = (count: number, exploded = false) =>
    upTo(count).map(() => ({ sides: 6, face: 6, exploded }));
  for (const cards of [
    box(1320, 0, 1920, 1080),
    box(660, 0, 1260, 1080),
    box(360, 0, 1560, 1080),
  ]) {
    for (const dice of [sixes(8), sixes(12), sixes(16), [...sixes(4, true), ...sixes(10)]]) {
      const screen = screenWith(cards);
      const floor = scaled(screen, 1 / sizeFor(screen, dice.length, 100));
      for (const _ of upTo(3)) {
        const flights = thrown(dice, floor) ?? assert.fail("no room");
        for (let now = 0; now <= 1800; now += 10) {
          const seen = flights
            .filter(({ from }) => from < now)
            .map((flight) => poseAt(flight, now).position)
            .filter(({ x, y }) => floor.bounds.containsPoint(new Vector2(x, y)));
          const gaps = seen.flatMap((one, at) => seen.slice(0, at).map((to) => to.distanceTo(one)));
          assert.ok(Math.min(...gaps) > 2 * solidOf("20").height, `${Math.min(...gaps)} at ${now}`);
        }
      }
    }
  }
});

test("dice use the length of a narrow strip, as beside large cards in the middle", () => {
  const strips = screenWith(box(360, 0, 1560, 1080));
  const square = { ...strips, bounds: box(0, 0, 360, 360), covered: [] };
  for (const count of [2, 4, 8, 16]) {
    const size = sizeFor(strips, count, 200);
    assert.ok(size > 1.3 * sizeFor(square, count, 200), `${count} dice`);
    const dice = upTo(count).map(() => ({ sides: 20, face: 1 }));
    for (const _ of upTo(6)) {
      const flights = thrown(dice, scaled(strips, 1 / size));
      const sides = new Set(flights?.map((one) => restOf(one).x * size < 960));
      assert.equal(sides.size, 1, "they all land, and on one side of the cards");
    }
  }
});

test("a die does not cross the cards to find room for its flare", () => {
  const screen = {
    bounds: box(0, 0, 1920, 1080),
    taken: [],
    covered: [box(285, 248, 1635, 1080), box(690, 0, 1230, 248)],
  };
  const size = sizeFor(screen, 2, 228);
  for (const face of upTo(6)) {
    const flights = thrown(
      [
        { sides: 6, face },
        { sides: 6, face },
      ],
      scaled(screen, 1 / size),
    );
    assert.equal(new Set(flights?.map((one) => restOf(one).x * size < 960)).size, 1);
  }
});
