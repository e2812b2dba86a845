// What keys, mouse and fingers ask of the page. Points are CSS pixels.

import type { Vec2 } from "../sdk/vec2.js";

/** A spectator can only look, a player in a game without actions can move, and any other player can also act. */
export type Ability = "look" | "move" | "act";

export interface Gestures {
  readonly ability: Ability;
  zoom(factor: number): void;
  /** A finger, or the mouse with a button down, has moved by this much. */
  drag(by: Vec2): void;
  /** The left button, or a finger, is 0, and the right button is 1. */
  click(at: Vec2, button: number): void;
  /** An action's key or button has gone down. `Controls.held` lists the action until it is released. */
  trigger(action: number): void;
}
