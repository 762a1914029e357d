/** What an import would do, and the GM's say in it. */
import type { ComponentChildren } from "preact";
import type { ImportPreview } from "../../sdk/index.ts";
import { Labelled } from "../forms/fields.tsx";
import { newField } from "../schema.ts";
import { Problem, useShowMore } from "../widgets.tsx";
import { count, numeral } from "../words.ts";
import type { Choices, Importing } from "./importing.ts";
import { WareDetails, wareLine } from "./ware-details.tsx";

type Props = Importing & { preview: ImportPreview };

const ANY_NUMBER = ["detail", "gm", "skip"];
const GROUP_USES = [
  { value: "category", label: "A category" },
  { value: "prefix", label: "The start of the names below" },
];

function Problems({ preview, choices, choose }: Props) {
  const { problems, reading } = preview;
  const bad = reading.bad_rows ?? [];
  const [some, more] = useShowMore(bad, 5);
  const leaveOut = (names: string[]) =>
    choose({ ...choices, leave_out: [...new Set([...choices.leave_out, ...names])] });
  if (problems.length === 0) return null;
  return (
    <Problem>
      <b>Nothing can be imported until this is put right:</b>
      {bad.length === 0 && problems.map((problem) => <p key={problem}>{problem}</p>)}
      {some.map(({ name, problem }) => (
        <p key={problem} class="bad-row">
          {problem}{" "}
          <button type="button" class="small" onClick={() => leaveOut([name])}>
            Leave out {name}
          </button>
        </p>
      ))}
      {more}
      {bad.length > 1 && (
        <button type="button" class="small" onClick={() => leaveOut(bad.map(({ name }) => name))}>
          Leave out these {numeral(bad.length)} rows
        </button>
      )}
    </Problem>
  );
}

function Columns({ preview, choices, choose }: Props) {
  const { columns = [], roles = {}, groups = {}, bad_rows = [] } = preview.reading;
  const options = Object.entries(roles).map(([value, label]) => ({ value, label }));
  function setRole(heading: string, role: string) {
    const others = Object.entries(choices.columns).filter(
      ([, had]) => had !== role || ANY_NUMBER.includes(role),
    );
    choose({ ...choices, columns: { ...Object.fromEntries(others), [heading]: role } });
  }
  const chosen = new Map(Object.entries(choices.columns));
  const uses = Object.entries({ ...groups, ...choices.groups });
  const stuck = preview.problems.length > 0 && bad_rows.length === 0;
  return (
    <>
      {columns.length > 0 && (
        <details open={stuck || chosen.size > 0 || undefined}>
          <summary>Say which column is which, and who sees it</summary>
          <div class="fields">
            {columns.map(({ heading, role, sample }) => (
              <Labelled
                key={heading}
                field={newField("role", "choice", {
                  label: heading,
                  help: sample,
                  required: true,
                  choices: options,
                })}
                value={chosen.get(heading) ?? role}
                onChange={(value) => setRole(heading, `${value}`)}
              />
            ))}
          </div>
        </details>
      )}
      {uses.length > 0 && (
        <details>
          <summary>Say what the rows with only a title are</summary>
          <div class="fields">
            {uses.map(([title, use]) => (
              <Labelled
                key={title}
                field={newField("use", "choice", {
                  label: title,
                  required: true,
                  choices: GROUP_USES,
                })}
                value={use}
                onChange={(value) =>
                  choose({ ...choices, groups: { ...choices.groups, [title]: value } } as Choices)
                }
              />
            ))}
          </div>
        </details>
      )}
    </>
  );
}

function Listed(props: {
  title: string;
  of: { first: string[]; total: number };
  children?: ComponentChildren;
}) {
  const { first, total } = props.of;
  if (total === 0) return null;
  return (
    <>
      <details>
        <summary>
          {props.title} ({numeral(total)}) <span class="help">{first[0]}</span>
        </summary>
        {first.map((line, index) => (
          <p key={index}>{line}</p>
        ))}
        {total > first.length && <p class="help">And {numeral(total - first.length)} more.</p>}
      </details>
      {props.children}
    </>
  );
}

function Changes({ preview: { changes, total }, options, setOptions }: Props) {
  if (!changes || (changes.new.total === total && changes.gone.total === 0)) return null;
  const option = (name: keyof typeof options, label: string) => (
    <Labelled
      field={newField(name, "flag", { label })}
      value={options[name]}
      onChange={(value) => setOptions({ ...options, [name]: value })}
    />
  );
  return (
    <section class="shop-changes" aria-label="Changes to the shop">
      <Listed title="New" of={changes.new} />
      <Listed title="Changed" of={changes.changed} />
      <Listed title="Gone from the file" of={changes.gone}>
        {option("replace", "Remove these from the shop")}
      </Listed>
      <Listed title="Stock or hiding kept as it is" of={changes.kept}>
        {option("overwrite", "Take stock and hiding from the file")}
      </Listed>
      {changes.unchanged > 0 && <p class="help">{count(changes.unchanged, "item")} unchanged.</p>}
    </section>
  );
}

function Wares({ wares, total }: ImportPreview) {
  const [some, more] = useShowMore(wares, 10);
  return (
    <>
      <ul class="lines" aria-label="Wares in the file">
        {some.map((ware, index) => (
          <li key={index} class="line">
            <div class="what">
              <span class="strong">{ware.name}</span>
              {ware.hidden && <span class="tag">Hidden</span>}
              {ware.stock != null && <span class="tag">{numeral(ware.stock)} in stock</span>}
              <p class="help">{wareLine(ware)}</p>
              <WareDetails ware={ware} />
            </div>
          </li>
        ))}
      </ul>
      {more ||
        (total > wares.length && <p class="help">And {numeral(total - wares.length)} more.</p>)}
    </>
  );
}

/** With `asRead`, the file is our own making, so there are no guesses to look over. */
export function ImportReview({ asRead, ...importing }: Importing & { asRead?: boolean }) {
  const { preview, choices, choose } = importing;
  if (!preview) return null;
  const props = { ...importing, preview };
  const remarks = asRead ? [] : preview.remarks;
  return (
    <>
      <Problems {...props} />
      <Changes {...props} />
      {remarks.length > 0 && (
        <ul class="remarks" aria-label="Remarks">
          {remarks.map((remark) => (
            <li key={remark}>{remark}</li>
          ))}
        </ul>
      )}
      {choices.leave_out.length > 0 && (
        <button type="button" class="link" onClick={() => choose({ ...choices, leave_out: [] })}>
          Put back the rows that you left out
        </button>
      )}
      {!asRead && <Columns {...props} />}
      <Wares {...preview} />
    </>
  );
}
