// The world's edges and obstacles, and the server's rule for moving a player among them. The overview of the swept
// slide is in common/geometry/arena.cpp.

import { type Box, boundsOf, type Capsule, clearance, firstTouch, overlaps, shifted } from "./capsule.js";
import type * as wire from "./generated/drover/v1/world_pb.js";
import { type Obstacle, obstacleAt, outlineOf, readObstacles } from "./obstacle.js";
import { TileMap } from "./tile_map.js";
import { add, clamp, dot, length, modulo, remainder, scale, subtract, truncate, type Vec2, ZERO } from "./vec2.js";

/** How deep a body may sink into a wall, in metres. It lets a body use a gap of exactly its own width. */
export const SKIN = 0.001;
/** A move ends after this many hits, since the body must then be in a corner. */
const MAX_TURNS = 6;

export class Arena {
  readonly size: Vec2;
  /** Whether positions wrap at the edges. If not, the edges are walls. */
  readonly wraps: boolean;
  readonly tiles: TileMap | undefined;
  /** Moving circles are where they should be drawn. */
  obstacles: readonly Obstacle[];

  private readonly edges: Capsule[];
  /** Where copies of the obstacles lie, as seen from inside the world. */
  private readonly shifts: Vec2[];

  constructor(arena: wire.Arena) {
    const { x, y } = arena.size ?? ZERO;
    this.size = { x, y };
    this.wraps = arena.wraps;
    this.tiles = arena.tiles && new TileMap(arena.tiles);
    this.obstacles = readObstacles(arena.obstacles);
    const points = [ZERO, { x, y: 0 }, { x, y }, { x: 0, y }];
    this.edges = this.wraps ? [] : outlineOf({ shape: "polygon", points, radius: 0, bounds: boundsOf(points, 0) });
    this.shifts = this.wraps ? [0, -x, x].flatMap((dx) => [0, -y, y].map((dy) => ({ x: dx, y: dy }))) : [ZERO];
  }

  setTime(seconds: number): void {
    if (this.obstacles.some(({ track }) => track)) this.obstacles = this.obstacles.map((o) => obstacleAt(o, seconds));
  }

  /** From one point to another by the shortest way, which in a wrapping world may be over an edge. */
  offset(from: Vec2, to: Vec2): Vec2 {
    const gap = subtract(to, from);
    return this.wraps ? { x: remainder(gap.x, this.size.x), y: remainder(gap.y, this.size.y) } : gap;
  }

  /** Moves a disc toward `wanted` by at most `allowance` metres, sliding along whatever it meets. */
  walk(from: Vec2, radius: number, wanted: Vec2, allowance: number): Vec2 {
    const end = this.sweep(from, radius, truncate(this.offset(from, wanted), allowance));
    return this.wraps ? { x: modulo(end.x, this.size.x), y: modulo(end.y, this.size.y) } : end;
  }

  private sweep(position: Vec2, radius: number, move: Vec2): Vec2 {
    const walls = this.capsulesIn(boundsOf([position], length(move) + radius + SKIN));
    let lastNormal = ZERO;
    for (let turn = 0; turn < MAX_TURNS; turn++) {
      let share = 1;
      let wall: Capsule | undefined;
      for (const capsule of walls) {
        const touch = firstTouch(capsule, position, radius - SKIN, move);
        if (touch < share) [share, wall] = [touch, capsule];
      }
      if (!wall) return add(position, move);

      // Stop at the full radius, short of the skin. The normal is taken where the hit was found, so the remainder of
      // the move does not hit the same wall again.
      const { normal } = clearance(wall, add(position, scale(move, share)));
      share = Math.min(share, firstTouch(wall, position, radius, move));
      position = add(position, scale(move, share));
      const rest = scale(move, 1 - share);
      const along = subtract(rest, scale(normal, Math.min(dot(rest, normal), 0)));
      const cornered = dot(along, lastNormal) < -SKIN * length(along) && dot(normal, lastNormal) < 0.99;
      if (cornered) break;
      move = add(along, scale(normal, clamp(radius - clearance(wall, position).distance, 0, SKIN)));
      lastNormal = normal;
    }
    return position;
  }

  private capsulesIn(area: Box): Capsule[] {
    const ofObstacles = this.shifts.flatMap((shift) => {
      const there = { min: subtract(area.min, shift), max: subtract(area.max, shift) };
      const near = this.obstacles.filter(({ bounds }) => overlaps(bounds, there));
      return near.flatMap(outlineOf).map((capsule) => shifted(capsule, shift));
    });
    return [...ofObstacles, ...this.edges, ...(this.tiles?.faces(area) ?? [])];
  }
}
