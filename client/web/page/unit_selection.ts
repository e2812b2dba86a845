// Which of the player's own units the person has selected. Points are in the world's coordinates.

import { boundsOf, overlaps } from "../sdk/capsule.js";
import type { Agent, Box, Vec2, World } from "../sdk/index.js";
import { distance } from "../sdk/vec2.js";
import { isOwned } from "./teams.js";

export interface Unit extends Vec2 {
  readonly id: number;
  readonly radius: number;
}

/** This many ids always fit in an action's data. */
const MAX_ORDERED_UNITS = 180;

export class UnitSelection {
  owned: readonly Unit[] = [];
  private selected = new Set<number>();

  /** Call this once a frame. Units that have died or changed hands leave the selection. */
  update(world: World, agents: readonly Agent[]): void {
    this.owned = agents
      .filter((agent) => isOwned(world, agent))
      .map(({ id, kind, x, y }) => ({ id, x, y, radius: world.kindOf({ kind }).radius }));
    this.selected = new Set(this.owned.map(({ id }) => id).filter((id) => this.selected.has(id)));
  }

  has({ id }: Unit): boolean {
    return this.selected.has(id);
  }

  /** The selected units, or all the owned units if none is selected. */
  get unitsToOrder(): number[] {
    const ids = this.selected.size > 0 ? [...this.selected] : this.owned.map(({ id }) => id);
    return ids.sort((a, b) => a - b).slice(0, MAX_ORDERED_UNITS);
  }

  clear(): void {
    this.selected.clear();
  }

  /** Adds every unit that reaches into the box. */
  addWithin(box: Box): void {
    for (const unit of this.owned) if (overlaps(boundsOf([unit], unit.radius), box)) this.selected.add(unit.id);
  }

  /** Selects or deselects the nearest unit within `margin` metres of a point. Returns false if there is no such unit. */
  toggleAt(point: Vec2, margin: number): boolean {
    const gapTo = (unit: Unit): number => distance(unit, point) - unit.radius;
    const [nearest] = this.owned.filter((unit) => gapTo(unit) <= margin).sort((a, b) => gapTo(a) - gapTo(b));
    if (!nearest) return false;
    if (this.selected.has(nearest.id)) this.selected.delete(nearest.id);
    else this.selected.add(nearest.id);
    return true;
  }
}
