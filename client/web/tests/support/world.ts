// A world made by hand, for tests with no server.

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { type AgentDetailsSchema, DetailsSchema } from "../../sdk/generated/drover/v1/details_pb.js";
import { WelcomeSchema } from "../../sdk/generated/drover/v1/session_pb.js";
import type { KindSchema } from "../../sdk/generated/drover/v1/world_pb.js";
import type { Agent } from "../../sdk/index.js";
import { World } from "../../sdk/world.js";

export const PLAYER_ID = 1;

/** An open field of 100 by 100 m, whose kind 1 is `npc`. */
export function worldWith(
  npc: MessageInitShape<typeof KindSchema>,
  agents: MessageInitShape<typeof AgentDetailsSchema>[],
): World {
  const arena = { size: { x: 100, y: 100 } };
  const kinds = [{ name: "player" }, npc];
  const world = new World(create(WelcomeSchema, { playerId: PLAYER_ID, tickRate: 60, snapshotRate: 20, arena, kinds }));
  world.applyDetails(create(DetailsSchema, { agents }));
  return world;
}

export const npcAt = (id: number, x = 0, y = 0): Agent => ({ id, kind: 1, x, y, vx: 0, vy: 0, heading: 0 });
