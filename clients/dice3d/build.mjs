export default async function build({ bundle }) {
  await bundle({ entryPoints: ["main.ts"], loader: { ".glsl": "text" } });
}
