import { fromBase64 } from "./files.ts";
import type { GzippedSchema, SystemSchema } from "./generated/common.server.ts";
import type { Outbox } from "./outbox.ts";

/** A table's schema is by far the largest thing that a page waits for, so it comes gzipped. */
export async function askForSchema(outbox: Outbox): Promise<SystemSchema> {
  // Safari cannot unzip before 16.4.
  const query = { type: "describe_system", gzip: "DecompressionStream" in globalThis };
  const result = await outbox.request<SystemSchema | GzippedSchema>(query, { early: true });
  if (result.type === "system_schema") return result;
  const zipped = new Blob([fromBase64(result.data)]).stream();
  const schema = await new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).json();
  return { type: "system_schema", schema };
}
