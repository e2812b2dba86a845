// The list of every connected player, with the person's own player first.

import { byId, make } from "./dom.js";
import type { Label } from "./names.js";

export class PlayerList {
  private readonly list = byId("players", HTMLUListElement);
  private shown: { labels: ReadonlyMap<number, Label>; ownId: number } | undefined;

  /** Skips an unchanged list, which may have thousands of rows and a finger scrolling it. */
  show(labels: ReadonlyMap<number, Label>, ownId: number): void {
    if (this.shown?.labels === labels && this.shown.ownId === ownId) return;
    this.shown = { labels, ownId };
    const rows = document.createDocumentFragment();
    for (const [id, { name, tag }] of labels) {
      const row = make("li");
      row.title = name;
      row.append(make("bdi", name));
      if (tag) row.append(" ", make("small", tag));
      row.classList.toggle("own", id === ownId);
      if (id === ownId) rows.prepend(row);
      else rows.append(row);
    }
    this.list.replaceChildren(rows);
  }
}
