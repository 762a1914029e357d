/** Whether the address in links leads to vttbridge, as far as this browser can tell. */
import { useEffect, useState } from "preact/hooks";
import { Problem } from "../ui/widgets.tsx";
import type { Reach } from "./probe.ts";

const AGAIN_MS = 30_000;

function reach(address: string): Promise<Reach> {
  const worker = new Worker(`web/probe.js?${Date.now()}`, { type: "module" });
  worker.postMessage(address);
  return new Promise<Reach>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve("nothing");
  }).finally(() => worker.terminate());
}

/** It tries at once and then now and again. `advice` is for an address that leads nowhere. */
export function AddressCheck({ address, advice }: { address: string; advice: string }) {
  const [found, setFound] = useState<Reach>();
  useEffect(() => {
    const check = () => reach(address).then(setFound);
    const timer = setInterval(() => document.hidden || check(), AGAIN_MS);
    check();
    return () => clearInterval(timer);
  }, [address]);
  return (
    <>
      <p class="help" role="status">
        {!found && "Trying the address…"}
        {found === "works" && "It works: this browser connected to vttbridge at that address."}
      </p>
      {found === "nothing" && (
        <Problem>This browser could not reach vttbridge at that address. {advice}</Problem>
      )}
      {found === "no_socket" && (
        <Problem>
          Pages load at that address, but nobody could play: WebSockets do not get through. Turn
          them on in your proxy or tunnel.
        </Problem>
      )}
    </>
  );
}
