// esbuild gathers imported style sheets into a file beside the script.
declare module "*.css";

declare module "*.glsl" {
  const source: string;
  export default source;
}
