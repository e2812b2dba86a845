// Asks the person for the choice or the line of text that an action takes. The game goes on meanwhile.

import { type ActionInfo, ActionInput } from "../sdk/index.js";
import { byId, make } from "./dom.js";

export type Answer = { readonly choice: string } | { readonly text: string };

const CHOICES_WITH_KEYS = 9;

export class ActionPrompt {
  private readonly form = byId("prompt", HTMLFormElement);
  private readonly choices = byId("prompt-choices", HTMLElement);
  private readonly text = byId("prompt-text", HTMLInputElement);
  private asking: { action: ActionInfo; onAnswer: (answer: Answer) => void } | undefined;

  constructor() {
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.text.value.trim() === "") this.close();
      else this.answer({ text: this.text.value });
    });
    byId("prompt-close", HTMLButtonElement).addEventListener("click", () => this.close());
    // In the capture phase, so that a digit picks a choice and does not also do the action of that number.
    addEventListener("keydown", (event) => this.onKeyDown(event), { capture: true });
  }

  /** Opens the prompt for an action, or closes it if it is already open for that action. */
  toggle(action: ActionInfo, onAnswer: (answer: Answer) => void): void {
    const wasOpen = this.asking?.action === action;
    this.close();
    if (wasOpen) return;
    this.asking = { action, onAnswer };
    const takesText = action.takes === ActionInput.TEXT;
    this.form.setAttribute("aria-label", action.name);
    this.text.placeholder = action.name;
    this.text.value = "";
    this.text.hidden = byId("prompt-send", HTMLButtonElement).hidden = !takesText;
    this.choices.replaceChildren(...(takesText ? [] : action.choices).map((choice, i) => this.buttonFor(choice, i)));
    this.form.hidden = false;
    if (takesText) this.text.focus();
  }

  close(): void {
    this.asking = undefined;
    this.text.blur();
    this.form.hidden = true;
  }

  private buttonFor(choice: string, index: number): HTMLButtonElement {
    const button = make("button", choice);
    button.type = "button";
    if (index < CHOICES_WITH_KEYS) button.prepend(make("kbd", String(index + 1)));
    button.addEventListener("click", () => this.answer({ choice }));
    return button;
  }

  private answer(answer: Answer): void {
    this.asking?.onAnswer(answer);
    this.close();
  }

  private onKeyDown(event: KeyboardEvent): void {
    if (!this.asking || event.isComposing || document.querySelector("dialog[open]")) return;
    const { takes, choices } = this.asking.action;
    const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1];
    if (event.key === "Escape") {
      this.close();
    } else if (digit && takes === ActionInput.CHOICE && !event.ctrlKey && !event.metaKey && !event.altKey) {
      const choice = choices[Number(digit) - 1];
      // The digit that opened the prompt may still be down, and must not pick as it repeats.
      if (choice !== undefined && !event.repeat) this.answer({ choice });
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
}
