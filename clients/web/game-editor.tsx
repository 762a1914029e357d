/** The game's editor, which is a bundle of its own so that players never download it. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { mountEditor } from "../editor/main.tsx";
import type { Draft, Page, Subject } from "../editor/page.ts";
import { loadApart } from "../ui/apart.ts";
import { useAnswer } from "../ui/hooks.ts";
import { Actions, Empty } from "../ui/widgets.tsx";
import { navigate } from "./back.ts";
import { ADDRESS, erase, load, save } from "./storage.ts";

let styled: Promise<unknown> | undefined;

function loadStyles() {
  const link = document.createElement("link");
  return new Promise((onload, onerror) => {
    Object.assign(link, { rel: "stylesheet", href: `${ADDRESS}/editor/main.css`, onload, onerror });
    document.head.append(link);
  }).catch((error) => {
    link.remove();
    styled = undefined;
    throw error;
  });
}

async function loadEditor() {
  styled ??= loadStyles();
  const script = loadApart<{ mountEditor: typeof mountEditor }>("editor");
  const [editor] = await Promise.all([script, styled]);
  return editor;
}

function usePage(name: string): Page {
  const [page] = useState(() => {
    let closed = false;
    const own: Page = {
      stored: load<Draft>(name),
      store(draft) {
        own.stored = draft;
        if (draft) save(name, draft);
        else erase(name);
      },
      close() {
        // A double click must not go back twice.
        if (!closed) navigate(() => history.back());
        closed = true;
      },
    };
    return own;
  });
  // Another tab may have stored its own work in the same place meanwhile.
  useLayoutEffect(() => {
    const opened = page.stored;
    const keep = () => page.stored && page.stored !== opened && page.store(page.stored);
    addEventListener("pagehide", keep);
    return () => {
      removeEventListener("pagehide", keep);
      keep();
    };
  }, [page]);
  return page;
}

interface EditorProps {
  theme: string;
  subject: Subject;
  /** Each table and each starting point has its own unsaved work. */
  draftName: string;
}

function Mounted({ theme, subject, draftName }: EditorProps) {
  const box = useRef<HTMLDivElement>(null);
  const [tries, setTries] = useState(0);
  const { value: editor, error, busy } = useAnswer(loadEditor, [tries]);
  const failed = Boolean(error) && !busy;
  const page = usePage(` game draft ${draftName}`);
  const mounted = useRef<ReturnType<typeof mountEditor>>();
  useLayoutEffect(() => {
    if (!editor || !box.current) return;
    mounted.current = editor.mountEditor(box.current, page, subject);
    box.current.focus();
    return () => mounted.current?.unmount();
  }, [editor]);
  useLayoutEffect(() => mounted.current?.draw(theme), [editor, theme]);
  if (editor) return <div key="editor" class="page" ref={box} tabIndex={-1} />;
  return (
    <div class="vb" data-theme={theme}>
      <div class="screen" role="alert">
        <Empty title={failed ? "The editor could not be loaded" : "Opening the editor…"}>
          {failed && (
            <>
              <p>Check your connection.</p>
              <Actions
                of=""
                shown={[
                  { label: "Try again", act: () => setTries(tries + 1) },
                  { label: "Back", act: page.close },
                ]}
              />
            </>
          )}
        </Empty>
      </div>
    </div>
  );
}

type GameEditorProps = Omit<EditorProps, "subject"> & {
  subject: Subject | false | null | undefined;
  children: ComponentChildren;
};

/** With a `subject`, it takes the place of its children, which stay as they were. */
export function GameEditor({ subject, children, ...rest }: GameEditorProps) {
  const editing = Boolean(subject);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    if (!editing) return;
    // The page is still hidden when this is undone.
    return () => queueMicrotask(() => opener?.focus());
  }, [editing]);
  return (
    <>
      <div class="page" hidden={editing}>
        {children}
      </div>
      {subject && <Mounted key={rest.draftName} subject={subject} {...rest} />}
    </>
  );
}
