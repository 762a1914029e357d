/** The GM's Discord webhook: what is posted there, and how that is going. */
import { useEffect, useRef, useState } from "preact/hooks";
import type { DiscordStatus, Query } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { Labelled } from "../forms/fields.tsx";
import { useId } from "../hooks.ts";
import { newField } from "../schema.ts";
import { Actions, Dialog, Problem } from "../widgets.tsx";
import { messageOf, momentText } from "../words.ts";

type Request = Extract<Query, { type: `${string}_discord` }>;
type Send = (request: Request) => Promise<void>;
type Post = DiscordStatus["posts"][number];

const POLL_MS = 2000;
const LOSS_SHOWN_MS = 24 * 3600 * 1000;

const POSTS: [Post, string][] = [
  ["results", "Public results"],
  ["recaps", "Recaps of game nights"],
  ["address", "The join link, when the address changes"],
  ["mentions", "A mention when something waits for a player"],
];

const TAGS = {
  off: ["Off", ""],
  checking: ["Checking…", ""],
  connected: ["Connected", "gain"],
  retrying: ["Not getting through", "loss"],
  stopped: ["Stopped", "loss"],
};

/** The server posts by itself, so the page keeps asking how that is going. */
function useStatus() {
  const { table } = usePanel();
  const [status, setStatus] = useState<DiscordStatus>();
  const unanswered = useRef(0);
  const send: Send = async (request) => {
    unanswered.current++;
    const answer = await table.ask(request).finally(() => unanswered.current--);
    // An older answer would undo a box that has been ticked since.
    if (unanswered.current === 0) setStatus(answer);
  };
  useEffect(() => {
    const poll = () => unanswered.current || send({ type: "get_discord" }).catch(() => {});
    poll();
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  }, [table]);
  return { status, setStatus, send };
}

function Choices({ posts, onChange }: { posts: Post[]; onChange(posts: Post[]): void }) {
  return (
    <fieldset>
      <legend>What is posted</legend>
      <div class="fields">
        {POSTS.map(([post, label]) => (
          <Labelled
            key={post}
            field={newField(post, "flag", { label })}
            value={posts.includes(post)}
            onChange={(on) => onChange(on ? [...posts, post] : posts.filter((one) => one !== post))}
          />
        ))}
      </div>
    </fieldset>
  );
}

/** Closes the dialog once a request is done, or keeps it open with the refusal. */
function useSubmit(send: Send, label: string) {
  const { show } = usePanel();
  const [error, setError] = useState("");
  const onClose = () => show(null);
  return {
    submit: (request: Request) => send(request).then(onClose, (why) => setError(messageOf(why))),
    frame: {
      onClose,
      alert: error && <Problem>{error}</Problem>,
      footer: (
        <button type="submit" class="primary">
          {label}
        </button>
      ),
    },
  };
}

function WebhookDialog({ status, send }: { status: DiscordStatus; send: Send }) {
  const id = useId();
  const [webhook, setWebhook] = useState("");
  const [posts, setPosts] = useState(status.posts);
  const { submit, frame } = useSubmit(send, "Connect");
  const onSubmit = () => submit({ type: "set_discord", webhook, posts });
  return (
    <Dialog title="Connect Discord" {...frame} onSubmit={onSubmit}>
      <p class="muted">
        In Discord, choose Edit Channel, Integrations, Webhooks, New Webhook, and Copy Webhook URL.
        Paste it here. It is never shown again.
      </p>
      <div class="fields">
        <div class="field text">
          <label for={id}>Webhook URL</label>
          {/* Masked, since the screen may be on stream. */}
          {/* biome-ignore lint/a11y/useAriaPropsSupportedByRole: the dialog focuses what has it */}
          <input
            id={id}
            type="password"
            autocomplete="one-time-code"
            aria-required
            value={webhook}
            onInput={(event) => setWebhook(event.currentTarget.value)}
          />
        </div>
        <Choices posts={posts} onChange={setPosts} />
      </div>
    </Dialog>
  );
}

function UsersDialog({ status, send }: { status: DiscordStatus; send: Send }) {
  const players = [...usePanel().state.seats.values()].filter(({ role }) => role === "player");
  const [users, setUsers] = useState<Record<string, string>>({});
  const { submit, frame } = useSubmit(send, "Save");
  const onSubmit = () => submit({ type: "set_discord", users });
  return (
    <Dialog title="Who gets pinged" {...frame} onSubmit={onSubmit}>
      <p class="muted">
        A mention pings a player only if you paste their user ID. In Discord's settings, turn on
        Developer Mode. Then right-click their name, and choose Copy User ID.
      </p>
      {players.map(({ id, name }) => (
        <Labelled
          key={id}
          field={newField(id, "text", { label: name })}
          value={users[id] ?? status.users[id]}
          onChange={(user) => setUsers({ ...users, [id]: `${user}` })}
        />
      ))}
      {players.length === 0 && <p>This table has no players yet.</p>}
    </Dialog>
  );
}

function DisconnectDialog({ send }: { send: Send }) {
  const { submit, frame } = useSubmit(send, "Disconnect");
  const onSubmit = () => submit({ type: "disconnect_discord" });
  return (
    <Dialog title="Disconnect Discord?" {...frame} onSubmit={onSubmit}>
      <p>Posting stops. The webhook and your players' user IDs are forgotten.</p>
    </Dialog>
  );
}

function statusText({ state, name, problem, last_post }: DiscordStatus, paused: boolean) {
  if (state === "off") return "Post results, recaps and the join link to your group's channel.";
  if (state === "checking") return "Asking Discord about the webhook.";
  if (state === "stopped") return `${problem} Nothing is posted until you connect another.`;
  if (state === "retrying") return `${problem} Posts wait, and it is tried again by itself.`;
  if (paused) return "The stream is paused, so results, recaps and mentions wait.";
  const last = last_post ? `Last post: ${momentText(last_post)}.` : "Nothing is posted yet.";
  return name ? `Posting as ${name}. ${last}` : last;
}

export function Discord() {
  const { state, show, showError } = usePanel();
  const { status, setStatus, send } = useStatus();
  if (!status) return null;
  const [tag, tone] = TAGS[status.state];
  const on = status.state !== "off";
  const working = on && status.state !== "stopped";
  const choose = (posts: Post[]) => {
    setStatus({ ...status, posts });
    send({ type: "set_discord", posts }).catch(showError);
  };
  const paste = () => show(<WebhookDialog {...{ status, send }} />);
  const pings = {
    label: "Who gets pinged",
    act: () => show(<UsersDialog {...{ status, send }} />),
  };
  const test = () => send({ type: "set_discord", test: true }).catch(showError);
  const rare = [
    { label: "Use another webhook", act: paste },
    { label: "Disconnect", act: () => show(<DisconnectDialog send={send} />) },
  ];
  return (
    <section class="box" aria-label="Discord">
      <div class="heading">
        <h2>Discord</h2>
        <span class={`tag ${tone}`}>{tag}</span>
      </div>
      <p class="muted" role="status">
        {statusText(status, state.paused)}
      </p>
      {status.loss_at && Date.now() - status.loss_at < LOSS_SHOWN_MS && (
        <p class="help" role="status">
          {momentText(status.loss_at)}: {status.loss}
        </p>
      )}
      {working && <Choices posts={status.posts} onChange={choose} />}
      <Actions
        of="Discord"
        shown={
          working
            ? [{ label: "Post a test", act: test }, pings]
            : [{ label: "Connect Discord", act: paste }]
        }
        folded={on ? rare : []}
      />
    </section>
  );
}
