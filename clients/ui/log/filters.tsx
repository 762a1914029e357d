import { useEffect, useState } from "preact/hooks";
import { usePanel } from "../context.ts";
import { hasScores } from "../scores.ts";
import type { Filter } from "./history.ts";

const TYPING_PAUSE_MS = 350;

const KINDS = {
  money: "Purchases and Wealth",
  dice: "Dice rolls",
  secret: "Secret rolls",
  calls: "Calls for a roll",
};

export function Filters(props: { filter: Filter; onChange(changed: Filter): void }) {
  const { filter, onChange } = props;
  const { state, system } = usePanel();
  const [typed, setTyped] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => onChange({ search: typed.trim() }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const unused = {
    money: !(hasScores(system) || system.commands.has("buy")),
    secret: state.seat.role === "spectator",
  } as Record<string, boolean>;
  const people = [...state.seats.values()].filter(({ role }) => role !== "spectator");
  const options = (named: { id: string; name: string }[]) =>
    named.map(({ id, name }) => (
      <option key={id} value={id}>
        {name}
      </option>
    ));
  function chooseWhose(id: string) {
    const person = state.seats.has(id);
    onChange({ seat: person ? id : null, character: person ? null : id || null });
  }
  return (
    <div class="filters">
      <input
        type="search"
        aria-label="Search the log"
        placeholder="Search"
        maxLength={100}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <select
        aria-label="Show in the log"
        value={filter.kind ?? ""}
        onChange={(event) =>
          onChange({ kind: (event.currentTarget.value || null) as Filter["kind"] })
        }
      >
        <option value="">Everything</option>
        {options(Object.entries(KINDS).flatMap(([id, name]) => (unused[id] ? [] : [{ id, name }])))}
      </select>
      <select
        aria-label="Whose results"
        value={filter.seat ?? filter.character ?? ""}
        onChange={(event) => chooseWhose(event.currentTarget.value)}
      >
        <option value="">Anyone</option>
        <optgroup label="People">{options(people)}</optgroup>
        <optgroup label="Characters">{options([...state.characters.values()])}</optgroup>
      </select>
    </div>
  );
}
