import { useEffect, useState } from "preact/hooks";
import { drawFace } from "../sdk/fair/chain.ts";
import type { Die, Rolled } from "../sdk/index.ts";
import { markOf } from "../ui/dice/marks.ts";

/** In a box of 100: the outline, the facets round the top face, and where the number sits. */
interface Shape {
  outline: string;
  lit: string;
  shaded: string;
  edges: string;
  y: number;
  size: number;
}

const CUBE: Shape = {
  outline: "M22 9H78Q91 9 91 22V78Q91 91 78 91H22Q9 91 9 78V22Q9 9 22 9Z",
  lit: "M22 9H78Q84 9 88 12L81 19H19V81L12 88Q9 84 9 78V22Q9 9 22 9Z",
  shaded: "M88 12Q91 16 91 22V78Q91 91 78 91H22Q16 91 12 88L19 81H81V19Z",
  edges: "",
  y: 50,
  size: 48,
};
const KITE: Shape = {
  outline: "M50 3L95 40V62L50 97L5 62V40Z",
  lit: "M50 3L20 62H5V40Z",
  shaded: "M50 3L95 40V62L50 97L5 62H20L50 79L80 62Z",
  edges: "M50 3L80 62L50 79L20 62ZM5 62H20M80 62H95M50 79V97",
  y: 52,
  size: 36,
};
const DISC: Shape = {
  outline: "M5 50A45 45 0 1 1 95 50A45 45 0 1 1 5 50Z",
  lit: "M5 50A45 45 0 0 1 95 50H87A37 37 0 0 0 13 50Z",
  shaded: "M5 50A45 45 0 0 0 95 50H87A37 37 0 0 1 13 50Z",
  edges: "M13 50A37 37 0 1 1 87 50A37 37 0 1 1 13 50Z",
  y: 50,
  size: 44,
};
const SHAPES: Partial<Record<Die["sides"], Shape>> = {
  4: {
    outline: "M50 5L98 89H2Z",
    lit: "M50 5V19L14 82L2 89Z",
    shaded: "M50 5L98 89H2L14 82H86L50 19Z",
    edges: "",
    y: 60,
    size: 40,
  },
  6: CUBE,
  8: {
    outline: "M50 2L92 26V74L50 98L8 74V26Z",
    lit: "M50 2L8 74V26Z",
    shaded: "M50 2L92 26V74L50 98L8 74H92Z",
    edges: "M50 2L92 74H8Z",
    y: 50,
    size: 40,
  },
  10: KITE,
  12: {
    outline: "M50 2L78 11L96 35V65L78 89L50 98L22 89L4 65V35L22 11Z",
    lit: "M50 2V16L18 39L4 35L22 11Z",
    shaded: "M96 35V65L78 89L50 98L22 89L30 78H70L82 39Z",
    edges: "M50 16L82 39L70 78H30L18 39ZM50 2V16M96 35L82 39M78 89L70 78M22 89L30 78M4 35L18 39",
    y: 51,
    size: 38,
  },
  20: {
    outline: "M50 2L93 26V74L50 98L7 74V26Z",
    lit: "M50 2V18L18 71L7 26Z",
    shaded: "M93 26V74L50 98L7 74L18 71H82L50 18Z",
    edges: "M50 18L82 71H18ZM50 2V18L93 26L82 71L50 98L18 71L7 26L50 18M93 74L82 71M7 74L18 71",
    y: 54,
    size: 32,
  },
  100: KITE,
  F: CUBE,
};

const FLICKER_MS = 90;

function faceText(sides: Die["sides"], face: number): string {
  if (sides === "C") return face ? "H" : "T";
  return sides === "F" ? (["−", "", "+"][face + 1] ?? "") : String(face);
}

/** A face to show while the die tumbles. It has nothing to do with the result. */
function usePassingFace(sides: Die["sides"], tumbling: boolean): number {
  const pick = () => drawFace(sides, (faces) => 1 + Math.floor(Math.random() * faces));
  const [face, setFace] = useState(pick);
  useEffect(() => {
    if (!tumbling) return;
    const timer = setInterval(() => setFace(pick), FLICKER_MS);
    return () => clearInterval(timer);
  }, [tumbling]);
  return face;
}

/** Drawn on a badge at the die's corner, so that no mark rests on colour alone. */
const SIGNS: Record<string, string> = {
  hit: "M75 15L82 22L94 7",
  miss: "M77 8L91 22M91 8L77 22",
  failed: "M84 5V15M84 24V24.5",
  "natural-20": "M77 20L84 8L91 20Z",
  "natural-1": "M77 10L84 22L91 10Z",
};

interface FaceProps {
  die: Die;
  roll: Rolled;
  place: number;
  tumbling: boolean;
}

export function DieFace({ die, roll, place, tumbling }: FaceProps) {
  const mark = tumbling ? "tumbling" : markOf(die, roll);
  const shape = SHAPES[die.sides] ?? DISC;
  const passing = usePassingFace(die.sides, tumbling);
  const text = faceText(die.sides, tumbling ? passing : die.face);
  const spin = { "--spin": `${(place % 2 ? -1 : 1) * (620 + ((place * 137) % 300))}deg` };
  return (
    <svg
      class="die"
      viewBox="0 0 100 100"
      role="img"
      aria-label={tumbling ? `d${die.sides}` : `d${die.sides}: ${die.face}`}
      data-sides={die.sides}
      data-mark={mark}
      style={spin}
    >
      <path class="body" d={shape.outline} />
      <path class="lit" d={shape.lit} />
      <path class="shaded" d={shape.shaded} />
      <path class="edges" d={shape.edges} />
      <path class="rim" d={shape.outline} />
      <text x="50" y={shape.y} dy="0.36em" font-size={shape.size * Math.min(1, 2.4 / text.length)}>
        {text}
      </text>
      {SIGNS[mark] && (
        <g class="sign">
          <circle cx="84" cy="15" r="18" />
          <path d={SIGNS[mark]} />
        </g>
      )}
    </svg>
  );
}
