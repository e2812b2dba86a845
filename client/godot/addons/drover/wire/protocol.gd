extends RefCounted
## The constants and counters that both ends of a session must agree on.

const VERSION := 1
const SUBPROTOCOL := "drover.v1"
const PLAY_PATH := "v1/play"
const ENCODING_COMPACT := 2

const STEPS_PER_METER := 64
const STEPS_PER_METER_PER_S := 8
## Steps in a turn. As a heading, it means "along the velocity".
const HEADING_STEPS := 128

const SEATS := 32768
const FRAMES_KEPT := 32
const MAX_BASELINE_AGE := 24
const MAX_PARTS := 64

const MAX_NAME_BYTES := 64
const MAX_ACTION_DATA_BYTES := 2048
const COUNTER_MASK := 0xffffffff


## How far [param a] is ahead of [param b], for 32-bit counters that wrap.
static func ahead_by(a: int, b: int) -> int:
	return ((a - b + 0x80000000) & COUNTER_MASK) - 0x80000000
