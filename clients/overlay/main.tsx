import "./overlay.css";
import { render } from "preact";
import { parseLink } from "../sdk/index.ts";
import { PortraitSource } from "../ui/portrait.tsx";
import { sampleFeed, tableFeed } from "./feeds.ts";
import { DEFAULTS, linkOptions, type Options } from "./options.ts";
import { Overlay } from "./overlay.tsx";
import { Scheduler } from "./scheduler.ts";

const TICK_MS = 50;
const NO_TOKEN = "This address is not whole. Copy the full overlay link from the GM's page.";
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

let scheduler = new Scheduler(DEFAULTS);
let stored: Partial<Options> = {};
let preview = false;
let notice = "";
let source: string | undefined;
let stopFeed = () => {};
let timer: ReturnType<typeof setTimeout> | undefined;

function draw(): void {
  clearTimeout(timer);
  scheduler.tick(Date.now());
  render(
    <PortraitSource.Provider value={scheduler.portraits}>
      <Overlay scheduler={scheduler} notice={notice} />
    </PortraitSource.Provider>,
    document.body,
  );
  if (scheduler.busy) timer = setTimeout(draw, TICK_MS);
}

/** The link wins over the stored settings, and either over the computer's wish for less motion. */
function setOptions(): void {
  const motion = !reducedMotion.matches;
  scheduler.options = { ...DEFAULTS, motion, ...stored, ...linkOptions(location.hash) };
  if (preview) scheduler.options.delay = 0;
}

const FEED_HOOKS = {
  draw,
  giveUp(why: string) {
    notice = why;
  },
  store(options: Partial<Options>) {
    stored = options;
    setOptions();
  },
};

function configure(): void {
  const credentials = parseLink(location.href);
  preview =
    !credentials.token && new URLSearchParams(location.hash.slice(1)).get("preview") === "1";
  document.documentElement.classList.toggle("preview", preview);
  setOptions();

  const wanted = preview ? "preview" : `token ${credentials.token}`;
  if (source !== wanted) {
    source = wanted;
    stopFeed();
    scheduler = new Scheduler(DEFAULTS);
    FEED_HOOKS.store({});
    notice = preview || credentials.token ? "" : NO_TOKEN;
    if (preview) stopFeed = sampleFeed(scheduler, draw);
    else if (!notice) stopFeed = tableFeed(credentials, scheduler, FEED_HOOKS);
  }
  // A frame whose colour scheme differs from its parent's is given an opaque background.
  if (frameElement) {
    document.documentElement.style.colorScheme = getComputedStyle(frameElement).colorScheme;
  }
  draw();
}

addEventListener("hashchange", configure);
reducedMotion.addEventListener("change", configure);
document.addEventListener("visibilitychange", draw);
configure();
