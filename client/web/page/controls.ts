// Turns keys, mouse and touch into gestures. It knows nothing of the world; points are CSS pixels.

import { add, subtract, truncate, type Vec2, ZERO } from "../sdk/vec2.js";
import { letterOf } from "./action_bindings.js";
import { Fingers } from "./fingers.js";
import type { Gestures, Span } from "./gestures.js";

// By place on the keyboard, so that they are the same four keys in any layout.
const DIRECTIONS: [codes: string[], direction: Vec2][] = [
  [["KeyW", "ArrowUp", "Numpad8"], { x: 0, y: -1 }],
  [["KeyA", "ArrowLeft", "Numpad4"], { x: -1, y: 0 }],
  [["KeyS", "ArrowDown", "Numpad2"], { x: 0, y: 1 }],
  [["KeyD", "ArrowRight", "Numpad6"], { x: 1, y: 0 }],
];
const ZOOMS: Partial<Record<string, number>> = { "+": 1.25, "=": 1.25, "-": 0.8 };

export class Controls {
  /** Where the mouse last was, if there is one. */
  mouse: Vec2 | undefined;
  /** Whether the person last used a finger, and not the keys or a mouse. Many computers have both. */
  touch = matchMedia("(pointer: coarse)").matches;
  readonly fingers: Fingers;

  private buttonsDown: number[] = [];
  /** Where the left button went down, while it drags a box. */
  private boxStart: Vec2 | undefined;
  private readonly keys = new Set<string>();
  private readonly triggers = new Map<string, number>();

  constructor(
    canvas: HTMLCanvasElement,
    private readonly gestures: Gestures,
  ) {
    this.fingers = new Fingers(gestures);
    addEventListener("keydown", (event) => this.onKeyDown(event));
    addEventListener("keyup", ({ code }) => this.release(code));
    addEventListener("blur", () => this.releaseAll());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.addEventListener("pointerdown", ({ pointerId }) => canvas.setPointerCapture(pointerId));
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
      canvas.addEventListener(type, (event) =>
        event.pointerType === "mouse" ? this.onMouse(event) : this.onFinger(event),
      );
    }
  }

  /** The direction that the held keys give, of length at most 1. */
  get direction(): Vec2 {
    const pressed = DIRECTIONS.filter(([codes]) => codes.some((code) => this.keys.has(code)));
    return truncate(
      pressed.reduce((sum, [, direction]) => add(sum, direction), ZERO),
      1,
    );
  }

  /** The mouse buttons that are down, but for the left button while it drags a box. */
  get buttons(): number[] {
    return this.buttonsDown.filter((button) => button !== 0 || !this.boxStart);
  }

  /** The box that the mouse or a finger is dragging round units. */
  get box(): Span | undefined {
    return this.boxStart && this.mouse ? { from: this.boxStart, to: this.mouse } : this.fingers.box;
  }

  /** The indexes of the actions whose keys, or buttons on the page, are down. */
  get held(): number[] {
    return [...this.triggers.values()];
  }

  /** Makes a button on the page trigger an action for as long as the button is pressed. */
  bind(button: HTMLButtonElement, action: number): void {
    const source = `Button${action}`;
    button.addEventListener("pointerdown", () => {
      this.mouse = undefined; // the mouse is on the button, and aims at nothing
      this.press(source, action);
    });
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    for (const type of ["pointerup", "pointerleave", "pointercancel"]) {
      button.addEventListener(type, () => this.release(source));
    }
  }

  private press(source: string, action: number): void {
    if (this.triggers.has(source)) return;
    this.triggers.set(source, action);
    this.gestures.trigger(action);
  }

  /** A key that repeats is either held already, or went down for something else, such as picking a choice. */
  private pressKey({ code, repeat }: KeyboardEvent, action: number): void {
    if (!repeat) this.press(code, action);
  }

  private release(source: string): void {
    this.keys.delete(source);
    this.triggers.delete(source);
  }

  private releaseAll(): void {
    this.keys.clear();
    this.triggers.clear();
    this.fingers.releaseAll();
    this.buttonsDown = [];
    this.boxStart = undefined;
  }

  private onKeyDown(event: KeyboardEvent): void {
    const { code, key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (target instanceof HTMLInputElement) return;
    // Only Tab gives a button the focus, and Space then has to press that button.
    if (code === "Space" && target instanceof Element && target.matches("button, summary")) return;
    const zoom = ZOOMS[key];
    const digit = /^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1];
    const letter = letterOf(event);
    const lettered = letter === undefined ? undefined : this.gestures.actionWithKey(letter);
    if (zoom) this.gestures.zoom(zoom);
    // Where there are no actions, the number pad's arrows are free to move the player.
    else if (digit && this.gestures.ability === "act") this.pressKey(event, Number(digit) - 1);
    else if (DIRECTIONS.some(([codes]) => codes.includes(code))) this.keys.add(code);
    else if (code === "Space") this.pressKey(event, 0);
    else if (lettered !== undefined) this.pressKey(event, lettered);
    else return;
    this.touch = false;
    event.preventDefault();
  }

  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.gestures.zoom(Math.exp(-pixels / 600));
  }

  private onMouse({ type, clientX: x, clientY: y, buttons, shiftKey }: PointerEvent): void {
    const before = this.buttonsDown;
    if (before.length > 0 && this.mouse) this.gestures.drag(subtract({ x, y }, this.mouse));
    this.mouse = { x, y };
    // A button that went down on a panel or a form is not pressed on the world, even when the mouse moves there.
    if (before.length === 0 && type !== "pointerdown") return;
    this.touch = false;
    this.buttonsDown = [0, 1].filter((button) => buttons & (1 << button));
    if (this.buttonsDown.includes(0)) {
      if (this.gestures.selects) this.boxStart ??= this.mouse;
    } else if (this.boxStart) {
      this.gestures.select({ from: this.boxStart, to: this.mouse }, shiftKey);
      this.boxStart = undefined;
    }
    for (const button of this.buttons) if (!before.includes(button)) this.gestures.click(this.mouse, button);
  }

  private onFinger(event: PointerEvent): void {
    this.mouse = undefined;
    this.touch = true;
    this.fingers.handle(event);
  }
}
