/** "Keep it secret" is one choice for every form that has it, and holds until it is changed. */
import { useChoice } from "../form-state.ts";
import type { CommandSpec, Values } from "../schema.ts";

export function useSecrecy(spec: CommandSpec | undefined, fixed: Values = {}) {
  const [choice, choose] = useChoice("purchase");
  const field = spec?.fields.find(({ purpose }) => purpose === "secrecy");
  const name = field?.name ?? "";
  const settled = name in fixed;
  const secret = Boolean(field && (settled ? fixed[name] : choice));
  const control = (onChange: () => void) =>
    field &&
    (secret || !settled) && (
      <div class="secrecy">
        <label>
          <input
            type="checkbox"
            checked={secret}
            disabled={settled}
            onChange={(event) => {
              choose(event.currentTarget.checked ? "secret" : "");
              onChange();
            }}
          />
          {field.label}
        </label>
        {secret && <p class="help">{settled ? "It was asked for in secret." : field.help}</p>}
      </div>
    );
  return { field, control, values: secret ? { [name]: true } : {} };
}
