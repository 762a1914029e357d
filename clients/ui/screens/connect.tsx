/** The overlay's builder, Discord, and the addresses for an audience, Foundry and Owlbear Rodeo. */
import { usePanel } from "../context.ts";
import { Builder } from "../overlays/builder.tsx";
import { Copyable, shareable } from "../sharing.tsx";
import { Actions } from "../widgets.tsx";
import { Discord } from "./discord.tsx";
import { inviteAudience, showPairCode } from "./people.tsx";

export function Connect() {
  const panel = usePanel();
  const address = shareable(panel.table, panel.state.address);
  const pairing = [{ label: "Get a pairing code", act: () => showPairCode(panel) }];
  const audience = () => inviteAudience(panel);
  return (
    <>
      <Builder />
      <Discord />
      <section class="box" aria-label="Audience page">
        <div class="heading">
          <h2>Audience page</h2>
          <Actions of="" shown={[{ label: "Make an audience link", act: audience }]} />
        </div>
        <p class="muted">
          Viewers follow the public log and chart, and browse the open shops. Revoke it under
          People.
        </p>
      </section>
      <section class="box" aria-label="Foundry VTT">
        <h2>Foundry VTT</h2>
        <p class="muted">
          Under Add-on Modules, choose Install Module and paste this manifest address. Enable the
          module in your world, even if Foundry says “Compatibility Unknown”, then pair it. Players
          join with nothing to type.
        </p>
        <Copyable label="Foundry manifest address" text={`${address}/foundry/module.json`} />
        <Actions of="Foundry" shown={pairing} />
      </section>
      <section class="box" aria-label="Owlbear Rodeo">
        <h2>Owlbear Rodeo</h2>
        <p class="muted">
          In your profile, add a custom extension with this address. Enable it in your room, then
          pair it. You admit each player with one click.
        </p>
        <Copyable label="Owlbear manifest address" text={`${address}/owlbear/manifest.json`} />
        <Actions of="Owlbear" shown={pairing} />
      </section>
    </>
  );
}
