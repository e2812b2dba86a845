// Turns keys, mouse and touch into gestures. It knows nothing of the world; points are CSS pixels.

import { add, distance, scale, subtract, truncate, type Vec2, ZERO } from "../sdk/vec2.js";

export interface Gestures {
  zoom(factor: number): void;
  /** A finger, or the mouse with a button down, has moved by this much. */
  drag(by: Vec2): void;
  /** The left button is 0, and the right 1. */
  click(at: Vec2, button: number): void;
  tap(at: Vec2): void;
  /** An action's key or button has gone down. `Controls.held` lists the action until it is released. */
  trigger(action: number): void;
}

interface Finger {
  origin: Vec2;
  at: Vec2;
  moved: boolean;
}

export const STICK_RADIUS = 48;
/** A finger that has gone further than this is no longer tapping. */
const TAP_RADIUS = 10;

// By place on the keyboard, so that they are the same four keys in any layout.
const DIRECTIONS: [codes: string[], direction: Vec2][] = [
  [["KeyW", "ArrowUp"], { x: 0, y: -1 }],
  [["KeyA", "ArrowLeft"], { x: -1, y: 0 }],
  [["KeyS", "ArrowDown"], { x: 0, y: 1 }],
  [["KeyD", "ArrowRight"], { x: 1, y: 0 }],
];
const ZOOMS: Partial<Record<string, number>> = { "+": 1.25, "=": 1.25, "-": 0.8 };

export class Controls {
  /** Where the mouse last was, if there is one. */
  mouse: Vec2 | undefined;
  /** The mouse buttons that are down. */
  buttons: number[] = [];

  private readonly keys = new Set<string>();
  private readonly triggers = new Map<string, number>();
  private readonly fingers = new Map<number, Finger>();
  private pinching = false;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly gestures: Gestures,
  ) {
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

  /** A finger that is dragged is a joystick, centred where it came down. */
  get stick(): { origin: Vec2; tilt: Vec2 } | undefined {
    const finger = this.pinching ? undefined : [...this.fingers.values()].find(({ moved }) => moved);
    return finger && { origin: finger.origin, tilt: scale(subtract(finger.at, finger.origin), 1 / STICK_RADIUS) };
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

  private release(source: string): void {
    this.keys.delete(source);
    this.triggers.delete(source);
  }

  private releaseAll(): void {
    for (const held of [this.keys, this.triggers, this.fingers]) held.clear();
    this.buttons = [];
  }

  private onKeyDown(event: KeyboardEvent): void {
    const { code, key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (code === "Space" && target instanceof Element && target.matches("button, summary")) return;
    const zoom = ZOOMS[key];
    if (zoom) this.gestures.zoom(zoom);
    else if (DIRECTIONS.some(([codes]) => codes.includes(code))) this.keys.add(code);
    else if (code === "Space") this.press(code, 0);
    else if (/^Digit[1-9]$/.test(code)) this.press(code, Number(code.slice(-1)) - 1);
    else return;
    event.preventDefault();
  }

  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.gestures.zoom(Math.exp(-pixels / 600));
  }

  private onMouse({ clientX: x, clientY: y, buttons }: PointerEvent): void {
    const before = this.buttons;
    if (before.length > 0 && this.mouse) this.gestures.drag(subtract({ x, y }, this.mouse));
    this.mouse = { x, y };
    this.buttons = [0, 1].filter((button) => buttons & (1 << button));
    for (const button of this.buttons) if (!before.includes(button)) this.gestures.click(this.mouse, button);
  }

  private onFinger({ type, pointerId, clientX: x, clientY: y }: PointerEvent): void {
    const at = { x, y };
    const finger = this.fingers.get(pointerId);
    this.mouse = undefined;
    if (type === "pointerdown") {
      this.fingers.set(pointerId, { origin: at, at, moved: false });
    } else if (finger && type === "pointermove") {
      this.moveFinger(finger, at);
    } else if (finger) {
      if (type === "pointerup" && !finger.moved && !this.pinching) this.gestures.tap(at);
      this.fingers.delete(pointerId);
      this.pinching &&= this.fingers.size > 1;
    }
  }

  private moveFinger(finger: Finger, to: Vec2): void {
    const other = [...this.fingers.values()].find((each) => each !== finger);
    finger.moved ||= distance(to, finger.origin) > TAP_RADIUS;
    // One finger may steer while another taps; only two that both move are a pinch.
    this.pinching ||= finger.moved && other?.moved === true;
    if (other && this.pinching) this.gestures.zoom((distance(to, other.at) + 1) / (distance(finger.at, other.at) + 1));
    else this.gestures.drag(subtract(to, finger.at));
    finger.at = to;
    // The stick's base trails a finger that goes too far, so that turning back takes effect at once.
    finger.origin = add(to, truncate(subtract(finger.origin, to), STICK_RADIUS));
  }
}
