/** What a join link opens: give a name, and wait for the GM. It knows nothing of the table. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { RefusedError } from "../sdk/index.ts";
import { joinByLink } from "../sdk/pairing.ts";
import { Fields } from "../ui/forms/fields.tsx";
import { sizeOf, useWidth } from "../ui/hooks.ts";
import { Icon } from "../ui/icons.tsx";
import { newField, type Values } from "../ui/schema.ts";
import { Actions, Empty, Problem } from "../ui/widgets.tsx";
import { messageOf } from "../ui/words.ts";
import { knownSeats, tableOf } from "./known-links.ts";
import { ADDRESS, erase, load, save } from "./storage.ts";

const NAME = newField("name", "text", {
  label: "Your name",
  help: "Played here before? Give the same name, and the GM can give you your seat back.",
  required: true,
  max: 100,
});
const RETRY_MS = 3000;
const CROWDED_RETRY_MS = 15_000;

interface Request {
  name: string;
  ticket?: string;
}

interface Progress {
  number?: number;
  problem?: string;
  over?: boolean;
}

/** Asks until there is an answer. The ticket is stored, so a reload keeps the same request. */
function useRequest(code: string, name: string, stored: string, seated: (token: string) => void) {
  const [progress, setProgress] = useState<Progress>({});
  useEffect(() => {
    setProgress({});
    if (!name) return;
    const closing = new AbortController();
    let timer: ReturnType<typeof setTimeout>;
    async function ask() {
      try {
        const token = await joinByLink({
          address: ADDRESS,
          code,
          name,
          ticket: load<Request>(stored)?.ticket,
          signal: closing.signal,
          onWaiting({ ticket, number }) {
            save(stored, { name, ticket });
            setProgress({ number });
          },
        });
        seated(token);
        erase(stored);
      } catch (error) {
        if (!closing.signal.aborted) failed(error instanceof RefusedError ? error.code : "", error);
      }
    }
    function failed(why: string, error: unknown) {
      const crowded = why === "too_many" || why === "rate_limited";
      if (why === "not_admitted") ask();
      else if (crowded || why === "unreachable" || why === "unavailable") {
        setProgress((old) => ({ ...old, problem: `${messageOf(error)} This page keeps trying.` }));
        timer = setTimeout(ask, crowded ? CROWDED_RETRY_MS : RETRY_MS);
      } else {
        erase(stored);
        setProgress({ problem: messageOf(error), over: true });
      }
    }
    ask();
    return () => {
      closing.abort();
      clearTimeout(timer);
    };
  }, [name]);
  return progress;
}

interface JoinProps {
  code: string;
  theme: string;
  open(token: string): void;
  children: ComponentChildren;
}

export function Join({ code, theme, open, children }: JoinProps) {
  const stored = ` join ${code}`;
  const [name, setName] = useState(load<Request>(stored)?.name ?? "");
  const [values, setValues] = useState<Values>({ name });
  const { number, problem, over } = useRequest(code, name, stored, open);
  const root = useRef<HTMLDivElement>(null);
  const typed = `${values.name ?? ""}`.trim();
  const seats = knownSeats().filter((link) => tableOf(link) === tableOf({ token: code }));
  const returning = seats.map(({ token, opens }) => ({
    label: `Continue as ${opens.name}`,
    act: () => open(token),
    primary: true,
  }));
  const again = { label: over ? "Ask again" : "Change my name", act: () => setName("") };
  return (
    <div class="vb home" data-theme={theme} data-size={sizeOf(useWidth(root))} ref={root}>
      <div class="frame">
        <header class="bar">
          <span class="mark">
            <Icon name="die" />
          </span>
          <div class="what">
            <h1>Join a table</h1>
          </div>
          {children}
        </header>
        <div class="screen">
          {seats.length > 0 && (
            <Empty title="You have a seat here already">
              <Actions of="" shown={returning} />
            </Empty>
          )}
          {problem && <Problem>{problem}</Problem>}
          <div role="status">
            {name && !over && (
              <Empty title={number ? "Waiting for the GM to let you in" : "Asking…"}>
                {number && (
                  <>
                    <p>If the GM asks which “{name}” you are, your number is</p>
                    <b class="join-number">{number}</b>
                  </>
                )}
              </Empty>
            )}
          </div>
          {name ? (
            <Actions of="" shown={[again]} />
          ) : (
            <form
              class="box"
              onSubmit={(event) => {
                event.preventDefault();
                setName(typed);
              }}
            >
              <Fields fields={[NAME]} values={values} onChange={setValues} upFront="all" />
              <button type="submit" class={seats.length ? "" : "primary"} disabled={!typed}>
                Ask to join
              </button>
            </form>
          )}
        </div>
      </div>
    </div>
  );
}
