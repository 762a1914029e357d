/** The script of a target that a page loads only when it is wanted, such as the game's editor. */

const failures = new Map<string, number>();

/** It can be called again after a failure. The service worker lists these targets too. */
export async function loadApart<Exports>(target: "editor" | "dice3d"): Promise<Exports> {
  const failed = failures.get(target) ?? 0;
  // A browser remembers that an address failed, until the page is reloaded.
  const script = new URL(`${target}/main.js${failed ? `?${failed}` : ""}`, document.baseURI);
  try {
    return await import(script.href);
  } catch (error) {
    failures.set(target, failed + 1);
    throw error;
  }
}
