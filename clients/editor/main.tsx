import { render } from "preact";
import { useRef } from "preact/hooks";
import { sizeOf, useChanges, useWidth } from "../ui/hooks.ts";
import { NewGame } from "./new-game.tsx";
import type { Page, Subject } from "./page.ts";
import { TableGame } from "./table-game.tsx";
import "./editor.css";

function Root({ page, subject, theme }: { page: Page; subject: Subject; theme: string }) {
  const root = useRef<HTMLDivElement>(null);
  const width = useWidth(root);
  useChanges("host" in subject ? subject.host : subject.table);
  return (
    <div class="vb editor" data-theme={theme} data-size={sizeOf(width)} ref={root}>
      {"host" in subject ? (
        <NewGame page={page} {...subject} />
      ) : (
        <TableGame page={page} {...subject} />
      )}
    </div>
  );
}

/** It relies on the page's own styles, and adds to them. */
export const mountEditor = (element: Element, page: Page, subject: Subject) => ({
  draw: (theme: string) => render(<Root {...{ page, subject, theme }} />, element),
  unmount: () => render(null, element),
});
