/** Choosing a character's colour, dice and portrait. */
import { useRef, useState } from "preact/hooks";
import type { Character, DiceStyle } from "../../sdk/index.ts";
import { type FullLook, lookOf, PALETTE } from "../../sdk/looks.ts";
import { usePanel } from "../context.ts";
import { useId } from "../hooks.ts";
import { type Picture, squarePicture } from "../picture.ts";
import { lookStyle, Portrait } from "../portrait.tsx";
import { Problem } from "../widgets.tsx";
import { humanize, messageOf } from "../words.ts";
import { WorkingDialog } from "../working-dialog.tsx";

export const LOOK_LABEL = "Colour, dice and portrait";
const STYLES: DiceStyle[] = ["gloss", "marble", "metal", "glass", "wood"];

/** Only what was touched is sent, so that someone else's change to the rest stays. */
interface Changes {
  colour?: string | null;
  dice?: DiceStyle;
  picture?: Picture | null;
}

function Preview(props: { character: Character; look: FullLook; src?: string }) {
  const { character, look } = props;
  return (
    <div class="look-preview" data-dice={look.dice} style={lookStyle(look)}>
      <Portrait {...props} />
      <div class="what">
        <b>{character.name}</b>
        <span class="dice" aria-hidden="true">
          {[20, 12, 8, 6].map((sides) => (
            <span key={sides} class="face" data-mark="plain">
              <span class={`die d${sides}`}>{sides}</span>
            </span>
          ))}
        </span>
      </div>
    </div>
  );
}

function Colours(props: { chosen?: string | null; shown: string; pick(to: string | null): void }) {
  const { chosen, shown, pick } = props;
  const group = useId();
  return (
    <fieldset>
      <legend>Colour</legend>
      <div class="row swatches">
        {Object.entries(PALETTE).map(([name, colour]) => (
          <input
            key={name}
            type="radio"
            name={group}
            aria-label={name}
            title={name}
            style={{ "--own": colour }}
            checked={colour === chosen}
            onChange={() => pick(colour)}
          />
        ))}
        <label class="pick">
          <input type="radio" name={group} checked={!chosen} onChange={() => pick(null)} />
          Automatic
        </label>
        <label class="pick">
          <input type="color" value={shown} onInput={(event) => pick(event.currentTarget.value)} />
          Another
        </label>
      </div>
    </fieldset>
  );
}

export function LookDialog({ opened }: { opened: Character }) {
  const { table, state, show } = usePanel();
  const group = useId();
  const files = useRef<HTMLInputElement>(null);
  const [changes, setChanges] = useState<Changes>({});
  const [reading, setReading] = useState(false);
  const [problem, setProblem] = useState("");
  const change = (more: Changes) => setChanges((earlier) => ({ ...earlier, ...more }));

  const now = state.characters.get(opened.id) ?? opened;
  const { picture, ...chosen } = changes;
  const portrait = picture === undefined ? now.look?.portrait : null;
  const character = { ...now, look: { ...now.look, ...chosen, portrait } };
  const look = lookOf(character, "", new Map(state.characters).set(now.id, character));

  async function read(file?: File) {
    if (!file) return;
    setReading(true);
    setProblem("");
    await squarePicture(file).then(
      (found) => change({ picture: found }),
      (error) => setProblem(messageOf(error)),
    );
    setReading(false);
  }
  async function save(signal: AbortSignal) {
    if (Object.keys(changes).length > 0) {
      const wanted = { ...chosen, portrait: picture ? picture.bytes : picture };
      await table.setLook(now.id, wanted, { signal, label: `${now.name}'s new look` });
    }
    if (!signal.aborted) show(null);
    return false;
  }
  return (
    <WorkingDialog
      title={LOOK_LABEL}
      submit="Save"
      status={table.status}
      disabled={reading}
      work={save}
      onClose={() => show(null)}
    >
      <Preview character={character} look={look} src={picture?.url} />
      <div class="row">
        <input
          type="file"
          ref={files}
          class="unshown"
          accept="image/*"
          // So that the same file can be chosen again.
          onClick={(event) => Object.assign(event.currentTarget, { value: "" })}
          onChange={(event) => read(event.currentTarget.files?.[0])}
        />
        <button type="button" disabled={reading} onClick={() => files.current?.click()}>
          Choose a picture
        </button>
        {(picture || portrait) && (
          <button type="button" class="link" onClick={() => change({ picture: null })}>
            Remove the picture
          </button>
        )}
      </div>
      {problem && <Problem>{problem}</Problem>}
      <Colours
        chosen={character.look.colour}
        shown={look.colour}
        pick={(colour) => change({ colour })}
      />
      <fieldset>
        <legend>Dice</legend>
        <div class="row">
          {STYLES.map((dice) => (
            <label key={dice} class="pick">
              <input
                type="radio"
                name={group}
                checked={dice === look.dice}
                onChange={() => change({ dice })}
              />
              {humanize(dice)}
            </label>
          ))}
        </div>
      </fieldset>
      <p class="help">Whoever can see {now.name} sees these, on a stream too.</p>
    </WorkingDialog>
  );
}
