/** A table's own game, edited in mid-campaign. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Table } from "../sdk/index.ts";
import { useAnswer } from "../ui/hooks.ts";
import { Actions, Problem } from "../ui/widgets.tsx";
import { messageOf } from "../ui/words.ts";
import { useDrafts } from "./draft.ts";
import { Editor, Opening } from "./editor.tsx";
import { GAME } from "./format/game.ts";
import { merged } from "./merge.ts";
import type { Page } from "./page.ts";
import { nearest, read } from "./read.ts";
import { isSame, type Row } from "./rows.ts";
import { SaveDialog } from "./save-dialog.tsx";

interface TableGameProps {
  table: Table;
  page: Page;
}

interface SaveProps extends TableGameProps {
  definition: Row;
  edition: number;
  onClose(): void;
  children: ComponentChildren;
}

function Save({ table, page, definition, edition, onClose, children }: SaveProps) {
  const command = { type: "edit_game", definition, edition };
  // Play goes on meanwhile, and can add to what would be lost.
  const { value: quote, error } = useAnswer(
    () => table.quote(command),
    [table.state?.seq, edition],
  );
  const losses = quote?.notes ?? [];
  async function save(signal: AbortSignal) {
    await table.send(command, { signal });
    page.store();
    page.close();
  }
  return (
    <SaveDialog
      title="Change the table's rules?"
      submit={losses.length > 0 ? "Save anyway" : "Save"}
      danger={losses.length > 0}
      disabled={!quote}
      status={table.status}
      {...{ save, onClose }}
    >
      {children}
      {Boolean(error) && <Problem>{messageOf(error)}</Problem>}
      {!quote && !error && <p class="muted">Finding out what this would change…</p>}
      {quote && losses.length === 0 && (
        <p>Nothing is lost: every sheet, item and price carries over.</p>
      )}
      {losses.length > 0 && (
        <Problem>
          <b>This would be lost or changed:</b>
          {losses.map(({ text }, n) => (
            <p key={n}>{text}</p>
          ))}
        </Problem>
      )}
      <p class="help">
        The new rules apply at once. Undo in the log takes them back, until anything else happens.
      </p>
    </SaveDialog>
  );
}

export function TableGame({ table, page }: TableGameProps) {
  const edition = table.state?.campaign.edition ?? 0;
  async function current() {
    const { definition } = await table.ask({ type: "check_game" });
    return { game: definition ?? {}, edition };
  }
  const { value: now, error } = useAnswer(current, [edition, table.status.state === "online"]);
  const first = now && { game: now.game, base: now.game };
  const { draft, ...drafts } = useDrafts(page, first);
  const [clashes, setClashes] = useState<string[]>([]);
  const shared = { page, checker: table, title: "Edit the game" };
  if (!first || !draft) return <Opening {...shared} error={error} />;

  const discard = () => {
    setClashes([]);
    drafts.change(() => first);
  };
  const combine = () => {
    const { game, clashes } = merged(draft.base ?? {}, draft.game, first.game);
    const { trails } = read(GAME, game);
    setClashes([
      ...new Set(clashes.map((path) => trails.get(nearest(path, trails))?.join(" › ") ?? path)),
    ]);
    drafts.change(() => ({ game, base: first.game }));
  };
  const clashed = clashes.length > 0 && (
    <Problem>
      <b>Both of you changed these, and your version is kept:</b>
      {clashes.map((clash) => (
        <p key={clash}>{clash}</p>
      ))}
    </Problem>
  );
  // Not by edition, which an undo can bring round again.
  const stale = !isSame(draft.base, first.game);
  return (
    <Editor
      {...shared}
      drafts={{ ...drafts, draft }}
      restart={{ label: "Discard changes", act: discard }}
      submit="Save changes"
      unchanged={draft === first}
      obstacle={
        stale && (
          <div class="strip line" role="alert">
            <p class="what">
              <b>The table's game has changed since you began.</b> Your own changes are still here.
            </p>
            <Actions
              of=""
              shown={[
                { label: "Combine the two", act: combine, primary: true },
                { label: "Discard mine", act: discard },
              ]}
            />
          </div>
        )
      }
      dialog={(definition, onClose) => (
        <Save {...{ table, page, definition, onClose }} edition={now.edition}>
          {clashed}
        </Save>
      )}
    >
      {clashed}
    </Editor>
  );
}
