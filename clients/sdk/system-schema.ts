// A table's schema is by far the largest thing that a page waits for, so it comes gzipped.
import { fromBase64 } from "./base64.ts";
import type { GzippedSchema, SystemSchema } from "./generated/common.server.ts";

// Safari cannot unzip before 16.4.
export const SCHEMA_QUERY = { type: "describe_system", gzip: "DecompressionStream" in globalThis };

export async function unzipped(result: SystemSchema | GzippedSchema): Promise<SystemSchema> {
  if (result.type === "system_schema") return result;
  const json = new Response(fromBase64(result.data)).body?.pipeThrough(
    new DecompressionStream("gzip"),
  );
  return { type: "system_schema", schema: await new Response(json).json() };
}
