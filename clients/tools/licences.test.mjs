import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import * as esbuild from "esbuild";
import { writeWhole } from "./files.mjs";
import { bundledFiles, licenceNotices } from "./licences.mjs";

const installed = (name, files) =>
  Object.entries({
    "package.json": JSON.stringify({ name, version: "1.2.3", license: "MIT", sideEffects: false }),
    "index.js": `export default "${name}";`,
    ...files,
  }).map(([path, text]) => [`node_modules/${name}/${path}`, text]);

async function noticesFor(context, main, ...packages) {
  const folder = await mkdtemp(join(tmpdir(), "licences-"));
  context.after(() => rm(folder, { recursive: true }));
  for (const [path, text] of [["main.js", main], ...packages.flat()]) {
    await writeWhole(join(folder, path), text);
  }
  const { metafile } = await esbuild.build({
    entryPoints: ["main.js"],
    absWorkingDir: folder,
    outdir: "out",
    format: "esm",
    bundle: true,
    splitting: true,
    metafile: true,
    write: false,
  });
  return licenceNotices(bundledFiles(metafile, folder));
}

test("the notices cover what is bundled, loaded later or vendored, and nothing else", async (t) => {
  const notices = await noticesFor(
    t,
    'import dice from "@game/dice"; import unused from "unused"; console.log(dice, import("late"));',
    installed("@game/dice", {
      "LICENSE.md": "The dice's terms,\nin two lines.",
      NOTICE: "The dice's notice.",
      "index.js": 'export { default } from "./vendor/random/index.js";',
      "vendor/random/COPYING": "The generator's terms.",
      "vendor/random/index.js":
        "// Copyright Ann\n// Keep this line.\n\n// Slow.\nexport default [4];",
      "vendor/spare/COPYING": "The spare part's terms.",
    }),
    installed("late", { licence: "The late terms." }),
    installed("unused", {}),
  );
  for (const text of [
    "@game/dice 1.2.3",
    "The dice's terms,\nin two lines.",
    "The dice's notice.",
    "The generator's terms.",
    "// Copyright Ann\n// Keep this line.",
    "late 1.2.3",
    "The late terms.",
  ]) {
    assert.ok(notices.includes(text), text);
  }
  assert.doesNotMatch(notices, /unused|spare|Slow/);
});

test("a bundled package with no licence text is refused", async (t) => {
  for (const files of [{}, { LICENSE: "\n" }, { NOTICE: "Only a notice.", "license.js": "1" }]) {
    await assert.rejects(
      noticesFor(t, 'import bare from "bare"; console.log(bare);', installed("bare", files)),
      /bare 1.2.3 is bundled, but has no licence text/,
    );
  }
});
