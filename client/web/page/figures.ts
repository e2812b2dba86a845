// Draws agents, in the shapes that the SFML viewer gives them. All is in the world's coordinates.

import { type Agent, type Box, Figure, type Kind } from "../sdk/index.js";
import { cssColor } from "./dom.js";

/** Agents of one kind that are drawn alike. Colours are 0xRRGGBB. */
export interface Group {
  readonly kind: Kind;
  readonly color: number;
  /** An outline's colour. It shows the team of agents that have their state's colour. */
  readonly edge: number | undefined;
  readonly agents: readonly Agent[];
}

export type Outline = readonly (readonly [ahead: number, right: number])[];

const MIN_PIXELS = 2.5;
/** No figure reaches further from its centre, in radii. */
export const REACH = 1.7;

// In radii.
// prettier-ignore
const ARROW: Outline = [[1.4, 0], [-0.9, 0.9], [-0.9, -0.9]];
// prettier-ignore
const OUTLINES: Partial<Record<Figure, Outline>> = {
  [Figure.DART]: [[1.7, 0], [-1.2, 1.1], [-0.4, 0], [-1.2, -1.1]],
  [Figure.DIAMOND]: [[1.5, 0], [-0.2, 0.9], [-1.1, 0], [-0.2, -0.9]],
  [Figure.SQUARE]: [[1.3, 0], [0.8, 0.4], [0.8, 0.8], [-0.8, 0.8], [-0.8, -0.8], [0.8, -0.8], [0.8, -0.4]],
  [Figure.DISC]: [[1.5, 0], ...Array.from({ length: 15 }, (_, i) => onCircle(((i + 2) * Math.PI) / 9))],
};

function onCircle(angle: number): [number, number] {
  return [Math.cos(angle), Math.sin(angle)];
}

export const outlineOf = ({ figure }: Kind): Outline => OUTLINES[figure] ?? ARROW;

/** The radius at which a kind is drawn: its own, unless that would be too small to see. */
export const drawnRadius = (kind: Kind, pixel: number): number => Math.max(kind.radius, MIN_PIXELS * pixel);

export function drawAgents(
  context: CanvasRenderingContext2D,
  { kind, color, edge, agents }: Group,
  { min, max }: Box,
  pixel: number,
): void {
  const outline = outlineOf(kind);
  const radius = drawnRadius(kind, pixel);
  const reach = REACH * radius;
  context.fillStyle = cssColor(color);
  context.strokeStyle = cssColor(edge ?? color);
  context.lineWidth = 2 * pixel;
  for (const { x, y, heading } of agents) {
    if (x < min.x - reach || x > max.x + reach || y < min.y - reach || y > max.y + reach) continue;
    const cos = radius * Math.cos(heading);
    const sin = radius * Math.sin(heading);
    context.beginPath();
    for (const [ahead, right] of outline) context.lineTo(x + ahead * cos - right * sin, y + ahead * sin + right * cos);
    context.fill();
    if (edge === undefined) continue;
    context.closePath();
    context.stroke();
  }
}
