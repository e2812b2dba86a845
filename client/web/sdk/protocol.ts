// The constants and counters that both ends of a session must agree on.

export const PROTOCOL_VERSION = 1;
export const SUBPROTOCOL = "drover.v1";
export const PLAY_PATH = "v1/play";

export const STEPS_PER_METER = 64;
export const STEPS_PER_METER_PER_S = 8;
/** Steps in a turn. As a heading, it means "along the velocity". */
export const HEADING_STEPS = 128;

export const SEATS = 32768;
export const FRAMES_KEPT = 32;
export const MAX_PARTS = 64;

/** How far `a` is ahead of `b`, for 32-bit counters that wrap. */
export const aheadBy = (a: number, b: number): number => (a - b) | 0;

/** The server has sent what the protocol does not allow. */
export class ProtocolError extends Error {
  override readonly name = "ProtocolError";
}
