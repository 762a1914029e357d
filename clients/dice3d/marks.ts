// How a die at rest shows what became of it. No mark rests on colour alone: each has a sign.
import type { Grade } from "../ui/dice/grades.ts";
import type { DieMark, Piece } from "./plan.ts";

export interface Marking {
  /** Strokes on a badge, in a box of 24 about its centre, and the badge's colour. */
  badge?: [string, string];
  struck?: boolean;
  dim?: number;
  glow?: string;
  rays?: number;
  /** The colour and ink that it turns. */
  turns?: [string, string];
  cracked?: boolean;
}

export const MARKINGS: Record<DieMark, Marking> = {
  plain: {},
  dropped: { dim: 1, struck: true },
  rerolled: { dim: 1, struck: true, badge: ["M5 3A6 6 0 1 1 4-4.5L6-2M6.5-7V-1.5H1", "#414859"] },
  exploded: { glow: "#ff6a00", rays: 8, badge: ["M-6 0H6M0-6V6", "#d45500"] },
  hit: { glow: "#2fe58a", badge: ["M-6 0L-2 5L6-5", "#14804a"] },
  miss: { dim: 0.75, badge: ["M-5-5L5 5M5-5L-5 5", "#414859"] },
  failed: { glow: "#f0202c", badge: ["M0-7V1M0 6.5V7", "#c1121f"] },
  "natural-20": { glow: "#dfe8ff", badge: ["M-5 3.5L0-5L5 3.5ZM-2 2L0-1L2 2Z", "#15151c"] },
  "natural-1": { glow: "#dfe8ff", badge: ["M-5-3.5L0 5L5-3.5ZM-2-2L0 1L2-2Z", "#15151c"] },
};

/** Whether a 1 or a 20 is the good one depends on the game, so only a grade says. */
const GRADES: Record<Grade, Marking> = {
  critical: { glow: "#ffab1a", rays: 16, dim: 0, turns: ["#ffc02e", "#2b1b00"] },
  fumble: { glow: "#e0141e", rays: 0, dim: 0, turns: ["#1b1b22", "#ffffff"], cracked: true },
};

export const markingOf = ({ mark, grade }: Piece): Marking => ({
  ...MARKINGS[mark],
  ...(grade && GRADES[grade]),
});

/** How far from a die's centre its glow reaches, as shadow.glsl draws it, or else its shadow. */
export function flareOf(piece: Piece): number {
  const { rays = 0 } = markingOf(piece);
  return 1.6 + (1.4 * rays) / 16;
}

/** The width of what `drawSign` draws, in a die's radii. */
export const SIGN_WIDTH = 2.6;

export function drawSign(pen: CanvasRenderingContext2D, { badge }: Marking, size: number) {
  const stroke = (path: string, colour: string, width: number) => {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width });
    pen.stroke(new Path2D(path));
  };
  pen.lineCap = pen.lineJoin = "round";
  pen.setTransform(size / 100, 0, 0, size / 100, size / 2, size / 2);
  if (!badge) return;
  pen.translate(32, -32);
  pen.scale(0.85, 0.85);
  stroke("M0 0h.01", "#15151c", 30);
  stroke("M0 0h.01", "#ffffff", 28);
  stroke("M0 0h.01", badge[1], 24);
  stroke(badge[0], "#ffffff", 3.2);
}
