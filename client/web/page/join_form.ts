// The form in which the person gives a name and a join token, and chooses to play or to watch.

import { byId, setText } from "./dom.js";
import { type Explanation, type Field, NAME_TOO_LONG } from "./explanations.js";
import { type Identity, nameFits } from "./identity.js";

/** What the page has learnt that the server allows. */
export interface Permissions {
  mayPlay(token: string): boolean;
  mayWatch(): boolean;
}

export class JoinForm {
  private readonly dialog = byId("join", HTMLDialogElement);
  private readonly name = byId("name", HTMLInputElement);
  private readonly token = byId("token", HTMLInputElement);
  private readonly play = byId("play", HTMLButtonElement);
  private readonly watch = byId("watch", HTMLButtonElement);

  constructor(
    private readonly permissions: Permissions,
    private readonly submit: (identity: Identity) => void,
  ) {
    byId("form", HTMLFormElement).addEventListener("submit", (event) => this.onSubmit(event));
    byId("cancel", HTMLButtonElement).addEventListener("click", () => this.close());
    this.token.addEventListener("input", () => this.offerChoices());
    this.dialog.addEventListener("pointerdown", ({ target, offsetX, offsetY }) => {
      const { offsetWidth, offsetHeight } = this.dialog;
      const inside = offsetX >= 0 && offsetY >= 0 && offsetX <= offsetWidth && offsetY <= offsetHeight;
      if (target === this.dialog && !inside) this.close();
    });
  }

  /** Opens the form, filled in with `identity`. If the form is open already, what the person has typed stays. */
  open(identity: Identity, refusal?: Explanation): void {
    if (!this.dialog.open) {
      this.name.value = identity.name;
      this.token.value = identity.token;
      // A closing dialog gives the focus back, and a focused button would take Space from the game.
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      this.dialog.showModal();
    }
    if (identity.token || refusal?.field === "token") byId("token-row", HTMLElement).hidden = false;
    setText(byId("note", HTMLElement), "");
    this.offerChoices();
    this.showRefusal(refusal);
  }

  /** Opens the form for a player who has asked to watch. It asks first, since a stray tap would end their game. */
  confirmWatching(identity: Identity): void {
    this.open(identity);
    setText(byId("note", HTMLElement), "If you watch, you give up your player.");
    this.watch.focus();
  }

  close(): void {
    this.dialog.close();
  }

  private offerChoices(): void {
    this.watch.hidden = !this.permissions.mayWatch();
    this.play.hidden = !this.watch.hidden && !this.permissions.mayPlay(this.token.value.trim());
    this.watch.classList.toggle("primary", this.play.hidden);
  }

  private showRefusal(refusal: Explanation | undefined): void {
    setText(byId("refusal", HTMLElement), refusal?.detail ?? "");
    const controls: Record<Field, HTMLElement> = { name: this.name, token: this.token, role: this.play };
    const wrong = refusal?.field && controls[refusal.field];
    for (const input of [this.name, this.token]) input.setAttribute("aria-invalid", String(input === wrong));
    wrong?.focus();
    if (wrong instanceof HTMLInputElement) wrong.select();
  }

  private onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    const name = this.name.value.trim();
    if (!nameFits(name)) {
      this.showRefusal(NAME_TOO_LONG);
      return;
    }
    // Enter presses Play even while Play is hidden.
    const spectator = event.submitter === this.watch || this.play.hidden;
    this.close();
    this.submit({ name, token: this.token.value.trim(), spectator });
  }
}
