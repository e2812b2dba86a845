// Marks that show for a moment that something happened.

import type { Vec2 } from "../sdk/index.js";

interface Mark {
  readonly beganMs: number;
  readonly lastsMs: number;
  readonly color: string;
  /** Adds the mark's outline to the current path. `age` runs from 0 to 1. */
  trace(context: CanvasRenderingContext2D, age: number): void;
}

const MAX_MARKS = 64;

export class Effects {
  private marks: Mark[] = [];

  ripple({ x, y }: Vec2, radius: number, color: string): void {
    this.add(500, color, (context, age) => context.arc(x, y, radius * (1 + 4 * Math.sqrt(age)), 0, 2 * Math.PI));
  }

  streak(from: Vec2, to: Vec2): void {
    this.add(180, "#fff3c4", (context, age) => {
      context.moveTo(from.x + (to.x - from.x) * age, from.y + (to.y - from.y) * age);
      context.lineTo(to.x, to.y);
    });
  }

  /** In the world's coordinates, where a pixel is `pixel` metres. */
  draw(context: CanvasRenderingContext2D, pixel: number): void {
    const nowMs = performance.now();
    this.marks = this.marks.filter(({ beganMs, lastsMs }) => nowMs < beganMs + lastsMs);
    context.lineWidth = 2 * pixel;
    for (const mark of this.marks) {
      const age = (nowMs - mark.beganMs) / mark.lastsMs;
      context.globalAlpha = 1 - age;
      context.strokeStyle = mark.color;
      context.beginPath();
      mark.trace(context, age);
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  private add(lastsMs: number, color: string, trace: Mark["trace"]): void {
    this.marks = [...this.marks.slice(1 - MAX_MARKS), { beganMs: performance.now(), lastsMs, color, trace }];
  }
}
