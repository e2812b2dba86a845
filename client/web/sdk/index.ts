// Drover's client for browsers and Node. The wire's own types are under "drover-client/proto/", as in "proto/session".

export type { Arena, Zone } from "./arena.js";
export type { Box, Capsule } from "./capsule.js";
export { Client, type ClientOptions } from "./client.js";
export type { GameEvent } from "./game_data.js";
export type { Contact, Event } from "./generated/drover/v1/event_pb.js";
export type { Reply } from "./generated/drover/v1/reply_pb.js";
export { GoodbyeReason } from "./generated/drover/v1/session_pb.js";
export { ActionInput, Figure, Visibility } from "./generated/drover/v1/world_pb.js";
export type { ActionInfo, Kind, Pace, SightCone, StateLook, ValueInfo } from "./generated/drover/v1/world_pb.js";
export type { Agent } from "./interpolation.js";
export type { Obstacle } from "./obstacle.js";
export { ProtocolError } from "./protocol.js";
export type { ClientEvents, ClientState, Problem } from "./reconnector.js";
export { Session } from "./session.js";
export type { CommandInit, SessionEvents, SessionOptions, SessionPort, Statistics } from "./session.js";
export { TileMap } from "./tile_map.js";
export type { Vec2 } from "./vec2.js";
export type { Value, World } from "./world.js";
