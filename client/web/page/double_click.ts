// The first half of a double click or tap may close a form or open one. The second half then lands on something that
// the person never meant to press, such as the world under Play.

import { distance, type Vec2 } from "../sdk/vec2.js";

/** The usual limit of desktop systems. */
const DOUBLE_CLICK_MS = 500;
/** How far apart the two presses may be, in CSS pixels. */
const MOUSE_RADIUS = 5;
const FINGER_RADIUS = 24;

/** Hides such second presses from the page. Presses on the elements that match `gameControls` may come at any rate. */
export function ignoreSecondClicks(gameControls: string): void {
  let first: { at: Vec2; timeMs: number } | undefined;
  const onPointerDown = (event: PointerEvent): void => {
    const { target, timeStamp: timeMs } = event;
    const at = { x: event.clientX, y: event.clientY };
    const radius = event.pointerType === "mouse" ? MOUSE_RADIUS : FINGER_RADIUS;
    if (first && timeMs - first.timeMs < DOUBLE_CLICK_MS && distance(at, first.at) < radius) {
      event.stopPropagation();
    } else {
      first = target instanceof Element && target.closest(gameControls) ? undefined : { at, timeMs };
    }
  };
  addEventListener("pointerdown", onPointerDown, { capture: true });
}
