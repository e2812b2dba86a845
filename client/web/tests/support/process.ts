// Programs run as a user would run them, and waits with deadlines that a loaded machine can meet.

import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const DEADLINE_MS = 60_000;
/** Tests run in client/web. */
export const ROOT = resolve("../..");

/** What is needed of a test's context. */
export interface Scope {
  after(undo: () => unknown): void;
}

export function program(name: string): string {
  return join(process.env.DROVER_PROGRAMS ?? join(ROOT, "build/release/bin"), name);
}

export function temporaryFolder(scope: Scope): string {
  const folder = mkdtempSync(join(tmpdir(), "drover-"));
  scope.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Calls `ask` until it answers with something other than false, undefined or null, and returns that answer. */
export async function eventually<Answer>(
  ask: () => Answer | false | undefined | null | Promise<Answer | false | undefined | null>,
  explain: () => string = () => String(ask),
): Promise<Answer> {
  for (const deadline = Date.now() + DEADLINE_MS; Date.now() < deadline;) {
    const answer = await ask();
    if (answer !== false && answer !== undefined && answer !== null) return answer;
    await sleep(25);
  }
  throw new Error(`gave up waiting for ${explain()}`);
}

/** A child process, which is stopped when its scope ends. */
export class Process {
  /** Standard output and standard error together. */
  output = "";
  /** The exit status, or null if a signal ended the process. */
  readonly ended: Promise<number | null>;
  private readonly child: ChildProcess;

  constructor(scope: Scope, command: string, words: string[], { cwd, env }: SpawnOptions = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !/^(DROVER|npm)_/.test(name));
    this.child = spawn(command, words, { cwd, env: { ...Object.fromEntries(inherited), ...env } });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text: string) => (this.output += text));
    }
    this.child.on("error", (error) => (this.output += String(error)));
    this.ended = new Promise((resolve) => this.child.on("close", resolve));
    scope.after(() => this.stop());
  }

  prints(pattern: RegExp): Promise<RegExpExecArray> {
    return eventually(
      () => pattern.exec(this.output),
      () => `${String(pattern)} in:\n${this.output}`,
    );
  }

  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    this.child.kill(signal);
    return this.ended;
  }
}

/** Runs a command and returns its output. Throws if the command fails. */
export async function run(scope: Scope, command: string, words: string[], options?: SpawnOptions): Promise<string> {
  const child = new Process(scope, command, words, options);
  if ((await child.ended) !== 0) throw new Error(`${command} ${words.join(" ")} failed:\n${child.output}`);
  return child.output;
}
