// What the game says, for a few seconds each.

import { byId, make } from "./dom.js";

const MESSAGE_MS = 7000;
const MAX_MESSAGES = 4;

export class Messages {
  private readonly log = byId("messages", HTMLElement);

  add(text: string): void {
    const line = this.log.appendChild(make("p", text));
    line.dir = "auto";
    setTimeout(() => line.remove(), MESSAGE_MS);
    this.trim();
  }

  /** Removes the oldest messages until the others fit whole in the room that the layout leaves them. */
  trim(): void {
    const { log } = this;
    while (log.childElementCount > MAX_MESSAGES || (log.childElementCount > 1 && log.scrollHeight > log.clientHeight)) {
      log.firstElementChild?.remove();
    }
  }
}
