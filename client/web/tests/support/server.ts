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

/** A target stands 10 m to the right of the players. A hit takes a point of its health, and scores one. */
export const GALLERY = `world = { size = [100, 100], rules = "gallery.lua", values = { round = 3 } }
player.values = { score = 0 }
actions = { shoot = { rate = 2 }, wave = { rate = 2 } }
kinds.target = { radius = 2, values = { health = { initial = 50, min = 0, max = 50 } }, states = { up = {} } }
spawns = [{ kind = "target", at = [60, 50] }]
`;
const GALLERY_RULES = `
local function add(agent, name, amount)
  drover.set_value { agent = agent, name = name, value = drover.value(agent, name) + amount }
end

function on_action(player, action, aim)
  if action == "wave" then return drover.say("<i>hello</i>") end
  local hit = drover.ray { from = player, toward = aim, range = 30, kind = "target" }
  if not hit.agent then return drover.say("missed") end
  add(hit.agent, "health", -1)
  add(player, "score", 1)
end
`;

const QUICK = ["--threads", "1", "--drain", "0"];
/** On a busy machine the server would otherwise refuse or drop the test's own clients. */
const PATIENT = ["--shed-load", "off", "--hello-timeout", "3600", "--idle-timeout", "3600"];

export class Server {
  private constructor(
    private readonly scope: Scope,
    private readonly words: string[],
    public process: Process,
    readonly port: string,
  ) {}

  /** `scenario` is TOML, a path or a built-in name. */
  static async start(scope: Scope, scenario: string, ...options: string[]): Promise<Server> {
    const words = [
      scenario.includes("=") ? writeScenario(scope, scenario) : scenario,
      ...QUICK,
      ...PATIENT,
      ...options,
    ];
    const process = new Process(scope, program("drover-server"), [...words, "--port", "0"]);
    return new Server(scope, words, process, await portOf(process));
  }

  /** Starts a scenario whose `rules` are "game.lua". */
  static startGame(scope: Scope, toml: string, rules: string, ...options: string[]): Promise<Server> {
    const folder = temporaryFolder(scope);
    writeFileSync(join(folder, "game.toml"), toml);
    writeFileSync(join(folder, "game.lua"), rules);
    return Server.start(scope, join(folder, "game.toml"), ...options);
  }

  get address(): string {
    return `127.0.0.1:${this.port}`;
  }

  /** Starts the server on the same port, once it has been stopped. */
  async startAgain(): Promise<void> {
    this.process = new Process(this.scope, program("drover-server"), [...this.words, "--port", this.port]);
    await portOf(this.process);
  }

  async status(key: string): Promise<number | undefined> {
    const response = await fetch(`http://${this.address}/v1/status`);
    return ((await response.json()) as Record<string, number>)[key];
  }

  /** The client is closed when the server's scope ends. */
  connect(options: ClientOptions = {}, address = this.address): Client {
    const client = new Client(address, options);
    this.scope.after(() => client.close());
    return client;
  }
}

/** The first agent of a kind that a client sees, once that agent passes `test`. */
export function sees(client: Client, kind: string, test: (agent: Agent) => boolean = () => true): Promise<Agent> {
  return eventually(
    () => client.agents().find((agent) => client.world?.kindOf(agent).name === kind && test(agent)),
    () => `a ${kind} with ${String(test)} among ${JSON.stringify(client.agents())}`,
  );
}

function writeScenario(scope: Scope, toml: string): string {
  const folder = temporaryFolder(scope);
  writeFileSync(join(folder, "scenario.toml"), toml);
  writeFileSync(join(folder, "gallery.lua"), GALLERY_RULES);
  return join(folder, "scenario.toml");
}

async function portOf(process: Process): Promise<string> {
  return (await process.prints(/:(\d+)\/v1\/play/))[1] ?? "";
}
