// Usage: npm run build -- [--out FOLDER] [TARGET...]
// A target is a folder of clients/ with a build.mjs, whose default export gets `helpers` below.
import "./types.mjs";
import { existsSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import * as esbuild from "esbuild";
import { CLIENTS, filesIn, writeWhole } from "./files.mjs";
import { bundledFiles, licenceNotices } from "./licences.mjs";

const ESBUILD_DEFAULTS = {
  bundle: true,
  format: "esm",
  target: "chrome103", // the browser inside OBS 30
  minify: true,
  jsx: "automatic",
  jsxImportSource: "preact",
  logLevel: "warning",
};

/**
 * Paths to read are relative to `sourceDir`, and paths to write are relative to `outDir`.
 * `bundled` collects the packages' files that go into the target.
 */
function helpers(sourceDir, outDir, bundled) {
  const write = (to, contents) => writeWhole(resolve(outDir, to), contents);

  /** Copy a file, or a folder with all that it holds. */
  async function copy(from, to = from) {
    const source = resolve(sourceDir, from);
    if (!(await stat(source)).isDirectory()) return write(to, await readFile(source));
    for (const file of await filesIn(source)) await copy(join(source, file), join(to, file));
  }

  /** Run esbuild with these options over the defaults. Gives its files, and writes none. */
  async function compile(options) {
    const destination = options.outfile
      ? { outfile: resolve(outDir, options.outfile) }
      : { outdir: resolve(outDir, options.outdir ?? ".") };
    const result = await esbuild.build({
      ...ESBUILD_DEFAULTS,
      absWorkingDir: sourceDir,
      ...options,
      ...destination,
      write: false,
      metafile: true,
    });
    bundled.push(...bundledFiles(result.metafile, options.absWorkingDir ?? sourceDir));
    return result.outputFiles;
  }

  /** Compile and write. Imported CSS lands beside its script. */
  async function bundle(options) {
    await Promise.all((await compile(options)).map((file) => write(file.path, file.contents)));
  }

  return { bundle, compile, copy, write, sourceDir, outDir };
}

const recipe = (target) => join(CLIENTS, target, "build.mjs");

const writeLicences = async (folder, bundled) =>
  writeWhole(join(folder, "licences.txt"), await licenceNotices(bundled));

async function build(target, out) {
  const bundled = [];
  try {
    const { default: run } = await import(pathToFileURL(recipe(target)));
    await run(helpers(join(CLIENTS, target), join(out, target), bundled));
    await writeLicences(join(out, target), bundled);
    console.log(`Built ${target}`);
  } catch (error) {
    // esbuild has already printed its own errors, with their source lines.
    console.error(`Could not build ${target}.`, error.errors ? "" : error);
    process.exitCode = 1;
  }
  return bundled;
}

const { values, positionals } = parseArgs({
  options: { out: { type: "string", default: resolve(CLIENTS, "../vttbridge/static") } },
  allowPositionals: true,
});
const known = (await readdir(CLIENTS)).filter(
  (name) => name !== "tools" && existsSync(recipe(name)),
);
const unknown = positionals.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No such target: ${unknown.join(", ")}. The targets are: ${known.join(", ")}.`);
  process.exit(2);
}

const out = resolve(values.out);
const targets = positionals.length > 0 ? positionals : known;
const bundled = await Promise.all(targets.map((name) => build(name, out)));
// The web page links to one file for all targets, since it loads others than its own.
if (targets === known && !process.exitCode) await writeLicences(out, bundled.flat());
