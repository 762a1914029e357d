// One die on screen: its body, its shadow and its sign.
import {
  type BufferGeometry,
  CanvasTexture,
  Color,
  Group,
  MathUtils,
  Matrix3,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  Quaternion,
  ShaderMaterial,
  SRGBColorSpace,
  Vector3,
  Vector4,
} from "three";
import type { FullLook } from "../sdk/looks.ts";
import { type Flight, poseAt } from "./flight.ts";
import { drawSign, MARKINGS, markingOf, SIGN_WIDTH } from "./marks.ts";
import { columnsOf, meshOf } from "./mesh.ts";
import { drawNumerals } from "./numerals.ts";
import type { DieMark, Kind } from "./plan.ts";
import common from "./shaders/common.glsl";
import surface from "./shaders/die.glsl";
import vertex from "./shaders/die.vertex.glsl";
import flatVertex from "./shaders/flat.vertex.glsl";
import shadow from "./shaders/shadow.glsl";
import { solidOf } from "./solids.ts";

/** How long a mark takes to appear. Nothing about a die changes after that. */
export const MARKING_MS = 700;
const SETTLING_MS = 250;
/** In the shaders' order. */
const STYLES: FullLook["dice"][] = ["gloss", "marble", "metal", "glass", "wood"];
const MAX_PLANES = 26;
const FACE_PIXELS = 256;
const X = new Vector3(1, 0, 0);
const SHADOW = new PlaneGeometry(6, 6);
const SIGN = new PlaneGeometry(SIGN_WIDTH, SIGN_WIDTH);

function once<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as Value);
}

function drawn(size: number, draw: (pen: CanvasRenderingContext2D) => void): CanvasTexture {
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  // Drawn once, so not worth the GPU's while.
  draw(canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D);
  return new CanvasTexture(canvas);
}

const partsOf = once((kind: Kind) => {
  const solid = solidOf(kind);
  const size = Math.max(3, columnsOf(solid)) * FACE_PIXELS;
  const numerals = drawn(size, (pen) => drawNumerals(pen, solid, size));
  const planes = new Float32Array(4 * MAX_PLANES);
  planes.set(solid.faces.flatMap(({ normal, distance }) => [...normal, distance]));
  Object.assign(numerals, { flipY: false, anisotropy: 4 });
  return { geometry: meshOf(solid), numerals, planes };
});

const signOf = once((mark: DieMark) => {
  const texture = drawn(FACE_PIXELS, (pen) => drawSign(pen, MARKINGS[mark], FACE_PIXELS));
  return Object.assign(texture, { colorSpace: SRGBColorSpace });
});

function uniformsOf({ piece }: Flight, look: FullLook) {
  const { rests, faces, resultAbove } = solidOf(piece.kind);
  const { top } = rests.find(({ label }) => label === piece.label) ?? { top: X };
  const { numerals, planes } = partsOf(piece.kind);
  const { glow = "black", rays = 0 } = markingOf(piece);
  return {
    toView: { value: new Matrix3() },
    planes: { value: planes },
    planeCount: { value: faces.length },
    numerals: { value: numerals },
    colour: { value: new Color(look.colour) },
    ink: { value: new Color(look.ink) },
    style: { value: STYLES.indexOf(look.dice) },
    seed: { value: new Vector3().random().multiplyScalar(20) },
    result: { value: new Vector4(...top, resultAbove) },
    ground: { value: new Vector4() },
    glowColour: { value: new Color(glow) },
    rays: { value: rays },
    opacity: { value: 1 },
    settled: { value: 0 },
    cracked: { value: 0 },
    struck: { value: 0 },
    dim: { value: 0 },
    glow: { value: 0 },
    age: { value: 0 },
  };
}

export class DieView extends Group {
  readonly flight: Flight;
  /** Pixels to a d20's radius. */
  readonly size: number;
  #look: FullLook;
  #uniforms: ReturnType<typeof uniformsOf>;
  #body: Mesh<BufferGeometry, ShaderMaterial>;
  #shadow: Mesh<BufferGeometry, ShaderMaterial>;
  #sign: Mesh<BufferGeometry, MeshBasicMaterial>;

  constructor(flight: Flight, look: FullLook, size: number) {
    super();
    this.flight = flight;
    this.size = size;
    this.#look = look;
    this.#uniforms = uniformsOf(flight, look);
    const blended = { transparent: true, premultipliedAlpha: true, depthTest: false };
    const shaded = (vertexShader: string, fragment: string) =>
      new ShaderMaterial({
        ...blended,
        uniforms: this.#uniforms,
        vertexShader,
        fragmentShader: common + fragment,
      });
    const { kind, mark } = flight.piece;
    this.#shadow = new Mesh(SHADOW, shaded(flatVertex, shadow));
    this.#body = new Mesh(partsOf(kind).geometry, shaded(vertex, surface));
    this.#sign = new Mesh(SIGN, new MeshBasicMaterial({ ...blended, map: signOf(mark) }));
    // Dice are convex, so drawing the lower first is all the hiding that they need.
    this.#shadow.renderOrder = -1;
    this.#sign.position.z = 0.1;
    this.add(this.#shadow, this.#body, this.#sign);
  }

  /** `present` falls from 1 to 0 as it fades. */
  update(now: number, present: number): void {
    const { piece, from, to } = this.flight;
    const { lean, height } = solidOf(piece.kind);
    const { position, rotation } = poseAt(this.flight, now);
    const { dim = 0, glow, turns, cracked, struck, badge } = markingOf(piece);
    const age = MathUtils.clamp(now - piece.markedAt, 0, MARKING_MS);
    const marked = MathUtils.smoothstep(age, 0, SETTLING_MS);
    const flare = Math.sin(Math.PI * Math.sqrt(age / MARKING_MS));
    const lift = position.z - height;
    this.visible = now > from;
    this.position.set(position.x, position.y + 0.12 * lift, lift).multiplyScalar(this.size);
    this.scale.setScalar(this.size * (1 + 0.075 * lift) * (0.85 + 0.15 * present));

    // There is no floor to be seen, so each shape can be viewed from its own best angle.
    this.#body.quaternion.multiplyQuaternions(
      new Quaternion().setFromAxisAngle(X, -lean),
      rotation,
    );
    this.#body.scale.setScalar(1 + (glow ? 0.12 * flare : 0) - 0.1 * dim * marked);
    this.#sign.visible = !!badge && marked > 0;
    this.#sign.scale.setScalar(1.25 - 0.25 * marked);
    this.#sign.material.opacity = marked * present;

    const uniforms = this.#uniforms;
    const turned = new Matrix4().makeRotationFromQuaternion(this.#body.quaternion);
    uniforms.toView.value.setFromMatrix4(turned);
    uniforms.ground.value.set(0, Math.sin(lean), Math.cos(lean), position.z);
    uniforms.opacity.value = present;
    uniforms.settled.value = MathUtils.smoothstep(now, to - SETTLING_MS, to);
    uniforms.dim.value = dim * marked;
    uniforms.glow.value = glow ? marked + 1.5 * flare : 0;
    uniforms.age.value = age / 1000;
    uniforms.cracked.value = cracked ? marked : 0;
    uniforms.struck.value = struck ? marked : 0;
    if (!turns) return;
    uniforms.colour.value.set(this.#look.colour).lerp(new Color(turns[0]), marked);
    uniforms.ink.value.set(this.#look.ink).lerp(new Color(turns[1]), marked);
  }

  override dispose(): void {
    this.removeFromParent();
    for (const { material } of [this.#body, this.#shadow, this.#sign]) material.dispose();
  }
}
