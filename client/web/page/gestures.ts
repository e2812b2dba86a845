// What keys, mouse and fingers ask of the page. Points are CSS pixels.

import type { Vec2 } from "../sdk/vec2.js";

/** A spectator can only look, a player in a game without actions can move, and any other player can also act. */
export type Ability = "look" | "move" | "act";

/** Opposite corners of a box that is dragged. */
export interface Span {
  readonly from: Vec2;
  readonly to: Vec2;
}

export interface Gestures {
  readonly ability: Ability;
  /** Whether the game has an action that takes a selection. The left button and a held finger then drag a box. */
  readonly selects: boolean;
  /** The index of the action whose `key` is this capital letter. */
  actionWithKey(letter: string): number | undefined;
  zoom(factor: number): void;
  /** A finger, or the mouse with a button down, has moved by this much. */
  drag(by: Vec2): void;
  /** A finger has landed and lifted in one place. */
  tap(at: Vec2): void;
  /** A dragged box has been let go. With `adds`, the units that were selected stay selected. */
  select(box: Span, adds: boolean): void;
  /** The left button, or a held finger, is 0, and the right button is 1. */
  click(at: Vec2, button: number): void;
  /** An action's key or button has gone down. `Controls.held` lists the action until it is released. */
  trigger(action: number): void;
}
