/** The address that goes in every link, and whether it leads anywhere. */
import { useState } from "preact/hooks";
import type { Host } from "../sdk/index.ts";
import { useId } from "../ui/hooks.ts";
import { Copyable, isLoopback } from "../ui/sharing.tsx";
import { Actions, Problem } from "../ui/widgets.tsx";
import { messageOf } from "../ui/words.ts";

function answers(address: string): Promise<boolean> {
  const worker = new Worker(`web/probe.js?${Date.now()}`, { type: "module" });
  worker.postMessage(address);
  return new Promise<boolean>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve(false);
  }).finally(() => worker.terminate());
}

function HostingOptions({ port, closedToNetwork }: { port?: number; closedToNetwork: boolean }) {
  return (
    <div class="ways">
      <p class="muted">Friends need an address that leads to this computer. Where are they?</p>
      <details>
        <summary>On the same Wi-Fi or network</summary>
        <ol>
          {closedToNetwork && (
            <li>
              Start vttbridge again, with <code>--host 0.0.0.0</code> added to its command.
            </li>
          )}
          <li>Look up this computer's IP address in its network settings.</li>
          <li>
            Enter it below, like this: <code>http://192.168.1.20:{port}</code>
          </li>
        </ol>
      </details>
      <details>
        <summary>Elsewhere, or in Owlbear Rodeo</summary>
        <ol>
          <li>Install a tunnel program, such as Cloudflare's cloudflared.</li>
          <li>
            In a terminal, run <code>cloudflared tunnel --url http://127.0.0.1:{port}</code> and
            leave it running.
          </li>
          <li>It prints an https address. Enter that below.</li>
        </ol>
      </details>
    </div>
  );
}

export function Friends({ host }: { host: Host }) {
  const id = useId();
  const [typed, setTyped] = useState("");
  const [{ notice, problem }, setReport] = useState<{ notice?: string; problem?: string }>({});
  const { address = "", fixed, listening = "", port } = host.welcome?.addresses ?? {};
  const local = isLoopback(address);
  const closedToNetwork = isLoopback(`http://${listening}`) || listening === "::1";

  async function check(wanted: string) {
    setReport({ notice: "Trying the address…" });
    if (await answers(wanted)) {
      setReport({ notice: "It works: this browser reached vttbridge at that address." });
    } else {
      setReport({
        problem:
          "The address is saved, but this browser could not reach vttbridge there. Check the " +
          "spelling, and that your tunnel or port forwarding is running. Some routers let only " +
          "outsiders through, so ask a friend to try too.",
      });
    }
  }

  async function save(wanted: string) {
    try {
      const saved = await host.ask({ type: "set_address", address: wanted });
      setTyped("");
      setReport({});
      if (wanted) await check(saved.address);
    } catch (error) {
      setReport({ problem: messageOf(error) });
    }
  }

  const tryIt = { label: "Try it", act: () => check(address) };
  const forget = { label: "Forget it", act: () => save("") };
  return (
    <section class="box" aria-label="Connect your friends">
      <div class="heading">
        <h2>Connect your friends</h2>
        {local && <span class="tag ruling">Links work on this computer only</span>}
      </div>
      {local ? (
        <HostingOptions port={port} closedToNetwork={closedToNetwork} />
      ) : (
        <>
          <p class="muted">Every new link starts with this address.</p>
          <Copyable label="Current address" text={address} />
          <Actions of="the address" shown={fixed ? [tryIt] : [tryIt, forget]} />
        </>
      )}
      {fixed ? (
        <p class="help">It was set when the server started, with --public-url.</p>
      ) : (
        <form
          class="field"
          onSubmit={(event) => {
            event.preventDefault();
            if (typed.trim()) save(typed);
          }}
        >
          <label for={id}>{local ? "Public address" : "A new public address"}</label>
          <div class="row address">
            <input
              id={id}
              type="text"
              inputMode="url"
              autocomplete="off"
              placeholder="https://games.example.org"
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
            <button type="submit">Save and try</button>
          </div>
        </form>
      )}
      <p class="help" role="status">
        {notice}
      </p>
      {problem && <Problem>{problem}</Problem>}
    </section>
  );
}
