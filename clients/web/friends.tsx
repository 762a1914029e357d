/** Sharing the server, and the address that goes in every link. */
import { useEffect, useState } from "preact/hooks";
import type { Addresses, Operation, RefusedError } from "../sdk/index.ts";
import { useId } from "../ui/hooks.ts";
import { Copyable, isLoopback } from "../ui/sharing.tsx";
import { Actions, Problem } from "../ui/widgets.tsx";
import { messageOf } from "../ui/words.ts";
import { ActionDialog } from "./action-dialog.tsx";
import { AddressCheck } from "./address-check.tsx";
import type { HostDialogs } from "./hosting.ts";

type Sharing = NonNullable<Addresses["sharing"]>;
type Ask = (operation: Operation) => Promise<void>;

const WAYS = {
  cloudflare: {
    button: "Share online",
    about: "For friends anywhere, with no account. The address is new each time.",
    on: "Shared online",
    note: "The address ends when you stop sharing or close vttbridge.",
    advice: "A new address can take a minute. Ask a friend to try it.",
  },
  network: {
    button: "Share on this network",
    about: "For phones and laptops on the same Wi-Fi.",
    on: "Shared on this network",
    note: "If a phone cannot open it, allow Python through this computer's firewall.",
    advice: "A firewall or a VPN may be in the way.",
  },
  tailscale: {
    button: "Share with Tailscale",
    about: "Best for Foundry and Owlbear Rodeo: the address never changes. Needs Tailscale.",
    on: "Shared with Tailscale",
    note: "The first time, it can take friends ten minutes to reach it.",
    advice: "Ask a friend to try it.",
  },
};
const STATES = {
  downloading: "Starting",
  starting: "Starting",
  waiting: "Waiting for you",
  reconnecting: "Reconnecting",
};
const OWN_ADVICE =
  "Links that start with it may not work. Check the spelling, and that your tunnel or proxy is " +
  "running. Some routers let only outsiders through, so ask a friend to try too.";

function Download(hosting: HostDialogs) {
  async function agree(signal: AbortSignal) {
    await hosting.host.ask({ type: "share", way: "cloudflare", download: true }, { signal });
    return "";
  }
  return (
    <ActionDialog
      title="Download cloudflared?"
      submit="Download and share"
      decline="Not now"
      hosting={hosting}
      perform={agree}
    >
      <p>
        Sharing online uses cloudflared, a free program from Cloudflare. vttbridge downloads it once
        from GitHub, about 55 MB, and checks it before running it.
      </p>
      <p>
        Your game then passes through Cloudflare, which can read it. Cloudflare offers this for
        testing, and does not promise that it stays up. By using it you accept its licence, privacy
        policy and{" "}
        <a href="https://www.cloudflare.com/website-terms/" target="_blank" rel="noreferrer">
          terms
        </a>
        .
      </p>
    </ActionDialog>
  );
}

function Ways({ ask }: { ask: Ask }) {
  return (
    <div class="lines">
      {(Object.keys(WAYS) as Sharing["way"][]).map((way, place) => (
        <div key={way} class="line way">
          <button
            type="button"
            class={place === 0 ? "primary" : undefined}
            // The second half of a double click on Stop sharing lands here.
            onClick={({ detail }) => detail < 2 && ask({ type: "share", way })}
          >
            {WAYS[way].button}
          </button>
          <p class="help">{WAYS[way].about}</p>
        </div>
      ))}
    </div>
  );
}

function OwnAddress({ ask }: { ask: Ask }) {
  const id = useId();
  const [typed, setTyped] = useState("");
  return (
    <details>
      <summary>I have an address of my own</summary>
      <form
        class="field"
        onSubmit={(event) => {
          event.preventDefault();
          if (typed.trim()) ask({ type: "set_address", address: typed });
        }}
      >
        <label for={id}>Public address</label>
        <div class="row address">
          <input
            id={id}
            type="text"
            inputMode="url"
            autocomplete="off"
            placeholder="games.example.org"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <button type="submit">Save and try</button>
        </div>
      </form>
    </details>
  );
}

function Progress({ sharing: { state, message, link } }: { sharing: Sharing }) {
  return (
    <>
      {state === "failed" && <Problem>{message}</Problem>}
      <p class="muted" role="status">
        {state !== "failed" && message}
        {state === "reconnecting" && " Friends cannot connect just now. Trying again."}
      </p>
      {link && (
        <p>
          <a href={link} target="_blank" rel="noreferrer">
            Open Tailscale's page
          </a>
        </p>
      )}
    </>
  );
}

function tagOf(sharing: Sharing | undefined, local: boolean) {
  if (sharing?.state === "on") return <span class="tag gain">{WAYS[sharing.way].on}</span>;
  if (sharing && sharing.state !== "failed") {
    return <span class="tag ruling">{STATES[sharing.state]}</span>;
  }
  return local && <span class="tag ruling">Links work on this computer only</span>;
}

/** With `brief`, it is only the usual way to share, and how that is going. */
export function Friends({ hosting, brief }: { hosting: HostDialogs; brief?: boolean }) {
  const { host, show } = hosting;
  const [problem, setProblem] = useState("");
  const [tries, setTries] = useState(0);
  const online = host.status.state === "online";
  const { address = "", fixed, sharing: status } = host.welcome?.addresses ?? {};
  const sharing = status && status.state !== "failed" ? status : undefined;
  const settled = !sharing || sharing.state === "on";
  const local = isLoopback(address);

  useEffect(() => {
    if (!online) return;
    const refresh = () => document.hidden || host.ask({ type: "get_addresses" }).catch(() => {});
    const timer = setInterval(refresh, settled ? 3000 : 500);
    return () => clearInterval(timer);
  }, [host, online, settled]);

  async function ask(operation: Operation) {
    setProblem("");
    try {
      await host.ask(operation);
      if (operation.type === "set_address") setTries(tries + 1);
    } catch (error) {
      if ((error as RefusedError).code === "needs_download") show(<Download {...hosting} />);
      else setProblem(messageOf(error));
    }
  }

  if (brief) {
    const act = () => ask({ type: "share", way: "cloudflare" });
    const share = { label: WAYS.cloudflare.button, act, primary: true };
    if (sharing) {
      return (
        <div class="address-coming">
          <Progress sharing={sharing} />
        </div>
      );
    }
    return (
      <>
        {status && <Progress sharing={status} />}
        {!fixed && <Actions of="" shown={[share]} />}
        {problem && <Problem>{problem}</Problem>}
      </>
    );
  }

  const way = sharing && WAYS[sharing.way];
  const addressed = settled && (sharing || !local);
  const shown = [
    addressed && { label: "Try it", act: () => setTries(tries + 1) },
    sharing && { label: "Stop sharing", act: () => ask({ type: "stop_sharing" }) },
    !(sharing || local || fixed) && {
      label: "Forget it",
      act: () => ask({ type: "set_address", address: "" }),
    },
  ].flatMap((action) => action || []);
  const folded = sharing?.other_ips?.map((ip) => ({
    label: `Use ${ip} instead`,
    act: () => ask({ type: "share", way: "network", ip }),
  }));
  return (
    <section class="box" aria-label="Connect your friends">
      <div class="heading">
        <h2>Connect your friends</h2>
        <span role="status">{online && tagOf(sharing, local)}</span>
      </div>
      {!online && <p class="muted">This page cannot reach vttbridge just now.</p>}
      {online && (
        <>
          {status && status.state !== "on" && <Progress sharing={status} />}
          {addressed && (
            <>
              <p class="muted">Every new link starts with this address. {way?.note}</p>
              <Copyable label="Current address" text={address} qr />
              <AddressCheck
                key={`${address} ${tries}`}
                address={address}
                advice={way?.advice ?? OWN_ADVICE}
              />
            </>
          )}
          {shown.length > 0 && <Actions of="the address" foldOnly shown={shown} folded={folded} />}
          {fixed && <p class="help">It was set when the server started, with --public-url.</p>}
          {!fixed && !sharing && (
            <>
              <Ways ask={ask} />
              <OwnAddress ask={ask} />
            </>
          )}
          {problem && <Problem>{problem}</Problem>}
        </>
      )}
    </section>
  );
}
