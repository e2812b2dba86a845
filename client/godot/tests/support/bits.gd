extends RefCounted
## Writes compact snapshots by hand, as text of ones and zeros in stream order.

const MessageReader := preload("res://addons/drover/wire/message_reader.gd")

const ENTRIES: Array[String] = ["moved", "turned", "still", "skip", "fresh", "left", "age", "died", "end"]
## Orders of 0, and ids and offsets of 32 bits.
const HEADER := "000 000 000 11111 11111"
const AT_REST := {"id": 1, "kind": 0, "x": 0, "y": 0, "vx": 0, "vy": 0, "heading": 128, "jumps": 0}


static func u(count: int, value: int) -> String:
	return String.num_int64(value, 2).lpad(count, "0").reverse().left(count)


static func g(order: int, value: int) -> String:
	var bits := String.num_int64(value + (1 << order), 2).length() - 1
	return "0".repeat(bits - order) + "1" + u(bits, value + (1 << order) - (1 << bits))


static func zigzag(value: int) -> int:
	return 2 * value if value >= 0 else -2 * value - 1


static func entry(title: String) -> String:
	return "0".repeat(ENTRIES.find(title)) + "1"


static func fresh(state: Dictionary) -> String:
	var heading := "0" if state.heading == 128 else "1" + u(7, state.heading)
	return (
			entry("fresh") + u(32, state.id) + heading + u(2, state.jumps) + g(1, state.kind)
			+ u(32, zigzag(state.x)) + u(32, zigzag(state.y)) + g(6, zigzag(state.vx)) + g(6, zigzag(state.vy))
	)


static func end(states: Array[Dictionary] = []) -> String:
	var sum := 0
	for state in states:
		sum += state.id + 3 * state.x + 5 * state.y + 7 * state.vx + 11 * state.vy
		sum += 13 * state.heading + 17 * state.jumps + 19 * state.kind
	return entry("end") + u(16, sum & 0xffff)


## The state of an agent at rest, with some fields changed.
static func agent(changes: Dictionary) -> Dictionary:
	return AT_REST.merged(changes, true)


## A snapshot whose tick is three times its frame's number.
static func snapshot(frame: int, bits: String) -> Dictionary:
	var digits := bits.replace(" ", "")
	var bytes := PackedByteArray()
	for i in range(0, digits.length(), 8):
		bytes.append(digits.substr(i, 8).reverse().bin_to_int())
	var fields := {"frame": frame, "tick": 3 * frame, "compact": bytes}
	return MessageReader.new().read("Snapshot", []).merged(fields, true)


## A frame that gives these states to the first seats.
static func frame_of(frame: int, states: Array[Dictionary]) -> Dictionary:
	return snapshot(frame, HEADER + "".join(states.map(fresh)) + end(states))
