// A workload's agents as Drover itself places and moves them, so that a peer is given the very same ones.

import { execFileSync } from "node:child_process";
import console from "node:console";
import { createReadStream, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { fileURLToPath, URL } from "node:url";
import { parseArgs } from "node:util";

/** @typedef {{ x: Float32Array, y: Float32Array, vx: Float32Array, vy: Float32Array }} Frame By id, less one. */

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const programs = process.env.DROVER_PROGRAMS ?? here("../../../build/release/bin");

/**
 * Prints what `measure` returns, with the peer's version. Each key of `defaults` is an option that takes a count.
 * @param {string} peer Its npm package.
 * @param {Record<string, number>} defaults
 * @param {(options: Record<string, number>) => Promise<object>} measure
 */
export async function report(peer, defaults, measure) {
  const options = readOptions(defaults);
  const { version } = JSON.parse(readFileSync(here(`node_modules/${peer}/package.json`), "utf8"));
  console.log(JSON.stringify({ peer, version, node: process.versions.node, ...options, ...(await measure(options)) }));
}

/** The process's CPU time in a call, which takes in its garbage collector's and its compiler's threads. */
export function cpuNs(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return 1000 * (user + system);
}

/**
 * @param {"flock" | "stream"} name
 * @returns {Promise<{ side: number, frames: Frame[] }>} Tick 0, and each `every`th up to `ticks`.
 */
export async function simulate(name, agents, ticks, every) {
  const folder = mkdtempSync(join(tmpdir(), "drover-"));
  try {
    const toml = execFileSync(join(programs, "drover-workload"), [name, String(agents)], { encoding: "utf8" });
    writeFileSync(join(folder, "workload.toml"), toml);
    const words = `simulate workload.toml --ticks ${ticks} --every ${every} --trace trace.csv`.split(" ");
    execFileSync(join(programs, "drover-server"), words, { cwd: folder, stdio: "pipe" });
    const frames = await readTrace(join(folder, "trace.csv"), agents, every);
    return { side: Number(/size = \[([\d.]+)/.exec(toml)[1]), frames };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function readTrace(path, agents, every) {
  const frames = [];
  const column = () => new Float32Array(agents);
  for await (const line of createInterface({ input: createReadStream(path) })) {
    const [tick, id, , x, y, vx, vy] = line.split(",").map(Number);
    if (Number.isNaN(tick)) continue; // the header
    const frame = (frames[tick / every] ??= { x: column(), y: column(), vx: column(), vy: column() });
    [frame.x[id - 1], frame.y[id - 1], frame.vx[id - 1], frame.vy[id - 1]] = [x, y, vx, vy];
  }
  return frames;
}

function readOptions(defaults) {
  try {
    const options = Object.fromEntries(Object.keys(defaults).map((name) => [name, { type: "string" }]));
    const given = Object.entries(parseArgs({ options }).values).map(([name, text]) => {
      if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} takes a count, and not "${text}"`);
      return [name, Number(text)];
    });
    return { ...defaults, ...Object.fromEntries(given) };
  } catch (error) {
    const usage = Object.entries(defaults).map(([name, count]) => `[--${name} ${count}]`);
    console.error(`${error.message}\noptions: ${usage.join(" ")}`);
    return process.exit(2);
  }
}
