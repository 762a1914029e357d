/** Reading a shop file on the server with the GM's choices, and then importing it. */
import { useState } from "preact/hooks";
import { type ImportPreview, RefusedError } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useAnswer } from "../hooks.ts";

export interface Choices {
  columns: Record<string, string>;
  groups: ImportPreview["reading"]["groups"] & object;
  leave_out: string[];
}

export type Importing = ReturnType<typeof useImport>;

const ATTEMPTS = 5;
/** Each reading starts a process on the server, so it waits for a pause in typing. */
const PAUSE_MS = 400;

/** The server loses its file with the connection. */
async function despiteDrops<T>(work: (again: boolean) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work(attempt > 1);
    } catch (error) {
      const lost = error instanceof RefusedError && error.code === "no_file";
      if (!lost || attempt === ATTEMPTS) throw error;
    }
  }
}

export function useImport(shop: string, source: File | string) {
  const { table } = usePanel();
  const [choices, choose] = useState<Choices>({ columns: {}, groups: {}, leave_out: [] });
  const [options, setOptions] = useState({ replace: false, overwrite: false });
  // The server keeps one file for each connection, so a reading must end before the next starts.
  const [readings] = useState(() => ({ last: Promise.resolve() as Promise<unknown> }));

  function read() {
    const file = typeof source === "string" ? new File([source], "pasted rows") : source;
    const reading = readings.last.then(() =>
      despiteDrops(async () => {
        await table.upload(new Uint8Array(await file.arrayBuffer()));
        return table.ask({ type: "preview_import", filename: file.name, shop, ...choices });
      }),
    );
    readings.last = reading.catch(() => null);
    return reading;
  }
  const { value, error, busy } = useAnswer(source ? read : null, [source, shop, choices], PAUSE_MS);
  const ready = Boolean(value && !busy && value.total > 0 && value.problems.length === 0);

  // An option that is not on screen is not sent.
  const replace = options.replace && Boolean(value?.changes?.gone.total);
  const overwrite = options.overwrite && Boolean(value?.changes?.kept.total);
  const send = (signal: AbortSignal) =>
    despiteDrops(async (again) => {
      if (again) await read();
      return table.send({ type: "import_shop", shop, replace, overwrite }, { signal });
    });
  return { preview: value, error, busy, ready, choices, choose, options, setOptions, send };
}
