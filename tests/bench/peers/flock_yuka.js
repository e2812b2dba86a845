// The Flock workload on Yuka. Its behaviours share one radius and have no field of view, so it has its own rule at 9 m.

import * as yuka from "yuka";
import { cpuNs, report, simulate } from "./workload.js";

const RADIUS = 9;
const TICK_S = 1 / 30;
const TRIAL_TICKS = 3;

function makeBoid(x, y, vx, vy) {
  const boid = new yuka.Vehicle();
  Object.assign(boid, { maxSpeed: 9, maxForce: 27, updateNeighborhood: true, neighborhoodRadius: RADIUS });
  boid.position.set(x, 0, y);
  boid.velocity.set(vx, 0, vy);
  boid.lookAt(boid.position.clone().add(boid.velocity));
  boid.steering.add(Object.assign(new yuka.SeparationBehavior(), { weight: 1.5 }));
  boid.steering.add(new yuka.AlignmentBehavior());
  boid.steering.add(new yuka.CohesionBehavior());
  return boid;
}

/** Returns the boids, and a function that runs them for some ticks. */
function makeFlock({ x, y, vx, vy }, side, cells) {
  // Yuka files an entity in cell 0 again on every tick, so a spare column at the left keeps that cell empty.
  const cell = side / cells;
  const [left, top] = [(cell - side) / 2 + 1e-6, -side / 2];
  const manager = new yuka.EntityManager();
  manager.spatialIndex = new yuka.CellSpacePartitioning(side + cell, 1, side, cells + 1, 1, cells);
  // Made cell by cell, so that neighbours are near in memory too: Yuka's time goes mostly on cache misses.
  const cellOf = (i) => Math.floor(x[i] / cell) * cells + Math.floor(y[i] / cell);
  const order = [...x.keys()].sort((a, b) => cellOf(a) - cellOf(b));
  for (const i of order) manager.add(makeBoid(left + x[i], top + y[i], vx[i], vy[i]));
  // It indexes an entity only after moving it, so the first tick would otherwise find few neighbours.
  for (const boid of manager.entities) manager._indexMap.set(boid, manager.spatialIndex.updateEntity(boid));

  const run = (ticks) => {
    for (let tick = 0; tick < ticks; tick++) {
      manager.update(TICK_S);
      for (const { position } of manager.entities) {
        position.x -= side * Math.floor((position.x - left) / side);
        position.z -= side * Math.floor((position.z - top) / side);
      }
    }
  };
  return { boids: manager.entities, run };
}

/** Every query scans all the cells, so the best number along a side goes as the fourth root of the agents. */
function bestCells(start, side) {
  const trial = (cells) => {
    const { run } = makeFlock(start, side, cells);
    return { cells, ns: cpuNs(() => run(TRIAL_TICKS)) };
  };
  const counts = [0.9, 1.2, 1.5, 1.9, 2.4].map((factor) => Math.ceil(factor * start.x.length ** 0.25));
  trial(counts[0]); // for the compiler to warm up
  return counts.map(trial).sort((a, b) => a.ns - b.ns)[0].cells;
}

await report("yuka", { agents: 10_000, ticks: 30 }, async ({ agents, ticks }) => {
  const { side, frames } = await simulate("flock", agents, 1, 1);
  const cells = bestCells(frames[0], side);
  const { boids, run } = makeFlock(frames[0], side, cells);
  const ns = cpuNs(() => run(ticks));
  return {
    settings: `its own separation, alignment and cohesion within ${RADIUS} m; ${cells} cells a side, the best of five; made in order of cell`,
    neighbors_per_agent: boids.reduce((sum, boid) => sum + boid.neighbors.length, 0) / agents,
    cpu_ns_per_agent_tick: ns / (agents * ticks),
  };
});
