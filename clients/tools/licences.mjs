// The licence notices of the packages in a bundle, taken from the packages themselves.
import { readdir, readFile } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";

const PACKAGE = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const LICENCE_FILE = /(^|[.-])(licen[cs]e|copying)([.-]|$)/i;
const NOTICE_FILE = /^(notices?|third.?party.*)(\.|$)/i;
const CODE_FILE = /\.([cm]?[jt]sx?|json|map|css)$/;
const COMMENT = /^[ \t]*(\/\*[\s\S]*?\*\/|\/\/.*(\r?\n[ \t]*\/\/.*)*)/gm;
const CREDIT = /copyright|©|licen[cs]e|@author|(based on|adapted from|ported from) \S*http/i;

/** The files of installed packages from which esbuild put something into its output. */
export const bundledFiles = (metafile, workingDir) =>
  Object.values(metafile.outputs)
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .map(([path]) => resolve(workingDir, path))
    .filter((path) => PACKAGE.test(path));

async function licenceFilesIn(folder) {
  const entries = await readdir(folder, { withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile() && !CODE_FILE.test(entry.name))
    .filter(({ name }) => LICENCE_FILE.test(name) || NOTICE_FILE.test(name))
    .map(({ name }) => join(folder, name))
    .sort();
}

/** Code that a package took from elsewhere has its licence in its folder, or in a comment. */
async function noticeOf(root, files) {
  const { name, version } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));
  const folders = new Set([root]);
  for (const file of files) {
    for (let folder = dirname(file); folder !== root; folder = dirname(folder)) folders.add(folder);
  }
  const texts = new Map();
  for (const folder of folders) {
    for (const file of await licenceFilesIn(folder)) {
      const text = (await readFile(file, "utf8")).trim();
      if (text) texts.set(relative(root, file).replaceAll(sep, "/"), text);
    }
  }
  if (![...texts.keys()].some((path) => !path.includes("/") && LICENCE_FILE.test(path))) {
    throw new Error(`${name} ${version} is bundled, but has no licence text to ship with it.`);
  }
  const sources = await Promise.all(files.map((file) => readFile(file, "utf8")));
  const credits = sources
    .flatMap((source) => source.match(COMMENT) ?? [])
    .filter((comment) => CREDIT.test(comment))
    .map((comment) => comment.replace(/^[ \t]+/gm, ""));
  if (credits.length > 0) texts.set("Notices in its code", [...new Set(credits)].join("\n\n"));
  const rule = "=".repeat(80);
  const parts = [...texts].map(([title, text]) => `--- ${title} ---\n\n${text}`);
  return [`${rule}\n${name} ${version}\n${rule}`, ...parts].join("\n\n");
}

/** The text of `licences.txt` for these `bundledFiles`. */
export async function licenceNotices(bundled) {
  const files = [...new Set(bundled)].sort();
  const rootOf = (file) => file.match(PACKAGE)[0];
  const notices = [];
  for (const root of new Set(files.map(rootOf))) {
    const own = files.filter((file) => rootOf(file) === root);
    notices.push(await noticeOf(root, own));
  }
  const heading =
    notices.length > 0
      ? "These files of vttbridge include code from the packages below, under these licences."
      : "These files of vttbridge include no code from other packages.";
  return `${[heading, ...notices].join("\n\n\n")}\n`;
}
