// Marks the chat cards of results that the GM has taken back. The messages stay as they are.
import type { Table } from "../sdk/index.ts";
import { t } from "./foundry.ts";

export class UndoneCards {
  /** Weak, since Foundry does not say when it drops a message's element. */
  private readonly contents = new Map<WeakRef<Element>, number>();

  constructor(private readonly table: Table) {
    let undone = table.state?.undone;
    table.on("change", () => {
      if (undone === table.state?.undone) return;
      undone = table.state?.undone;
      for (const [held, seq] of this.contents) {
        const content = held.deref();
        if (content) this.mark(content, seq);
        else this.contents.delete(held);
      }
    });
  }

  follow(content: Element, seq: number): void {
    this.contents.set(new WeakRef(content), seq);
    this.mark(content, seq);
  }

  private mark(content: Element, seq: number): void {
    content.querySelector(".vttbridge-undone")?.remove();
    if (!this.table.state?.undone.has(seq)) return;
    const mark = `<div class="vttbridge-undone">${t("undone")}</div>`;
    content.querySelector(".vttbridge-card")?.insertAdjacentHTML("afterbegin", mark);
  }
}
