import { useRef, useState } from "preact/hooks";
import { useClosing } from "../ui/hooks.ts";
import { Problem } from "../ui/widgets.tsx";
import { messageOf } from "../ui/words.ts";
import { notify } from "./foundry.ts";

/** Runs a form's action once at a time, and gives what went wrong as an alert. Closing aborts it. */
export function useSubmit(action: (signal: AbortSignal) => Promise<void>) {
  const closing = useClosing();
  const running = useRef(false);
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  async function submit() {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    setProblem("");
    await action(closing).catch((error) =>
      closing.aborted ? notify("warn", messageOf(error)) : setProblem(messageOf(error)),
    );
    running.current = false;
    setBusy(false);
  }
  return { submit, busy, alert: problem && <Problem>{problem}</Problem> };
}
