import { type Scales, scoreText } from "../scores.ts";
import { own } from "../words.ts";

const LONG = 4;

export function ScoreRow({ scales, scores }: { scales: Scales; scores: Record<string, number> }) {
  if (Object.keys(scales).length === 0) return null;
  return (
    <div class="scores">
      {Object.entries(scales).map(([field, scale]) => {
        const text = scoreText(scale, own(scores, field) ?? 0);
        return (
          <p key={field} class={text.length > LONG ? "score long" : "score"}>
            <b key={text}>{text}</b>
            <span>{scale.label}</span>
          </p>
        );
      })}
    </div>
  );
}
