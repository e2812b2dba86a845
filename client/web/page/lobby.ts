// Who the person is, the form that changes it, and what they are told when they are not in the world.

import { type Client, GoodbyeReason } from "../sdk/index.js";
import { byId, setText } from "./dom.js";

export interface Identity {
  readonly name: string;
  readonly token: string;
  readonly spectator: boolean;
}

const MAX_NAME_BYTES = 64;
const NAMELESS = "guest";

const HEADLINES: Partial<Record<GoodbyeReason, string>> = {
  [GoodbyeReason.SERVER_FULL]: "The server is full",
  [GoodbyeReason.OVERLOADED]: "The server is busy",
  [GoodbyeReason.KICKED]: "You were kicked",
  [GoodbyeReason.REPLACED]: "You joined from elsewhere",
};

export class Lobby {
  private identity = firstIdentity();
  private readonly dialog = byId("join", HTMLDialogElement);
  private readonly name = byId("name", HTMLInputElement);
  private readonly token = byId("token", HTMLInputElement);
  private readonly badge = byId("identity", HTMLButtonElement);

  constructor(private readonly join: (identity: Identity) => void) {
    this.badge.addEventListener("click", () => this.ask(""));
    byId("again", HTMLButtonElement).addEventListener("click", () => this.enter());
    byId("form", HTMLFormElement).addEventListener("submit", (event) => this.onSubmit(event));
    this.name.addEventListener("input", () => this.checkName());
    // The focus would go back to the button that opened the dialog, and Space would open the dialog again.
    this.dialog.addEventListener("close", () => this.badge.blur());
    this.dialog.addEventListener("pointerdown", ({ target, offsetX, offsetY }) => {
      const { clientWidth, clientHeight } = this.dialog;
      const inside = offsetX >= 0 && offsetY >= 0 && offsetX <= clientWidth && offsetY <= clientHeight;
      if (target === this.dialog && !inside) this.dialog.close();
    });
  }

  enter(): void {
    const name = this.identity.name || NAMELESS;
    setText(this.badge, this.identity.spectator ? "Join in" : name);
    this.join({ ...this.identity, name });
  }

  /** Shows the connection's state and problem, if the client is not playing. */
  report({ state, problem, world }: Client): void {
    const closed = state === "closed";
    const lost = closed ? "Disconnected" : "Reconnecting…";
    const absent = closed ? "Refused" : "Connecting…";
    const headline = HEADLINES[problem?.reason ?? GoodbyeReason.UNSPECIFIED] ?? (world ? lost : absent);
    document.body.dataset.state = state;
    byId("notice", HTMLElement).hidden = !problem;
    byId("again", HTMLElement).hidden = !closed;
    setText(byId("headline", HTMLElement), headline);
    setText(byId("detail", HTMLElement), problem?.detail ?? "");
    if (problem?.reason !== GoodbyeReason.UNAUTHORIZED) return;
    byId("token-row", HTMLElement).hidden = false;
    this.ask(problem.detail);
  }

  private ask(refusal: string): void {
    setText(byId("refusal", HTMLElement), refusal);
    if (this.dialog.open) return;
    this.name.value = this.identity.name;
    this.token.value = this.identity.token;
    this.checkName();
    this.dialog.showModal();
  }

  private checkName(): void {
    const fits = new TextEncoder().encode(this.name.value.trim()).length <= MAX_NAME_BYTES;
    this.name.setCustomValidity(fits ? "" : `A name can have at most ${MAX_NAME_BYTES} bytes.`);
  }

  private onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    const spectator = event.submitter?.id === "watch";
    this.identity = { name: this.name.value.trim(), token: this.token.value.trim(), spectator };
    stored("localStorage", "name", this.identity.name);
    stored("sessionStorage", "token", this.identity.token);
    history.replaceState(null, "", location.pathname + (spectator ? "?spectate" : ""));
    this.dialog.close();
    this.enter();
  }
}

/** From `?name=Ada&spectate#token=...`, or else from storage. The token is in the fragment, which servers never see. */
function firstIdentity(): Identity {
  const query = new URLSearchParams(location.search);
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? undefined;
  // So that a copied address does not give the token away.
  if (token !== undefined) history.replaceState(null, "", location.pathname + location.search);
  return {
    name: query.get("name") ?? stored("localStorage", "name"),
    token: stored("sessionStorage", "token", token),
    spectator: query.has("spectate"),
  };
}

/** Stores the value if one is given, and returns what is stored. */
function stored(storage: "localStorage" | "sessionStorage", key: string, value?: string): string {
  try {
    if (value !== undefined) window[storage].setItem(`drover.${key}`, value);
    return window[storage].getItem(`drover.${key}`) ?? "";
  } catch {
    return value ?? ""; // the browser has storage turned off
  }
}
