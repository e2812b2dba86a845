// The real server, on a free port of the loopback.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Agent, Client, type ClientOptions } from "../../sdk/index.js";
import { eventually, Process, program, type Scope, temporaryFolder } from "./process.js";

export const OPEN_FIELD = "world.size = [100, 100]\n";
/** Players start in the middle, and the wolf runs at the nearest. */
export const ONE_WOLF = `${OPEN_FIELD}
kinds.wolf = { max_speed = 3, behaviors = [{ type = "arrive", target = "player" }] }
spawns = [{ kind = "wolf", at = [40, 50] }]
`;

const QUICK = ["--threads", "1", "--drain", "0"];

export class Server {
  private constructor(
    private readonly scope: Scope,
    private readonly words: string[],
    public process: Process,
    readonly port: string,
  ) {}

  /** `scenario` is TOML, or a built-in name. */
  static async start(scope: Scope, scenario: string, ...options: string[]): Promise<Server> {
    const words = [scenario.includes("=") ? writeScenario(scope, scenario) : scenario, ...QUICK, ...options];
    const process = new Process(scope, program("drover-server"), [...words, "--port", "0"]);
    return new Server(scope, words, process, await portOf(process));
  }

  get address(): string {
    return `127.0.0.1:${this.port}`;
  }

  /** On the same port, once it has been stopped. */
  async startAgain(): Promise<void> {
    this.process = new Process(this.scope, program("drover-server"), [...this.words, "--port", this.port]);
    await portOf(this.process);
  }

  async status(key: string): Promise<number | undefined> {
    const response = await fetch(`http://${this.address}/v1/status`);
    return ((await response.json()) as Record<string, number>)[key];
  }

  /** It is closed with the server's scope. */
  connect(options: ClientOptions = {}, address = this.address): Client {
    const client = new Client(address, options);
    this.scope.after(() => client.close());
    return client;
  }
}

/** The first agent of a kind that a client sees, once it passes the test. */
export function sees(client: Client, kind: string, test: (agent: Agent) => boolean = () => true): Promise<Agent> {
  return eventually(
    () => client.agents().find((agent) => client.world?.kindOf(agent).name === kind && test(agent)),
    () => `a ${kind} with ${String(test)} among ${JSON.stringify(client.agents())}`,
  );
}

function writeScenario(scope: Scope, toml: string): string {
  const path = join(temporaryFolder(scope), "scenario.toml");
  writeFileSync(path, toml);
  return path;
}

async function portOf(process: Process): Promise<string> {
  return (await process.prints(/:(\d+)\/v1\/play/))[1] ?? "";
}
