// The panel in the middle that says why the person is not in the world, with a button for what they can do about it.

import { byId, setText } from "./dom.js";
import type { Explanation } from "./explanations.js";

export class Notice {
  private readonly again = byId("again", HTMLButtonElement);
  private readonly toForm = byId("to-form", HTMLButtonElement);
  private readonly reload = byId("reload", HTMLButtonElement);

  constructor(joinAgain: () => void, openForm: () => void) {
    this.again.addEventListener("click", joinAgain);
    this.toForm.addEventListener("click", openForm);
    this.reload.addEventListener("click", () => location.reload());
  }

  /** `undefined` hides the notice. */
  show(explanation: Explanation | undefined): void {
    byId("notice", HTMLElement).hidden = !explanation;
    setText(byId("headline", HTMLElement), explanation?.headline ?? "");
    setText(byId("detail", HTMLElement), explanation?.detail ?? "");
    this.again.hidden = explanation?.remedy !== "join again";
    this.toForm.hidden = explanation?.remedy !== "form";
    this.reload.hidden = explanation?.remedy !== "reload";
  }
}
