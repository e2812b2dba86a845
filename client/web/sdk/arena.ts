// The world's edges and obstacles, and the server's rule for moving a player among them. The overview of the swept
// slide is in common/geometry/arena.cpp.

import { type Box, boundsOf, type Capsule, clearance, firstTouch, overlaps, shifted } from "./capsule.js";
import type * as wire from "./generated/drover/v1/world_pb.js";
import { type Obstacle, obstacleAt, outlineOf, readObstacles, withChanges } from "./obstacle.js";
import { TileMap } from "./tile_map.js";
import { add, clamp, dot, length, modulo, remainder, scale, subtract, truncate, type Vec2, ZERO } from "./vec2.js";

/** How deep a body may sink into a wall, in metres. It lets a body use a gap of exactly its own width. */
export const SKIN = 0.001;
/** A move ends after this many hits, since the body must then be in a corner. */
const MAX_TURNS = 6;
/** A long move is made in equal legs that are shorter than this, as on the server. */
const MAX_LEG_M = 8;

interface Leg {
  readonly end: Vec2;
  readonly bentMove: Vec2;
}

/** A named area that the scenario has given a colour. It blocks nothing. */
export interface Zone {
  readonly name: string;
  /** 0xRRGGBB. */
  readonly color: number;
  /** A circle or a polygon. */
  readonly area: Obstacle;
}

export class Arena {
  readonly size: Vec2;
  /** Whether positions wrap at the edges. If not, the edges are walls. */
  readonly wraps: boolean;
  readonly tiles: TileMap | undefined;
  /** Moving circles are where they should be drawn. */
  obstacles: readonly Obstacle[];
  /** Only for drawing. A door is among the obstacles while it is shut. */
  openDoors: readonly Obstacle[];
  readonly zones: readonly Zone[];

  private readonly edges: Capsule[];
  /** Where copies of the obstacles lie, as seen from inside the world. */
  private readonly shifts: Vec2[];

  constructor(arena: wire.Arena) {
    const { x, y } = arena.size ?? ZERO;
    this.size = { x, y };
    this.wraps = arena.wraps;
    this.tiles = arena.tiles && new TileMap(arena.tiles);
    this.obstacles = readObstacles(arena.obstacles);
    this.openDoors = readObstacles(arena.openDoors);
    this.zones = arena.zones.flatMap(({ name, color, shape }) =>
      readObstacles(shape ? [shape] : []).map((area) => ({ name, color, area })),
    );
    const points = [ZERO, { x, y: 0 }, { x, y }, { x: 0, y }];
    this.edges = this.wraps ? [] : outlineOf({ shape: "polygon", points, radius: 0, bounds: boundsOf(points, 0) });
    this.shifts = this.wraps ? [0, -x, x].flatMap((dx) => [0, -y, y].map((dy) => ({ x: dx, y: dy }))) : [ZERO];
  }

  applyObstacles({ obstacles, openDoors }: wire.Obstacles): void {
    this.obstacles = readObstacles(obstacles);
    this.openDoors = readObstacles(openDoors);
  }

  applyChanges(changes: wire.ObstacleChanges): void {
    this.obstacles = withChanges(this.obstacles, changes);
    if (changes.openDoors) this.openDoors = withChanges(this.openDoors, changes.openDoors);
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
    const move = truncate(this.offset(from, wanted), allowance);
    if (!this.tiles && this.obstacles.length === 0) {
      const { x, y } = add(from, move);
      if (this.wraps) return this.wrap({ x, y });
      return { x: clamp(x, radius, this.size.x - radius), y: clamp(y, radius, this.size.y - radius) };
    }

    let position = this.yieldToMovingCircles(from, radius);
    const legs = this.legsIn(move);
    let leg = scale(move, 1 / legs);
    for (let i = 0; i < legs && length(leg) > 0; i++) {
      const { end, bentMove } = this.sweep(position, radius, leg, this.obstacles);
      position = this.wrap(end);
      leg = bentMove;
    }
    return position;
  }

  /** Whether the shortest way between two points crosses no obstacle and no blocked cell. */
  hasLineOfSight(from: Vec2, to: Vec2): boolean {
    const line = this.offset(from, to);
    // Short legs keep the search among few cells, and end it at the first wall.
    const legs = this.legsIn(line);
    const leg = scale(line, 1 / legs);
    for (let i = 0; i < legs; i++) {
      const start = this.wrap(add(from, scale(leg, i)));
      const walls = this.wallsIn(boundsOf([start, add(start, leg)], SKIN));
      // The line is as thick as the skin, so that rounding cannot let it through the joint of two walls.
      if (walls.some((wall) => firstTouch(wall, start, SKIN, leg) <= 1)) return false;
    }
    return true;
  }

  /** The outlines of the obstacles and blocked cells that reach into an area. */
  wallsIn(area: Box): Capsule[] {
    return [...this.outlinesIn(area, this.obstacles), ...(this.tiles?.faces(area) ?? [])];
  }

  private legsIn(move: Vec2): number {
    return Math.floor(length(move) / Math.min(MAX_LEG_M, this.size.x / 2, this.size.y / 2)) + 1;
  }

  private wrap(position: Vec2): Vec2 {
    return this.wraps ? { x: modulo(position.x, this.size.x), y: modulo(position.y, this.size.y) } : position;
  }

  /** Pushes a body out of the circles that have moved onto it, as far as the fixed walls behind it allow. */
  private yieldToMovingCircles(position: Vec2, radius: number): Vec2 {
    const moving = this.obstacles.filter(({ track }) => track);
    let push = ZERO;
    for (const circle of this.outlinesIn(boundsOf([position], radius), moving)) {
      const { distance, normal } = clearance(circle, position);
      if (distance < radius - SKIN) push = add(push, scale(normal, radius - distance));
    }
    if (length(push) === 0) return position;
    const fixed = this.obstacles.filter(({ track }) => !track);
    return this.wrap(this.sweep(position, radius, push, fixed).end);
  }

  /** Makes one leg. `bentMove` is `move` without its parts into the walls that were hit, and is the next leg. */
  private sweep(position: Vec2, radius: number, move: Vec2, obstacles: readonly Obstacle[]): Leg {
    const area = boundsOf([position], length(move) + radius + SKIN);
    const walls = [...this.outlinesIn(area, obstacles), ...this.edges, ...(this.tiles?.faces(area) ?? [])];
    let bentMove = move;
    let lastNormal = ZERO;
    for (let turn = 0; turn < MAX_TURNS && length(move) > 0; turn++) {
      let share = Infinity;
      let wall: Capsule | undefined;
      for (const capsule of walls) {
        const touch = firstTouch(capsule, position, radius - SKIN, move);
        if (touch < share) [share, wall] = [touch, capsule];
      }
      if (!wall || share > 1) {
        const lift = turn === 0 ? liftOutOf(walls, position, radius) : ZERO;
        position = add(position, move);
        move = lift;
        continue;
      }

      // Stop at the full radius, short of the skin. The normal is taken where the hit was found, so the remainder of
      // the move does not hit the same wall again.
      const { normal } = clearance(wall, add(position, scale(move, share)));
      share = Math.min(share, firstTouch(wall, position, radius, move));
      position = add(position, scale(move, share));
      const along = withoutPartInto(scale(move, 1 - share), normal);
      const cornered = dot(along, lastNormal) < -SKIN * length(along) && dot(normal, lastNormal) < 0.99;
      if (cornered) return { end: position, bentMove: ZERO };
      move = add(along, scale(normal, clamp(radius - clearance(wall, position).distance, 0, SKIN)));
      bentMove = withoutPartInto(bentMove, normal);
      lastNormal = normal;
    }
    return { end: position, bentMove };
  }

  private outlinesIn(area: Box, obstacles: readonly Obstacle[]): Capsule[] {
    return this.shifts.flatMap((shift) => {
      const there = { min: subtract(area.min, shift), max: subtract(area.max, shift) };
      const near = obstacles.filter(({ bounds }) => overlaps(bounds, there));
      return near.flatMap(outlineOf).map((capsule) => shifted(capsule, shift));
    });
  }
}

function withoutPartInto(move: Vec2, normal: Vec2): Vec2 {
  return subtract(move, scale(normal, Math.min(dot(move, normal), 0)));
}

/** A step of one skin out of each wall that a body is too deep in, so that rounding cannot let the body creep in. */
function liftOutOf(walls: readonly Capsule[], position: Vec2, radius: number): Vec2 {
  let lift = ZERO;
  for (const wall of walls) {
    const { distance, normal } = clearance(wall, position);
    if (distance < radius - SKIN) lift = add(lift, scale(normal, SKIN));
  }
  return lift;
}
