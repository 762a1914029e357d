/** The characters, and what they and the party own. */
import { useMemo, useState } from "preact/hooks";
import type { Character, Item } from "../../sdk/index.ts";
import { lookOf } from "../../sdk/looks.ts";
import { type Panel, usePanel } from "../context.ts";
import { nameOf } from "../forms/fields-for-seat.ts";
import type { Form } from "../forms/form.ts";
import { facts } from "../forms/values.ts";
import { characterField, commandsAt } from "../places.ts";
import { Portrait } from "../portrait.tsx";
import type { Values } from "../schema.ts";
import { PARTY } from "../scores.ts";
import { plays } from "../waiting.ts";
import { type Action, Actions, Empty, Facts, useShowMore } from "../widgets.tsx";
import { duration } from "../words.ts";
import { Belongings, ItemList } from "./belongings.tsx";
import { actionOn, inOrder } from "./item-actions.ts";
import { JoinLink } from "./join-link.tsx";
import { LOOK_LABEL, LookDialog } from "./look.tsx";
import { Loot, LootDialog } from "./loot.tsx";
import { ScoreRow } from "./score-row.tsx";

/** With more items than this in all, they can be searched. */
const MANY = 15;

function giving({ ask, show, gm, system }: Panel, holder: { id: string; name: string }): Action[] {
  const party = holder.id === PARTY.id;
  const form: Form = {
    type: "give_item",
    title: `Give ${holder.name} an item`,
    lead: "",
    submit: "Give it",
    fixed: { holder: holder.id },
    fields: (own) =>
      own.flatMap((one) =>
        one.name !== "loot" ? [one] : party ? [{ ...one, upFront: true }] : [],
      ),
  };
  const one = { label: system.commands.get(form.type)?.label ?? "", act: () => ask(form) };
  const many = { label: "Give loot", act: () => show(<LootDialog holder={holder} />) };
  return gm ? [many, one] : [];
}

function Found({ held, search }: { held: Map<string, Item[]>; search: string }) {
  const { state } = usePanel();
  const words = plain(search).split(" ");
  const matches = ({ name, category, note, memo }: Item) => {
    const text = plain([name, category, note, memo].join(" "));
    return words.every((word) => text.includes(word));
  };
  const found = [...held].flatMap(([id, all]) => {
    const items = all.filter(matches);
    return items[0] ? [{ id, items }] : [];
  });
  const [some, more] = useShowMore(found, 12);
  if (found.length === 0) return <Empty title="Nobody has that" />;
  return (
    <>
      <div class="boxes">
        {some.map(({ id, items }) => (
          <section key={id} class="box" aria-label={nameOf(state, id)}>
            <h3>{nameOf(state, id)}</h3>
            <ItemList items={items} />
          </section>
        ))}
      </div>
      {more}
    </>
  );
}

const plain = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}|['’]/gu, "")
    .toLowerCase();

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
  const restyle = { label: LOOK_LABEL, act: () => panel.show(<LookDialog opened={character} />) };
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
        <Portrait character={character} look={lookOf(character, id, state.characters)} />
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
            folded={[restyle, ...folded]}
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
      <Belongings items={items} mine={owners.includes(state.seat.id)} />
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
      <Belongings items={items} />
    </section>
  );
}

function newcomers({ ask, state, system, gm }: Panel): Action[] {
  const lead = gm || state.campaign.trusting ? "" : "It joins the table once the GM approves.";
  // A player starts by the game's own rules, where it has some. A GM often has a sheet to copy.
  const ways = commandsAt("newcomer", system, state);
  return (gm ? ways : inOrder(ways)).map(({ type, label, help }, index) => ({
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
  const [search, setSearch] = useState("");
  const searchable = state.items.size > MANY || search;
  const common = held.get(PARTY.id) ?? [];
  const shared = <PartyCard items={common.filter(({ loot }) => !loot)} />;
  // Neither the party's scores nor a payment that is due may be out of sight.
  const sharedFirst = state.party || common.some(({ due }) => due?.now);
  const start = system.commands.has("buy") ? "Add one and go shopping" : "Add one to roll as";
  return (
    <>
      {gm && (alone || !panel.me) && <JoinLink />}
      {panel.me ? (
        <div class="heading">
          <h2>Characters</h2>
          <Actions of="" shown={adding.map((add) => ({ ...add, primary: false }))} />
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
          <Actions of="" shown={adding} />
        </Empty>
      )}
      {searchable && (
        <input
          type="search"
          aria-label="Search everyone's things"
          placeholder="Search everyone's things"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      {search.trim() ? (
        <Found {...{ held, search }} />
      ) : (
        <>
          <Loot items={common.filter(({ loot }) => loot)} />
          <div class="boxes">
            {sharedFirst && shared}
            {characters.map((one) => (
              <CharacterCard key={one.id} character={one} items={held.get(one.id) ?? []} />
            ))}
            {!sharedFirst && shared}
          </div>
          {more}
        </>
      )}
      {system.credit && (
        <details class="credit">
          <summary>About {system.name}</summary>
          <p class="help">{system.credit}</p>
        </details>
      )}
    </>
  );
}
