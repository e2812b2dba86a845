// A level as a grid of square cells, each either blocked or with a cost to cross.

import type { Box, Capsule } from "./capsule.js";
import type { Tiles } from "./generated/drover/v1/world_pb.js";
import { ProtocolError } from "./protocol.js";
import { clamp } from "./vec2.js";

const MAX_SIDE_CELLS = 4096;

export class TileMap {
  static readonly BLOCKED = 0;
  static readonly ORDINARY = 4;

  readonly width: number;
  readonly height: number;
  readonly cellSize: number;
  /** Row by row from the top, in quarters of the cost of ordinary ground. */
  readonly costs: Uint8Array;

  constructor({ width, height, cellSize, runs }: Tiles) {
    if (Math.max(width, height) > MAX_SIDE_CELLS || !(cellSize > 0)) throw new ProtocolError("the map is impossible");
    this.width = width;
    this.height = height;
    this.cellSize = cellSize;
    this.costs = new Uint8Array(width * height);
    let cell = 0;
    for (let i = 0; i < runs.length; i += 2) {
      const end = cell + (runs[i] ?? 0);
      this.costs.fill(runs[i + 1] ?? 0, cell, end);
      cell = end;
    }
    if (cell !== this.costs.length) throw new ProtocolError("the map's runs do not add up to its size");
  }

  isBlocked(column: number, row: number): boolean {
    return column >= 0 && column < this.width && this.costs[row * this.width + column] === TileMap.BLOCKED;
  }

  /** Each side of a blocked cell in `area` that faces an open one. */
  faces({ min, max }: Box): Capsule[] {
    const faces: Capsule[] = [];
    const size = this.cellSize;
    const index = (meters: number, count: number): number => clamp(Math.floor(meters / size), 0, count - 1);
    const face = (x0: number, y0: number, x1: number, y1: number): void => {
      faces.push({ a: { x: x0 * size, y: y0 * size }, b: { x: x1 * size, y: y1 * size }, radius: 0 });
    };
    for (let y = index(min.y, this.height), bottom = index(max.y, this.height); y <= bottom; y++) {
      for (let x = index(min.x, this.width), right = index(max.x, this.width); x <= right; x++) {
        if (!this.isBlocked(x, y)) continue;
        if (!this.isBlocked(x, y - 1)) face(x + 1, y, x, y);
        if (!this.isBlocked(x + 1, y)) face(x + 1, y + 1, x + 1, y);
        if (!this.isBlocked(x, y + 1)) face(x, y + 1, x + 1, y + 1);
        if (!this.isBlocked(x - 1, y)) face(x, y, x, y + 1);
      }
    }
    return faces;
  }
}
