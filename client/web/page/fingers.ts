// Turns touches into gestures. Each finger has a role, which depends on what the other fingers did before it landed:
//
// - "tap": has just landed. If it lifts, it taps. If it slides it becomes the stick, and if it rests, a "hold".
// - "hold": clicks over and over, and still becomes the stick if it slides.
// - "box": takes the place of "hold" in a game where units are selected. It drags a box, and selects when it lifts.
// - "stick": steers the player, or drags a spectator's view. At most one finger is the stick.
// - "aim": landed or slid while another finger was the stick. It clicks over and over, wherever it slides.
// - "pinch": one of two fingers that landed together. It only zooms, even after the other finger has lifted.

import { add, distance, scale, subtract, truncate, type Vec2 } from "../sdk/vec2.js";
import type { Gestures, Span } from "./gestures.js";

interface Finger {
  role: "tap" | "hold" | "box" | "stick" | "aim" | "pinch";
  origin: Vec2;
  at: Vec2;
}

export interface Stick {
  readonly origin: Vec2;
  /** Of length at most 1. */
  readonly tilt: Vec2;
}

export const STICK_RADIUS = 48;
/** A finger's box reaches this far beyond its corners, so that it shows round a finger that has not moved. */
export const FINGER_BOX_MARGIN = 24;
/** A finger that has gone further than this is sliding. */
const TAP_RADIUS = 10;
/** A finger that has rested for longer than this is held. */
const HOLD_MS = 300;

export class Fingers {
  private readonly fingers = new Map<number, Finger>();

  constructor(private readonly gestures: Gestures) {}

  /** The joystick, which is centred where its finger came down. */
  get stick(): Stick | undefined {
    const [finger] = this.withRole("stick");
    return finger && { origin: finger.origin, tilt: scale(subtract(finger.at, finger.origin), 1 / STICK_RADIUS) };
  }

  /** Where a finger is held, to click over and over. */
  get heldAt(): Vec2 | undefined {
    return this.withRole("aim", "hold").pop()?.at;
  }

  get box(): Span | undefined {
    const [finger] = this.withRole("box");
    return finger && { from: finger.origin, to: finger.at };
  }

  handle({ type, pointerId, clientX: x, clientY: y }: PointerEvent): void {
    const finger = this.fingers.get(pointerId);
    if (type === "pointerdown") {
      this.land(pointerId, { x, y });
    } else if (finger && type === "pointermove") {
      this.move(finger, { x, y });
    } else if (finger) {
      if (type === "pointerup" && finger.role === "tap") this.gestures.tap({ x, y });
      if (type === "pointerup" && finger.role === "box")
        this.gestures.select({ from: finger.origin, to: finger.at }, false);
      this.fingers.delete(pointerId);
    }
  }

  releaseAll(): void {
    this.fingers.clear();
  }

  private withRole(...roles: Finger["role"][]): Finger[] {
    return [...this.fingers.values()].filter(({ role }) => roles.includes(role));
  }

  private land(pointerId: number, at: Vec2): void {
    const partner = this.pinchPartner();
    const finger: Finger = { role: "tap", origin: at, at };
    this.fingers.set(pointerId, finger);
    if (partner) {
      partner.role = "pinch";
      finger.role = "pinch";
    } else if (this.stick) {
      finger.role = "aim";
      this.gestures.click(at, 0);
    } else {
      setTimeout(() => {
        if (finger.role === "tap") finger.role = this.gestures.selects ? "box" : "hold";
      }, HOLD_MS);
    }
  }

  /** The finger with which a new finger would pinch. A finger that steers the player or does an action is busy. */
  private pinchPartner(): Finger | undefined {
    const { ability } = this.gestures;
    if (ability === "look") return [...this.fingers.values()][0];
    return (ability === "move" ? this.withRole("tap", "pinch", "hold") : this.withRole("tap", "pinch"))[0];
  }

  private move(finger: Finger, to: Vec2): void {
    const from = finger.at;
    finger.at = to;
    if ((finger.role === "tap" || finger.role === "hold") && distance(to, finger.origin) > TAP_RADIUS) {
      finger.role = this.stick ? "aim" : "stick";
    }
    if (finger.role === "pinch") {
      const other = this.withRole("pinch").find((each) => each !== finger);
      if (other) this.gestures.zoom((distance(to, other.at) + 1) / (distance(from, other.at) + 1));
      else this.gestures.drag(subtract(to, from));
    } else if (finger.role === "stick") {
      this.gestures.drag(subtract(to, from));
      // The stick's base trails a finger that goes too far, so that turning back takes effect at once.
      finger.origin = add(to, truncate(subtract(finger.origin, to), STICK_RADIUS));
    }
  }
}
