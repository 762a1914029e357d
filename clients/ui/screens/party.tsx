/** The characters, and what they and the party own. */
import { useMemo } from "preact/hooks";
import type { Character, Item } from "../../sdk/index.ts";
import { type Panel, usePanel } from "../context.ts";
import { nameOf } from "../forms/fields-for-seat.ts";
import type { Form } from "../forms/form.ts";
import { facts, passes } from "../forms/values.ts";
import { characterField, commandsAt, fits, itemField } from "../places.ts";
import type { CommandSpec, Field, Values } from "../schema.ts";
import { PARTY } from "../scores.ts";
import { plays } from "../waiting.ts";
import { type Action, Actions, Empty, Facts, useShowMore } from "../widgets.tsx";
import { duration, numeral } from "../words.ts";
import { JoinLink } from "./join-link.tsx";
import { ScoreRow } from "./score-row.tsx";

/** The system's own commands come first, and removal last. */
const inOrder = (commands: CommandSpec[]) => {
  const rank = ({ own, danger }: CommandSpec) => (own ? 0 : danger ? 2 : 1);
  return [...commands].sort((a, b) => rank(a) - rank(b));
};

function actionOn(panel: Panel, command: CommandSpec, name: string, form: Partial<Form>): Action {
  const { type, label, danger } = command;
  const words = { title: `${name}: ${label}`, ...(form.edits && { submit: "Save", lead: "" }) };
  return { label, act: () => panel.ask({ type, danger, ...words, ...form }) };
}

function ItemRow({ item }: { item: Item }) {
  const panel = usePanel();
  const { state, system } = panel;
  const { quantity = 1 } = item;
  const party = item.holder === PARTY.id;
  const usable = party ? panel.me || panel.gm : plays(state, state.characters.get(item.holder));
  const offered = inOrder(usable ? commandsAt("item", system, state) : []).flatMap((command) => {
    const subject = itemField(command);
    const acting = characterField(command);
    if (!subject || !fits(item, subject.ref ?? "", command.own) || (acting && !panel.me)) return [];
    const fixed = {
      [subject.name]: item.id,
      ...(acting && !party && { [acting.name]: item.holder }),
    };
    const edit = command.type === "edit_item" && {
      initial: { ...item },
      edits: { now: () => panel.table.state?.items.get(item.id) },
    };
    // Of a single item, there is no choosing how many.
    const fields = (all: Field[]) => all.filter(({ name }) => name !== "quantity" || quantity > 1);
    const form = { fixed, ...(edit || { fields }) };
    const usual = { command, action: actionOn(panel, command, item.name, form) };
    const { shortcut } = command;
    if (!shortcut || !passes(shortcut.when, system.detail, item.detail)) return [usual];
    const action = actionOn(panel, command, item.name, { fixed, initial: shortcut.values });
    return [{ command, action: { ...action, label: shortcut.label } }, usual];
  });
  const first = offered.find(({ command }) => command.own && !command.gmOnly);
  const marks = [
    item.secret && "Secret",
    item.stolen && "Stolen",
    item.borrowed && "Borrowed",
    state.items.has(item.lien ?? "") && "Secures a loan",
  ];
  return (
    <li class="line belonging">
      <div class="what">
        <span class="strong">
          {quantity > 1 ? `${numeral(quantity)} × ${item.name}` : item.name}
        </span>
        {marks.filter(Boolean).map((mark) => (
          <span key={mark} class="tag">
            {mark}
          </span>
        ))}
        <p class="help">{[item.summary, item.note].filter(Boolean).join(" · ")}</p>
      </div>
      <Actions
        of={item.name}
        shown={first && [first.action]}
        folded={offered.filter((one) => one !== first).map(({ action }) => action)}
      />
    </li>
  );
}

function Inventory({ items }: { items: Item[] }) {
  const [some, more] = useShowMore(items, 8);
  if (items.length === 0) return <p class="help">Owns nothing yet.</p>;
  return (
    <>
      <ul class="lines">
        {some.map((item) => (
          <ItemRow key={item.id} item={item} />
        ))}
      </ul>
      {more}
    </>
  );
}

const giving = ({ ask, gm, system }: Panel, holder: { id: string; name: string }): Action[] => {
  const form = { title: `Give ${holder.name} an item`, lead: "", submit: "Give it" };
  const act = () => ask({ type: "give_item", ...form, fixed: { holder: holder.id } });
  return gm ? [{ label: system.commands.get("give_item")?.label ?? "", act }] : [];
};

const editable = (character?: Character) =>
  character && { owners: [], visibility: "public", ...character };

function Claim({ character: { id, name } }: { character: Character }) {
  const { state, run } = usePanel();
  const asked = [...state.pending.values()].some(
    ({ command }) => command?.type === "claim_character" && command.character === id,
  );
  if (asked) return <p class="help">You play {name} as soon as the GM approves.</p>;
  const act = () => run({ type: "claim_character", character: id });
  return <Actions of={name} shown={[{ label: `Play ${name}`, act, primary: true }]} />;
}

function CharacterCard({ character, items }: { character: Character; items: Item[] }) {
  const panel = usePanel();
  const { table, state, system } = panel;
  const { id, name, owners = [], visibility = "public" } = character;
  const dossier = state.dossiers.get(id);
  const sheet = dossier?.sheet;
  const forms: Record<string, Partial<Form>> = {
    edit_character: {
      initial: editable(character),
      edits: { now: () => editable(table.state?.characters.get(id)) },
      unfolded: true,
    },
    edit_sheet: {
      initial: { sheet },
      edits: { now: () => table.state?.dossiers.get(id), expected: (now) => now.sheet },
      unfolded: true,
    },
  };
  const folded = inOrder(commandsAt("character", system, state)).map((command) => {
    const fixed = { [characterField(command)?.name ?? ""]: id };
    return actionOn(panel, command, name, { fixed, ...forms[command.type] });
  });
  const shop = () => {
    panel.actAs(id);
    panel.goTo("shop");
  };
  const players = owners.map((seat) => nameOf(state, seat)).join(", ");
  const { downtime } = state.clock;
  const hours = dossier?.hours ?? 0;
  const time =
    downtime == null
      ? { label: "Time spent shopping", text: duration(hours) }
      : { label: "Downtime left", text: duration(Math.max(0, downtime - hours)) };
  const rest = system.sheet.fields.filter(
    (field) => !(Object.hasOwn(system.scores, field.name) || field.bookkeeping),
  );
  return (
    <section class="box character" aria-label={name}>
      <div class="line">
        <div class="what">
          <h3>{name}</h3>
          <p>{character.condition}</p>
          <p class="help">
            {players ? `Played by ${players} ` : "No player yet "}
            {visibility !== "public" && (
              <span class="tag">{visibility === "gm" ? "GM only" : "Private"}</span>
            )}
          </p>
        </div>
        <ScoreRow scales={system.scales} scores={character.scores} />
      </div>
      {state.seat.role === "player" && !panel.me && owners.length === 0 && (
        <Claim character={character} />
      )}
      {plays(state, character) && (
        <div class="line">
          <Actions
            of={name}
            shown={[
              ...(system.commands.has("buy")
                ? [{ label: "Go shopping", act: shop, primary: true }]
                : []),
              ...giving(panel, character),
            ]}
            folded={folded}
          />
        </div>
      )}
      {sheet && (
        <Facts
          facts={[
            ...(hours || downtime != null ? [time] : []),
            ...facts(rest, sheet, (other) => nameOf(state, other)),
          ]}
        />
      )}
      <Inventory items={items} />
    </section>
  );
}

function PartyCard({ items }: { items: Item[] }) {
  const panel = usePanel();
  const { table, state, system, gm, me } = panel;
  const edit = {
    initial: { sheet: state.party?.sheet },
    edits: { now: () => table.state?.party ?? undefined, expected: (now: Values) => now.sheet },
    unfolded: true,
  };
  const actions = (state.seat.role === "spectator" ? [] : commandsAt("party", system, state)).map(
    (command) =>
      actionOn(panel, command, "", {
        title: command.label,
        ...(command.type === "edit_party" && edit),
      }),
  );
  if (!(state.party || items[0] || actions[0] || (gm && me))) return null;
  const title = state.party ? PARTY.name : "Party property";
  const gift = giving(panel, { ...PARTY, name: "the party" });
  return (
    <section class="box" aria-label={title}>
      <div class="heading">
        <h3>{title}</h3>
        <Actions of="the party" shown={[...actions, ...gift]} />
      </div>
      {state.party && <ScoreRow scales={system.partyScales} scores={state.party.scores} />}
      <Inventory items={items} />
    </section>
  );
}

function newcomers({ ask, state, system, gm }: Panel): Action[] {
  const lead = gm || state.campaign.trusting ? "" : "It joins the table once the GM approves.";
  return commandsAt("newcomer", system, state).map(({ type, label, help }, index) => ({
    label,
    primary: index === 0,
    act: () =>
      ask({
        type,
        lead: `${help} ${lead}`,
        noOdds: true,
        // A character starts with a name, whatever order the system lists its fields in.
        fields: (own) => [...own].sort((a, b) => +(b.purpose === "name") - +(a.purpose === "name")),
      }),
  }));
}

export function Party() {
  const panel = usePanel();
  const { state, system, gm } = panel;
  const watching = state.seat.role === "spectator";
  const held = useMemo(() => {
    const byHolder = new Map<string, Item[]>();
    for (const item of state.items.values()) {
      if (!byHolder.get(item.holder)?.push(item)) byHolder.set(item.holder, [item]);
    }
    return byHolder;
  }, [state.items]);
  const [characters, more] = useShowMore(
    [...state.characters.values()].sort((a, b) => +plays(state, b) - +plays(state, a)),
    12,
  );
  const adding = watching ? [] : newcomers(panel);
  const alone = ![...state.seats.values()].some(({ role }) => role === "player");
  const joining = [...state.pending.values()].find(
    ({ seat, command }) => seat === state.seat.id && command?.name,
  );
  const shared = <PartyCard items={held.get(PARTY.id) ?? []} />;
  const start = system.commands.has("buy") ? "Add one and go shopping" : "Add one to roll as";
  return (
    <>
      {gm && (alone || !panel.me) && <JoinLink />}
      {panel.me ? (
        <div class="heading">
          <h2>Characters</h2>
          <Actions of="characters" shown={adding.map((add) => ({ ...add, primary: false }))} />
        </div>
      ) : watching ? (
        characters.length === 0 && <Empty title="The characters have yet to arrive" />
      ) : joining ? (
        <Empty title={`${joining.command?.name} is waiting for the GM`}>
          <p>Your character appears here as soon as the GM approves.</p>
        </Empty>
      ) : (
        <Empty title={gm ? "Start with a character" : "You have no character yet"}>
          <p>
            {gm
              ? `${start}, or let your players make their own.`
              : characters.some((one) => !one.owners?.length)
                ? "Pick one below that has no player yet, or make your own."
                : "Make one, or wait for the GM to give you one."}
          </p>
          <Actions of="characters" shown={adding} />
        </Empty>
      )}
      <div class="boxes">
        {state.party && shared}
        {characters.map((one) => (
          <CharacterCard key={one.id} character={one} items={held.get(one.id) ?? []} />
        ))}
        {!state.party && shared}
      </div>
      {more}
      {system.credit && (
        <details class="credit">
          <summary>About {system.name}</summary>
          <p class="help">{system.credit}</p>
        </details>
      )}
    </>
  );
}
