export default async function build({ bundle, copy }) {
  await bundle({ entryPoints: ["main.tsx", "probe.ts", "service-worker.ts"] });
  await copy("index.html");
  await copy("icon.svg");
}
