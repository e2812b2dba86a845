extends "support/test_case.gd"
## Compact snapshots, against tests/vectors/compact.txt and parts that are written by hand.

const Bits := preload("support/bits.gd")
const Frame := preload("res://addons/drover/wire/frame.gd")
const MessageReader := preload("res://addons/drover/wire/message_reader.gd")
const Replica := preload("res://addons/drover/session/replica.gd")


func test_the_shared_vectors_decode_to_what_they_say() -> void:
	var replica := Replica.new(60)
	var blocks := repository_file("tests/vectors/compact.txt").split("\nmessage ").slice(1)
	check(blocks.size() > 30)
	var expected: Dictionary[int, String] = {}
	for block in blocks:
		var lines := block.strip_edges().split("\n")
		var snapshot: Dictionary = MessageReader.new().read("ServerMessage", lines[0].hex_decode()).snapshot
		check(replica.apply(snapshot, 0, 4), replica.error)
		for line in lines.slice(1):
			var seat := line.get_slice(" ", 1).to_int()
			# A removal is repeated until it is acknowledged.
			if line.begins_with("agent") or str(expected.get(seat)).begins_with("agent"):
				expected[seat] = line
		for seat in replica.newest.ids.size():
			check_equal(_describe(replica.newest, seat), expected.get(seat, "left %d" % seat))


func test_the_manuals_example_decodes_as_the_manual_says() -> void:
	var example := repository_file("docs/protocol.md").get_slice("### An example", 1).get_slice("###", 0)
	var bits := ""
	for row in RegEx.create_from_string(r"(?m)^\| `([01 ]+)` \|").search_all(example):
		bits += row.get_string(1)
	var replica := Replica.new(60)
	replica.apply(Bits.frame_of(0, [Bits.agent({"id": 5, "x": 100, "y": 200, "vx": 8})]), 0, 2)
	check(replica.apply(Bits.snapshot(2, bits).merged({"player_position": Vector2.ONE}), 0, 2), replica.error)
	check_equal(_describe(replica.newest, 0), "agent 0 5 0 107 200 10 -2 128 0")
	check_equal(_describe(replica.newest, 3), "agent 3 9 1 74 60 16 0 32 0")


func test_ids_and_offsets_may_use_all_32_bits() -> void:
	var state := Bits.agent({"id": 0xffffffff, "x": -0x80000000, "y": 0x7fffffff, "vx": -32768, "vy": 32767})
	var replica := Replica.new(60)
	check(replica.apply(Bits.frame_of(1, [state]), 0, 1), replica.error)
	check_equal(_describe(replica.newest, 0), "agent 0 4294967295 0 -2147483648 2147483647 -32768 32767 128 0")


func test_deltas_of_every_length_and_order_decode() -> void:
	# The short ones are read by table, and the long ones code by code.
	for order in 8:
		for size: int in [0, 1, -2, 7, -31, 32, 63, -64, 500, -4000, 30000]:
			var replica := Replica.new(60)
			replica.apply(Bits.frame_of(1, [Bits.AT_REST]), 0, 1)
			# 3 ticks at 60 Hz, at half of the new velocity on average.
			var travel := floori((size * 13107 + 32768) / 65536.0)
			var state := Bits.agent({"vx": size, "x": travel, "y": size})
			var codes := [size, 0, 0, size].map(func(value: int) -> String: return Bits.g(order, Bits.zigzag(value)))
			var bits := Bits.u(3, order).repeat(2) + "000 11111 11111" + Bits.entry("age") + Bits.u(5, 1) + "1 1"
			check(replica.apply(Bits.snapshot(2, bits + "".join(codes) + Bits.end([state])), 0, 1), replica.error)
			check_equal(_describe(replica.newest, 0), "agent 0 1 0 %d %d %d 0 128 0" % [travel, size, size])


func test_travel_is_exact_past_32_bits_and_rounds_down() -> void:
	# 1,000 m/s for 3 s at 1 Hz is 192,000 steps.
	var old := Bits.agent({"vx": 8000, "vy": -8000})
	var moved := old.merged({"x": 192000, "y": -192001}, true)
	var replica := Replica.new(1)
	replica.apply(Bits.frame_of(0, [old]), 0, 1)
	var bits := Bits.HEADER + Bits.entry("age") + Bits.u(5, 1) + "1 1 1 1 1" + Bits.g(0, 1) + Bits.end([moved])
	check(replica.apply(Bits.snapshot(1, bits), 0, 1), replica.error)
	check_equal(_describe(replica.newest, 0), "agent 0 1 0 192000 -192001 8000 -8000 128 0")


func test_a_malformed_part_is_refused_with_its_fault() -> void:
	var age := Bits.entry("age")
	var parts: Dictionary[String, String] = {
		"runs past its end": Bits.fresh(Bits.AT_REST),
		"fails its checksum": Bits.fresh(Bits.AT_REST) + Bits.end(),
		"unknown entry": "0000000001",
		"too long": Bits.entry("skip") + "0".repeat(40),
		"the age 25": age + Bits.u(5, 25),
		"age 0 that never existed": "001 1",
		"age 1 that never existed": age + Bits.u(5, 1) + "001" + Bits.g(0, 1 << 26),
		"past the last seat": Bits.entry("skip") + Bits.g(0, 32767) + Bits.entry("left") + Bits.end(),
		"id 0": Bits.fresh(Bits.agent({"id": 0})),
		"kind 2": Bits.fresh(Bits.agent({"kind": 2})),
	}
	for fault in parts:
		var replica := Replica.new(60)
		check(not replica.apply(Bits.snapshot(1, Bits.HEADER + parts[fault]), 0, 2))
		check_has(replica.error, fault)
		check(replica.take_finished_frames().is_empty())


func test_a_flipped_bit_is_nearly_always_noticed_and_never_a_script_error() -> void:
	var snapshots_in_order: Array[Dictionary] = []
	for block in repository_file("tests/vectors/compact.txt").split("\nmessage ").slice(1, 9):
		var message := MessageReader.new().read("ServerMessage", block.get_slice("\n", 0).hex_decode())
		snapshots_in_order.append(message.snapshot)
	var last: Dictionary = snapshots_in_order.pop_back()
	var bytes: PackedByteArray = last.compact
	var refused := 0
	for bit in 8 * bytes.size():
		var replica := Replica.new(60)
		for snapshot in snapshots_in_order:
			replica.apply(snapshot, 0, 4)
		bytes[bit >> 3] ^= 1 << (bit & 7)
		refused += int(not replica.apply(last, 0, 4))
		bytes[bit >> 3] ^= 1 << (bit & 7)
	check(refused > 6 * bytes.size(), "only %d of %d were refused" % [refused, 8 * bytes.size()])


func test_a_frame_is_finished_by_its_last_part_and_acknowledged_by_part() -> void:
	var replica := Replica.new(60)
	replica.apply(Bits.frame_of(7, [Bits.AT_REST]), 0, 1)
	replica.take_finished_frames()
	replica.apply(Bits.frame_of(9, [Bits.AT_REST]).merged({"last_part": 63}, true), 0, 1)
	check(replica.take_finished_frames().is_empty())
	replica.apply(Bits.frame_of(9, []).merged({"part": 63, "last_part": 63}, true), 0, 1)
	check_equal(replica.take_finished_frames().size(), 1)
	var ack := replica.acknowledgement()
	var parts: Array = ack.parts
	check_equal([ack.frame, parts.slice(0, 4)], [9, [-0x7fffffffffffffff, 0, 1, 0]])


## As a line of the vectors.
func _describe(frame: Frame, seat: int) -> String:
	if frame.ids[seat] <= 0:
		return "%s %d" % ["died" if frame.ids[seat] == Frame.DIED else "left", seat]
	return "agent %d %d %d %d %d %d %d %d %d" % [
		seat, frame.ids[seat], frame.kinds[seat], frame.xs[seat], frame.ys[seat],
		frame.vxs[seat], frame.vys[seat], frame.headings[seat], frame.jumps[seat],
	]
