/** A table's overlays: which are open, their links, and each one's settings beside a preview. */
import { useEffect, useRef, useState } from "preact/hooks";
import { linkOptions, type OptionName, overlayLink } from "../../overlay/options.ts";
import type { Link, Seat } from "../../sdk/index.ts";
import { usePanel } from "../context.ts";
import { useChoice } from "../form-state.ts";
import { useExpiring } from "../hooks.ts";
import { Copyable, shareable } from "../sharing.tsx";
import { type Action, Actions } from "../widgets.tsx";
import { Controls } from "./controls.tsx";
import { Cues } from "./cues.tsx";
import { Preview } from "./preview.tsx";
import { type Settings, useSettings } from "./settings.ts";

const AUDIBLE_MS = 8000;

/** A source whose link has options of its own does not follow the builder in those. */
function FixedByLink({ link, settings }: { link: Record<string, string>; settings: Settings }) {
  const fixed = linkOptions(`${new URLSearchParams(link)}`);
  const names = Object.keys(fixed) as OptionName[];
  if (names.length === 0) return null;
  const differs = names.some((name) => fixed[name] !== settings.options[name]);
  return (
    <div class="in-link">
      <p class="help">
        A source's link has settings of its own, which win over these.{" "}
        {differs ? "Copy its settings here, then give" : "Give"} the source a new link.
      </p>
      {differs && (
        <button type="button" class="link" onClick={() => settings.save(fixed)}>
          Copy the link's settings here
        </button>
      )}
    </div>
  );
}

interface OverlayProps {
  seat?: Seat;
  token?: string;
  onLink(link: Link): void;
}

function Overlay({ seat, token, onLink }: OverlayProps) {
  const { table, state, showError } = usePanel();
  const issuing = useRef<Promise<string>>();
  /** Only one link is made, however many taps or changes come before the server's answer. */
  function issue() {
    issuing.current ??= table
      .issue(
        seat
          ? { type: "reissue", seat: seat.id, keep: true }
          : { type: "invite", name: "Overlay", seat_role: "overlay" },
      )
      .then((link) => {
        onLink(link);
        return link.seat;
      })
      .finally(() => {
        issuing.current = undefined;
      });
    return issuing.current;
  }
  const needSeat = async () => seat?.id ?? issue();
  const getLink = () => issue().catch(showError);
  const settings = useSettings(seat?.id, needSeat);
  const link = state.openOverlays[seat?.id ?? ""]?.link ?? {};

  // The preview loops, so it is heard only while the sound is being set.
  const { sound } = settings.options;
  const [heard, hear] = useExpiring<number>(AUDIBLE_MS);
  const lastSound = useRef(sound);
  useEffect(() => {
    if (sound !== lastSound.current) hear(sound ?? null);
    lastSound.current = sound;
  }, [sound]);

  return (
    <div class="builder">
      <div class="stage">
        <Preview options={settings.options} audible={Boolean(heard)} />
        <Cues seat={seat?.id} />
        {token ? (
          <Copyable
            label="Overlay link"
            text={overlayLink(shareable(table, state.address), token)}
          />
        ) : (
          <Actions of="" shown={[{ label: "Get the link for OBS", act: getLink, primary: true }]} />
        )}
        <p class="help">
          In OBS, add a Browser source as large as your canvas, and paste the link. Changes here
          show there at once.
        </p>
      </div>
      <div class="options">
        <Controls {...{ settings, link }} />
        <FixedByLink {...{ settings, link }} />
      </div>
    </div>
  );
}

export function Builder() {
  const { table, state, ask, run, show } = usePanel();
  const [chosen, choose] = useChoice("overlay");
  const [tokens, setTokens] = useState<Record<string, string>>({});
  const seats = [...state.seats.values()].filter(({ overlay }) => overlay);
  const seat = seats.find(({ id }) => id === chosen) ?? seats[0];
  const online = table.status.state === "online";
  const sourcesOf = (one?: Seat) => (online && state.openOverlays[one?.id ?? ""]?.sources) || 0;
  const sources = sourcesOf(seat);

  function onLink(link: Link) {
    setTokens((old) => ({ ...old, [link.seat]: link.token }));
    choose(link.seat);
  }
  const manage = ({ id, name }: Seat): Action[] => [
    {
      label: "Add an overlay",
      act: () =>
        ask({
          type: "invite",
          title: "Add an overlay",
          lead: `It gets its own link and settings, as for another scene. It starts as a copy of ${name}.`,
          submit: "Add",
          fixed: { seat_role: "overlay" },
          onLink(link) {
            const options = table.state?.overlays.get(id)?.options;
            if (options) run({ type: "set_overlay", seat: link.seat, options });
            onLink(link);
            show(null);
          },
        }),
    },
    {
      label: "Rename",
      act: () =>
        ask({
          type: "rename_seat",
          title: "Rename",
          submit: "Save",
          fixed: { seat: id },
          initial: { name },
        }),
    },
    {
      label: "Remove",
      act: () =>
        ask({
          type: "revoke",
          title: `Remove ${name}?`,
          lead: "Its links stop working at once, and its settings are lost.",
          submit: "Remove",
          fixed: { seat: id },
          danger: true,
        }),
    },
  ];
  const connected = sources > 1 ? `${sources} sources connected` : "Connected";
  return (
    <section class="box overlays" aria-label="Stream overlay">
      <div class="heading">
        <div class="actions what">
          <h2>Stream overlay</h2>
          {online && (
            <span class={sources ? "tag gain" : "tag"}>
              {sources ? connected : "Not connected"}
            </span>
          )}
        </div>
        {seat && <Actions of={seat.name} folded={manage(seat)} />}
      </div>
      {seats.length > 1 && (
        <div class="actions">
          {seats.map((one) => (
            <button
              key={one.id}
              type="button"
              class="small"
              aria-pressed={one === seat}
              onClick={() => choose(one.id)}
            >
              <span class={sourcesOf(one) ? "presence here" : "presence"}>{one.name}</span>
              {sourcesOf(one) > 0 && <span class="unseen">, connected</span>}
            </button>
          ))}
        </div>
      )}
      {/* The first overlay keeps its controls as it is made, so that nothing typed is lost. */}
      <Overlay
        key={seat === seats[0] ? "" : seat?.id}
        {...{ seat, onLink }}
        token={tokens[seat?.id ?? ""]}
      />
    </section>
  );
}
