// The sheet of numerals for a solid. They are strokes, not a font, so every computer draws the same.
import { onSheet } from "./mesh.ts";
import type { Solid } from "./solids.ts";

/** The width and centre line of each, which is 100 high. */
export const GLYPHS: Record<string, [number, string]> = {
  0: [52, "M26 0C8 0 0 18 0 50S8 100 26 100S52 82 52 50S44 0 26 0Z"],
  1: [24, "M0 17L22 0V100"],
  2: [51, "M1 20C4 7 13 0 25 0C40 0 49 10 49 25C49 52 12 68 1 100H51"],
  3: [
    51,
    "M2 13C7 4 15 0 25 0C39 0 48 9 48 23C48 38 37 48 21 48C40 48 51 57 51 73C51 90 39 100 24 100C13 100 4 95 0 86",
  ],
  4: [60, "M46 100V0H43L0 73H60"],
  5: [51, "M46 0H8L4 46C10 41 17 38 26 38C42 38 51 50 51 68C51 88 40 100 24 100C13 100 5 95 0 87"],
  6: [
    53,
    "M44 3Q38 0 31 0C10 0 0 22 0 60C0 86 10 100 27 100C43 100 53 88 53 70C53 52 43 41 28 41C14 41 2 51 0 64",
  ],
  7: [50, "M0 0H50C35 28 23 60 18 100"],
  8: [53, "M26.5 47A23.5 23.5 0 1 1 26.6 47ZM26.5 47A26.5 26.5 0 1 0 26.6 47Z"],
  9: [
    53,
    "M9 97Q15 100 22 100C43 100 53 78 53 40C53 14 43 0 26 0C10 0 0 12 0 30C0 48 10 59 25 59C39 59 51 49 53 36",
  ],
  H: [66, "M0 0V100M66 0V100M0 49H66"],
  T: [76, "M0 2H76M38 2V100"],
  "+": [96, "M0 50H96M48 2V98"],
  "-": [96, "M0 50H96"],
  // These two take no room of their own: a line under a 6 or a 9, and the ring on a coin.
  _: [0, "M-48 131H-5"],
  "○": [0, "M-300 50A300 300 0 1 0 300 50A300 300 0 1 0 -300 50"],
};
const WEIGHT = 21;
const GAP = 30;
const SHADES = 16;

/** White along each stroke's centre line, fading to black: the numeral's edge is at half grey. */
export function drawNumerals(pen: CanvasRenderingContext2D, solid: Solid, size: number): void {
  pen.fillRect(0, 0, size, size);
  pen.lineCap = pen.lineJoin = "round";
  const strokes = solid.faces.flatMap((face) =>
    face.inscriptions.flatMap(({ text, at, up, height }) => {
      const underlined = text.endsWith("_");
      const scale = (underlined ? 0.86 * height : height) / (100 + WEIGHT);
      const centre = onSheet(solid, face, at).multiplyScalar(size);
      const down = onSheet(solid, face, at.clone().addScaledVector(up, -scale));
      const { x, y } = down.multiplyScalar(size).sub(centre);
      const glyphs = [...text].map((letter) => GLYPHS[letter] as [number, string]);
      const gap = underlined ? 0 : GAP;
      let left = (gap - glyphs.reduce((sum, [width]) => sum + width + gap, 0)) / 2;
      const top = underlined ? -62 : -50;
      return glyphs.map(([width, path]) => {
        const [e, f] = [centre.x + y * left + x * top, centre.y - x * left + y * top];
        left += width + gap;
        return { path: new Path2D(path), transform: { a: y, b: -x, c: x, d: y, e, f } };
      });
    }),
  );
  for (let shade = 1; shade <= SHADES; shade++) {
    pen.strokeStyle = `hsl(0 0% ${(100 * shade) / SHADES}%)`;
    pen.lineWidth = 2 * WEIGHT * (1 - (shade - 0.5) / SHADES);
    for (const { path, transform } of strokes) {
      pen.setTransform(transform);
      pen.stroke(path);
    }
  }
}
