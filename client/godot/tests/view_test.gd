extends "support/test_case.gd"
## Interpolation and the drawn clock, in virtual time. Frames are 50 ms apart, and 64 steps are a metre.

const Bits := preload("support/bits.gd")
const MessageReader := preload("res://addons/drover/wire/message_reader.gd")
const Replica := preload("res://addons/drover/session/replica.gd")
const Timeline := preload("res://addons/drover/session/timeline.gd")
const View := preload("res://addons/drover/session/view.gd")

var _replica := Replica.new(60)
var _world: DroverWorld
var _view: View


func _init() -> void:
	var reader := MessageReader.new()
	var fields := {"tick_rate": 60, "arena": {"size": Vector2(99, 99)}, "kinds": [reader.read("Kind", [])]}
	_world = DroverWorld.new(reader.read("Welcome", []).merged(fields, true))
	_view = View.new(_world, DroverUnits.new())


func test_an_agent_is_drawn_between_frames_and_turns_the_short_way() -> void:
	_add(Bits.frame_of(0, [Bits.agent({"heading": 120})]))
	_add(Bits.frame_of(1, [Bits.agent({"x": 128, "vy": 16, "heading": 24})]))
	_view.advance_to(0.0125)
	var agent := _view.agents[1]
	check_near(agent.position, Vector2(0.5, 0), 1e-5)
	check_near(agent.velocity, Vector2(0, 0.5), 1e-5)
	check_near(angle_difference(agent.heading, 0), 0, 1e-5)
	check_near(_view.tick, 0.75, 1e-6)


func test_a_jump_is_not_interpolated() -> void:
	_add(Bits.frame_of(0, [Bits.agent({"vx": 80})]))
	_add(Bits.frame_of(1, [Bits.agent({"x": 3200, "jumps": 1})]))
	_view.advance_to(0.04)
	var agent := _view.agents[1]
	check_near(agent.position, Vector2(0.4, 0), 1e-5)
	_view.advance_to(0.05)
	check_equal(agent.position, Vector2(50, 0))


func test_agents_come_and_go_when_their_frame_is_drawn() -> void:
	var entries := record(_view.agent_entered)
	var exits := record(_view.agent_exited)
	_add(Bits.frame_of(0, [Bits.agent({"x": 64})]))
	_add(Bits.snapshot(1, Bits.HEADER + Bits.entry("died") + Bits.end()))
	_add(Bits.frame_of(2, [Bits.agent({"id": 2, "x": 640})]))
	_view.advance_to(0.049)
	check_equal([entries.size(), exits], [1, []])
	_view.advance_to(0.1)
	check_equal([entries.size(), exits], [2, [[entries[0], true]]])
	check_equal([entries[0].position, entries[1].position], [Vector2(1, 0), Vector2(10, 0)])


func test_a_deferred_agent_coasts_for_a_second() -> void:
	_add(Bits.frame_of(0, [Bits.agent({"vx": 16})]))
	for frame in range(1, 41):
		_add(Bits.frame_of(frame, []))
	_view.advance_to(0.525)
	check_near(_view.agents[1].position.x, 1.05, 1e-5)
	_view.advance_to(1.9)
	check_near(_view.agents[1].position.x, 2, 1e-5)


func test_in_a_silence_the_world_runs_on_for_a_quarter_of_a_second_unless_paused() -> void:
	_add(Bits.frame_of(0, [Bits.agent({"vx": 32})]))
	_view.advance_to(5)
	check_near(_view.agents[1].position.x, 1, 1e-5)
	_world.time_rate = 0
	_add(Bits.frame_of(1, [Bits.agent({"vx": 32})]))
	_view.advance_to(5)
	check_equal(_view.agents[1].position.x, 0.0)


func test_the_delay_covers_jitter_and_ignores_a_hitch() -> void:
	var timeline := Timeline.new(20)
	var first_ms := 0xffffffff - 1000 # The server's clock wraps.
	for frame in 200:
		var lateness_s := 0.03 if frame % 4 == 1 else 0.0
		var arrival_s := frame * 0.05 + lateness_s
		timeline.on_frame((first_ms + 50 * frame) & 0xffffffff, 9.5 if frame in range(170, 190) else arrival_s)
		timeline.advance(0.05)
	# An interval, the jitter and the margin.
	check_near(10 - timeline.render_time(10), 0.05 + 0.03 + 0.01, 1e-6)
	check_equal(timeline.to_wire_time(2), 999)


func _add(snapshot: Dictionary) -> void:
	check(_replica.apply(snapshot, snapshot.frame * 0.05, 1), _replica.error)
	_view.add_frames(_replica.take_finished_frames())
