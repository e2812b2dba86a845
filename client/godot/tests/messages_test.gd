extends "support/test_case.gd"
## Protobuf and JSON. The bytes here are worked out by hand from protobuf's encoding guide.

const JsonData := preload("res://addons/drover/wire/json_data.gd")
const MessageReader := preload("res://addons/drover/wire/message_reader.gd")
const MessageWriter := preload("res://addons/drover/wire/message_writer.gd")
const SchemaWriter := preload("res://tools/schema_writer.gd")
const Socket := preload("res://addons/drover/session/socket.gd")


func test_the_schema_is_that_of_the_proto_files() -> void:
	var folder := ProjectSettings.globalize_path("res://").path_join("../../proto/drover/v1")
	var is_fresh := FileAccess.get_file_as_string(SchemaWriter.TARGET) == SchemaWriter.write(folder)
	check(is_fresh, "schema.gd is out of date; run ./dev godot schema")


func test_messages_have_protobufs_bytes() -> void:
	var message := {
		"input": {"sequence": 300, "position": Vector2(1, -2)},
		"ack": {"parts": [1, -0x7fffffffffffffff]},
	}
	var bytes := "120f08ac02120a0d0000803f15000000c0" + "720d1a0b0181808080808080808001"
	check_equal(MessageWriter.new().write("ClientMessage", message).hex_encode(), bytes)
	var read := MessageReader.new().read("ClientMessage", bytes.hex_decode())
	check_equal([read.input.sequence, read.input.position, read.ack.parts], [300, Vector2(1, -2), message.ack.parts])
	check_equal([read.input.epoch, read.input.earlier, read.keys()], [0, [], ["padding", "input", "ack"]])


func test_unknown_fields_are_skipped() -> void:
	# Field 99 as a number, as eight bytes, as text and as four bytes, and then a stamp of 7.
	var bytes := "98069601" + "99060102030405060708" + "9a06026869" + "9d0601020304" + "0807"
	check_equal(MessageReader.new().read("Pong", bytes.hex_decode()), {"stamp": 7, "held_us": 0})


func test_a_message_that_is_cut_short_or_damaged_is_an_error_and_no_crash() -> void:
	var kinds := [{"name": "wolf", "radius": 0.5, "states": ["a"]}]
	var arena := {"size": Vector2(9, 9), "tiles": {"runs": [300, 4]}}
	var bytes := MessageWriter.new().write("ServerMessage", {"welcome": {"kinds": kinds, "arena": arena}})
	var reader := MessageReader.new()
	for size in range(1, bytes.size()):
		check_equal(reader.read("ServerMessage", bytes.slice(0, size)), {})
		check_has(reader.error, "runs past the end")
	# An arena with no zones has no text, of which Godot would complain when it is damaged.
	bytes = MessageWriter.new().write("Arena", arena)
	for bit in 8 * bytes.size():
		var damaged := bytes.duplicate()
		damaged[bit >> 3] ^= 1 << (bit & 7)
		check_equal(reader.read("Arena", damaged).is_empty(), not reader.error.is_empty())


func test_settings_go_through_a_struct_in_the_scenarios_forms() -> void:
	var settings := {"a": null, "at": Vector2(1, 2), "area": Rect2(1, 2, 3, 4), "color": Color.RED, "t": {"on": [true]}}
	var bytes := MessageWriter.new().write("Command", {"spawn": settings})
	var expected := {"a": null, "at": [1.0, 2.0], "area": [1.0, 2.0, 3.0, 4.0], "color": "#ff0000", "t": {"on": [true]}}
	check_equal(MessageReader.new().read("Command", bytes).spawn, expected)


func test_a_field_that_does_not_fit_is_named() -> void:
	var faults_by_text := {
		'kick has no field "who"; it has player, reason': {"kick": {"who": 1}},
		"kick.player must be a whole number of 0 or more, and is -1": {"kick": {"player": -1}},
		'teleport.to must be a Vector2, and is "home"': {"teleport": {"to": "home"}},
		"despawn.agents must be an array, and is 3": {"despawn": {"agents": 3}},
		"cannot hold a Vector3": {"spawn": {"at": Vector3.ONE}},
	}
	var writer := MessageWriter.new()
	for text: String in faults_by_text:
		check(writer.write("Command", faults_by_text[text]).is_empty())
		check_has(writer.error, text)


func test_json_has_integers_and_points() -> void:
	check_equal(JsonData.parse('{"ids": [1, 2], "share": 0.5}'), {"ids": [1, 2], "share": 0.5})
	check_equal([JsonData.parse(""), JsonData.parse("{")], [null, null])
	check_equal(JsonData.stringify({"to": [Vector2(1.5, 2)], "n": 3}), '{"to":[{"x":1.5,"y":2.0}],"n":3}')


func test_addresses_become_urls() -> void:
	var urls := {
		"127.0.0.1:7777": "ws://127.0.0.1:7777/v1/play",
		" [::1]:80 ": "ws://[::1]:80/v1/play",
		"HTTPS://game.example/eu/": "wss://game.example/eu/v1/play",
		"wss://game.example/v1/play?room=2": "wss://game.example/v1/play?room=2",
		"": "",
		"ftp://game.example": "",
		"game.example:99999": "",
		"two words": "",
	}
	for address: String in urls:
		check_equal(Socket.play_url(address), urls[address])
