import type { Die, Rolled } from "../../sdk/index.ts";
import { markOf, marksInWords } from "../dice/marks.ts";
import { dieText, rollSpoken, totalText } from "../words.ts";

const MAX_DICE = 30;

function faceText({ sides, face }: Die) {
  if (sides === "C") return face ? "H" : "T";
  return sides === "F" ? ["−", "0", "+"][face + 1] : face;
}

function Face({ die, roll }: { die: Die; roll: Rolled }) {
  return (
    <span class="face" data-mark={markOf(die, roll)}>
      <span class={`die d${die.sides}`} role="img" aria-label={dieText(die)} title={dieText(die)}>
        {faceText(die)}
      </span>
    </span>
  );
}

export const Marks = ({ roll }: { roll: Rolled }) => (
  <>
    {marksInWords([roll]).map(({ mark, text }) => (
      <span key={mark} class={`tag ${mark}`}>
        {text}
      </span>
    ))}
  </>
);

export function RollRow({ roll }: { roll: Rolled }) {
  return (
    <div class="roll">
      <span class="unseen">{rollSpoken(roll)}.</span>
      <span class="dice">
        {roll.dice.slice(0, MAX_DICE).map((die, index) => (
          <Face key={index} die={die} roll={roll} />
        ))}
        {roll.dice.length > MAX_DICE && <span>and {roll.dice.length - MAX_DICE} more</span>}
      </span>
      <span class="formula">
        {roll.label && <span aria-hidden="true">{roll.label}</span>}
        <span class="muted">
          <span aria-hidden="true">
            {roll.formula} {roll.entered && <span class="tag ruling">Entered by the GM</span>}
            {roll.secret && <span class="tag">Secret</span>}
          </span>{" "}
          <Marks roll={roll} />
        </span>
      </span>
      <b class="total" aria-hidden="true">
        {totalText(roll)}
      </b>
    </div>
  );
}
