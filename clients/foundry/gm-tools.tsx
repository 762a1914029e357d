// The GM's bar above the panel, and what happens when Foundry documents are dropped on the panel.
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Panel, usePanel } from "../ui/context.ts";
import { ActorsDialog } from "./actors-dialog.tsx";
import * as foundry from "./foundry.ts";
import { type Actor, type FoundryDocument, t } from "./foundry.ts";
import { linkedCharacter } from "./settings.ts";
import { StockDialog } from "./stock-dialog.tsx";

function offerActors({ state, show }: Panel, chosen: Actor[]): void {
  if (chosen.length === 0) throw new Error(t("selectTokens"));
  if (!foundry.me().isGM) throw new Error(t("foundryGmOnly"));
  if (chosen.some((actor) => actor.pack)) throw new Error(t("importActorFirst"));
  const isNew = (actor: Actor) => !linkedCharacter(actor.uuid, state.characters.keys());
  const actors = [...new Set(chosen)].filter(isNew);
  if (actors.length === 0) throw new Error(t("alreadyLinked"));
  show(<ActorsDialog key={actors} actors={actors} />);
}

function offer(panel: Panel, documents: FoundryDocument[], shop?: string): void {
  const items = documents.filter((document) => document.documentName === "Item");
  if (documents.some(foundry.isActor)) {
    offerActors(panel, documents.filter(foundry.isActor));
  } else if (items.length === 0 || panel.system.price.fields.length === 0) {
    throw new Error(t(items.length === 0 ? "nothingToDrop" : "noPricesInGame"));
  } else if (panel.state.shops.size === 0) {
    throw new Error(t("addShopFirst"));
  } else {
    panel.show(<StockDialog key={items} items={items} shop={shop} />);
  }
}

export function GmTools() {
  const panel = usePanel();
  const bar = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const root = bar.current?.closest<HTMLElement>(".vb");
    if (!root) return;
    root.ondragover = (event) => event.preventDefault();
    root.ondrop = (event) => {
      const dragged = event.dataTransfer?.getData("text/plain");
      if (!dragged?.startsWith("{")) return;
      event.preventDefault();
      const shop = root.querySelector<HTMLSelectElement>("select[aria-label='Which shop']")?.value;
      foundry
        .draggedDocuments(dragged)
        .then((documents) => offer(panel, documents, shop))
        .catch(panel.showError);
    };
  });
  const addSelected = async () => offerActors(panel, foundry.selectedActors());
  return (
    <div class="vttbridge-tools" ref={bar}>
      <button type="button" class="small" onClick={() => addSelected().catch(panel.showError)}>
        {t("addSelected")}
      </button>
      {panel.system.commands.has("buy") && <span class="help">{t("dropHere")}</span>}
    </div>
  );
}
