import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";

// The page is one file, since each further request would cost a phone two round trips.
export default async function build({ bundle, compile, copy, write, sourceDir }) {
  const parts = [
    ...(await compile({ entryPoints: ["early.ts"], format: "iife" })),
    ...(await compile({ entryPoints: ["main.tsx"] })),
  ];
  const texts = new Map(parts.map(({ path, text }) => [basename(path), text]));
  const page = await readFile(join(sourceDir, "index.html"), "utf8");
  await write(
    "index.html",
    page.replace(/\/\* (\S+) \*\//g, (_, name) => texts.get(name)),
  );
  await bundle({ entryPoints: ["probe.ts", "service-worker.ts"] });
  await copy("icon.svg");
}
