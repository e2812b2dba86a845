// The game's `line` and `ring` events, drawn in step with the agents. docs/messages.md gives their data.

import type { GameEvent, Vec2 } from "../sdk/index.js";

export type Mark = {
  readonly tick: number;
  readonly seconds: number;
  readonly color: string;
} & (
  | { readonly shape: "line"; readonly from: Vec2; readonly to: Vec2 }
  | { readonly shape: "ring"; readonly center: Vec2; readonly radius: number }
);

const DEFAULT_COLOR = "#fff3c4";
const MAX_MARKS = 256;
const MAX_SECONDS = 10;

export class DrawnEvents {
  private marks: Mark[] = [];

  add(event: GameEvent): void {
    const mark = markFor(event);
    if (mark) this.marks = [...this.marks.slice(1 - MAX_MARKS), mark];
  }

  /** A new world counts its ticks from the start again. */
  clear(): void {
    this.marks = [];
  }

  /** In the world's coordinates, where a pixel is `pixel` metres. `tick` is the tick at which the agents are drawn. */
  draw(context: CanvasRenderingContext2D, tick: number, tickRate: number, pixel: number): void {
    const ageOf = (mark: Mark): number => (tick - mark.tick) / tickRate / mark.seconds;
    this.marks = this.marks.filter((mark) => ageOf(mark) < 1);
    context.lineWidth = 2 * pixel;
    for (const mark of this.marks) {
      const age = ageOf(mark);
      if (age < 0) continue;
      context.globalAlpha = 1 - age;
      context.strokeStyle = mark.color;
      context.beginPath();
      if (mark.shape === "line") {
        context.moveTo(mark.from.x, mark.from.y);
        context.lineTo(mark.to.x, mark.to.y);
      } else {
        context.arc(mark.center.x, mark.center.y, mark.radius * Math.min(0.3 + 2 * age, 1), 0, 2 * Math.PI);
      }
      context.stroke();
    }
    context.globalAlpha = 1;
  }
}

/** Nothing for any other event, or if the data is not as documented: the game then means something of its own. */
export function markFor({ name, data, at, tick }: GameEvent): Mark | undefined {
  if (name !== "line" && name !== "ring") return undefined;
  const { from = at, to, radius = 1, color = DEFAULT_COLOR, seconds = name === "line" ? 0.2 : 0.5 } = fieldsOf(data);
  if (!isNumber(seconds) || seconds <= 0) return undefined;
  if (typeof color !== "string" || !/^#[0-9a-f]{6}$/i.test(color)) return undefined;
  const common = { tick, seconds: Math.min(seconds, MAX_SECONDS), color };
  if (name === "ring")
    return at && isNumber(radius) && radius >= 0 ? { ...common, shape: name, center: at, radius } : undefined;
  const [start, end] = [readPoint(from), readPoint(to)];
  return start && end && { ...common, shape: name, from: start, to: end };
}

const isNumber = (value: unknown): value is number => Number.isFinite(value);

function fieldsOf(data: unknown): Partial<Record<string, unknown>> {
  return typeof data === "object" && data !== null ? data : {};
}

/** A script may write a point as `{ x = 1, y = 2 }` or as `{ 1, 2 }`. */
function readPoint(data: unknown): Vec2 | undefined {
  const fields = fieldsOf(data);
  const [x, y] = Array.isArray(data) ? (data as unknown[]) : [fields.x, fields.y];
  return isNumber(x) && isNumber(y) ? { x, y } : undefined;
}
