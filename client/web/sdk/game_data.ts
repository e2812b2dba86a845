// The JSON that a game's script exchanges with its clients.

import type { Custom } from "./generated/drover/v1/event_pb.js";
import { ProtocolError } from "./protocol.js";
import type { Vec2 } from "./vec2.js";

/** From the script's `drover.send`, or for an admin that has subscribed, from `drover.emit`. */
export interface GameEvent {
  readonly name: string;
  /** Parsed from JSON. Nothing if the script gave no data. */
  readonly data: unknown;
  readonly at: Vec2 | undefined;
  /** To be in step with the agents, show the event once `drawnTick` has reached this tick. */
  readonly tick: number;
}

export const MAX_ACTION_DATA_BYTES = 2048;
export const MAX_CALL_DATA_BYTES = 65536;

export function toGameEvent({ name, data, at }: Custom, tick: bigint): GameEvent {
  return { name, data: decodeData(data), at: at && { x: at.x, y: at.y }, tick: Number(tick) };
}

/** The wire's empty text stands for `undefined`. Throws if the data is too long, since the server would refuse it. */
export function encodeData(data: unknown, maxBytes: number): string {
  if (data === undefined) return "";
  const text = JSON.stringify(data) as string | undefined;
  if (text === undefined) throw new TypeError(`data must have a JSON form, and a ${typeof data} has none`);
  const bytes = new TextEncoder().encode(text).length;
  if (bytes > maxBytes) throw new RangeError(`data may take ${maxBytes} bytes as JSON, and takes ${bytes}`);
  return text;
}

export function decodeData(text: string): unknown {
  try {
    return text === "" ? undefined : JSON.parse(text);
  } catch (cause) {
    throw new ProtocolError("got data from the game's script that is not JSON", { cause });
  }
}
