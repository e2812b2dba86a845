// Carries a player over a reload. A duplicated tab gets a copy of sessionStorage, and would take the player with it, so
// the player is stored only while the page is hidden or unloading.

import { load, store } from "./storage.js";

export interface SavedPlayer {
  readonly resumeSecret: Uint8Array;
  /** The join token with which the secret was issued. */
  readonly token: string;
  /** The server does not count catches, so the page has to carry them. */
  readonly catches: number;
}

/** `undefined` removes the stored player. */
export function savePlayer(player: SavedPlayer | undefined): void {
  const text = player ? JSON.stringify({ ...player, resumeSecret: [...player.resumeSecret] }) : "";
  store("sessionStorage", "player", text);
}

/** Returns the stored player, and removes it from storage. */
export function takeSavedPlayer(): SavedPlayer | undefined {
  const text = load("sessionStorage", "player");
  savePlayer(undefined);
  try {
    const { resumeSecret, token, catches } = JSON.parse(text) as Record<string, unknown>;
    if (!Array.isArray(resumeSecret) || typeof token !== "string" || typeof catches !== "number") return undefined;
    return { resumeSecret: Uint8Array.from(resumeSecret), token, catches };
  } catch {
    return undefined; // nothing is stored
  }
}
