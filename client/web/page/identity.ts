// Who the person asks to be, and how the address and the browser's storage remember that.

import { load, store } from "./storage.js";

export interface Identity {
  readonly name: string;
  readonly token: string;
  readonly spectator: boolean;
}

/** The name of a person who has given none. */
export const DEFAULT_NAME = "guest";
const MAX_NAME_BYTES = 64;

export const nameFits = (name: string): boolean => new TextEncoder().encode(name).length <= MAX_NAME_BYTES;

/** From `?name=Ada&spectate#token=...`, or else from storage. */
export function firstIdentity(): Identity {
  const query = new URLSearchParams(location.search);
  const token = takeTokenFromAddress() ?? load("sessionStorage", "token");
  store("sessionStorage", "token", token);
  return { name: (query.get("name") ?? load("localStorage", "name")).trim(), token, spectator: query.has("spectate") };
}

/** Makes `identity` the one with which a reloaded page starts. */
export function rememberIdentity({ name, token, spectator }: Identity): void {
  store("localStorage", "name", name);
  store("sessionStorage", "token", token);
  history.replaceState(null, "", location.pathname + (spectator ? "?spectate" : ""));
}

/** The token is in the fragment, which servers never see. It is removed, so that a copied address does not have it. */
export function takeTokenFromAddress(): string | undefined {
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? undefined;
  if (token !== undefined) history.replaceState(null, "", location.pathname + location.search);
  return token;
}

/** Whether a token's `role` claim says "spectator". This only decides what the page offers; the server enforces it. */
export function hasSpectatorRole(token: string): boolean {
  try {
    const base64 = (token.split(".")[1] ?? "").replace(/-/g, "+").replace(/_/g, "/");
    return (JSON.parse(atob(base64)) as { role?: unknown }).role === "spectator";
  } catch {
    return false; // not a JWT, as the server will say
  }
}
