// A worker, because it loads with a fresh Content-Security-Policy: one that allows the address
// which the server has only just been given.
export type Reach = "works" | "no_socket" | "nothing";

const PATIENCE_MS = 8000;

async function servesPages(address: string): Promise<boolean> {
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    return (await (await fetch(`${address}/healthz`, { signal })).text()).startsWith("vttbridge");
  } catch {
    return false;
  }
}

/** A refusal shows that messages pass both ways, and no token goes to an unproven address. */
function carriesSockets(address: string): Promise<boolean> {
  return new Promise<boolean>((resolve) => {
    const socket = new WebSocket(`${address.replace("http", "ws")}/ws`);
    socket.onopen = () => socket.send('{"type":"ping"}');
    socket.onmessage = ({ data }) => resolve(`${data}`.includes('"no_hello"'));
    socket.onclose = () => resolve(false);
    setTimeout(resolve, PATIENCE_MS, false);
  }).catch(() => false);
}

async function reach(address: string): Promise<Reach> {
  if (!(await servesPages(address))) return "nothing";
  return (await carriesSockets(address)) ? "works" : "no_socket";
}

addEventListener("message", async ({ data }) => postMessage(await reach(data)));
