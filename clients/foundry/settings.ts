// Foundry sends every world setting to every player. Only client settings stay in one browser.
import { installed, readSetting, registerSetting, writeSetting } from "./foundry.ts";

const defaults = () => ({
  address: installed()?.flags.vttbridge?.address ?? "",
  admitPlayers: true,
  serverRolls: false,
  sheetRolls: false,
  scorePath: "",
  pricePath: "",
  table: "",
  /** The uuid of each linked character's actor. */
  links: {} as Record<string, string>,
  tokens: {} as Record<string, string>,
});

type Settings = ReturnType<typeof defaults>;

const SHOWN = ["address", "admitPlayers", "serverRolls", "sheetRolls", "scorePath"];

export function registerSettings(onChange: () => void): void {
  for (const [key, value] of Object.entries(defaults())) {
    const config = SHOWN.includes(key);
    registerSetting(key, {
      ...(config && { name: `VTTBRIDGE.${key}Name`, hint: `VTTBRIDGE.${key}Hint` }),
      scope: key === "tokens" ? "client" : "world",
      config,
      type: value.constructor,
      default: value,
      onChange,
    });
  }
}

export const setting = <K extends keyof Settings>(key: K) => readSetting(key) as Settings[K];

export async function saveSetting<K extends keyof Settings>(key: K, value: Settings[K]) {
  await writeSetting(key, value);
}

export function linkedCharacter(uuid: string | undefined, characters: Iterable<string>) {
  const links = setting("links");
  return uuid ? [...characters].find((id) => links[id] === uuid) : undefined;
}

/** An actor stands for one character at most, since both would write to it. */
export function link(character: string, uuid: string): Promise<void> {
  const others = Object.entries(setting("links")).filter(([, linked]) => linked !== uuid);
  return saveSetting("links", { ...Object.fromEntries(others), [character]: uuid });
}
