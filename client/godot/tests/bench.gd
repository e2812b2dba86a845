extends SceneTree
## Measures the script time of a frame with 2,000 moving agents in view, at 60 frames a second.
##
## A frame's time runs from before the first node's `_process` to after the last's, and likewise for
## `_physics_process`. It covers the socket, decoding, prediction, interpolation and the crowd. On
## Linux it leaves out the time for which other programs had the core.

const Server := preload("support/server.gd")

const AGENTS := 2000
const TARGET_MS := 4.0
const WARM_UP_FRAMES := 120
const FRAMES := 600
const RUNS := 3
const SCENARIO := """
world.size = [120, 120]
player.view_radius = 200
obstacles = [{ circle = { center = [70, 60], radius = 3 } }]
spawns = [{ kind = "walker", count = %d, speed = 2 }]

[kinds.walker]
max_speed = 3
behaviors = [{ type = "avoid_obstacles" }, { type = "wander" }, { type = "separation", radius = 2 }]
"""

var _started_us := 0
var _frame_us := 0
var _frames_ms := PackedFloat64Array()


func _initialize() -> void:
	Engine.max_fps = 60
	await process_frame
	var scenario := FileAccess.create_temp(FileAccess.WRITE, "crowd", "toml", true)
	scenario.store_string(SCENARIO % AGENTS)
	scenario.close()
	var server := Server.new()
	root.add_child(server)
	server.start(scenario.get_path_absolute(), ["--client-budget", "1000000"])
	server.set_process(false)
	root.add_child(Probe.new(-1000, _start))
	root.add_child(Probe.new(1000, _stop))

	print("%d agents, ms a frame; the best of %d runs of %d frames, by the mean" % [AGENTS, RUNS, FRAMES])
	print("%-16s %6s %6s %6s %6s %6s" % ["", "mean", "p50", "p99", "max", "kB/s"])
	var means: Array[float] = [
		await _measure("2D MultiMesh", server, DroverCrowd2D.new()),
		await _measure("3D MultiMesh", server, DroverCrowd3D.new()),
	]
	await _measure("2D scenes", server, _make_scene_crowd())
	var is_met: bool = means.max() < TARGET_MS
	print("The target, a mean under %s ms with a MultiMesh, is %s." % [TARGET_MS, "met" if is_met else "missed"])
	quit(0 if is_met else 1)


func _measure(title: String, server: Server, crowd: Node) -> float:
	var game := Node2D.new()
	var client := DroverClient.new()
	client.address = server.address
	game.add_child(client)
	game.add_child(crowd)
	root.add_child(game)
	await _play(client, WARM_UP_FRAMES)
	var bytes := client.statistics.bytes_in
	var began_ms := Time.get_ticks_msec()
	var best := PackedFloat64Array([INF])
	for run in RUNS:
		await _play(client, FRAMES)
		if _mean(_frames_ms) < _mean(best):
			best = _frames_ms.duplicate()
	if client.get_agent_count() != AGENTS + 1 or client.statistics.deferred > 0:
		push_error("Not every agent was in view and sent in every frame.")
	best.sort()
	print("%-16s %6.2f %6.2f %6.2f %6.2f %6.0f" % [
		title, _mean(best), best[int(0.5 * best.size())], best[int(0.99 * best.size())], best[-1],
		float(client.statistics.bytes_in - bytes) / (Time.get_ticks_msec() - began_ms),
	])
	game.free()
	return _mean(best)


## Runs the player round in circles.
func _play(client: DroverClient, frames: int) -> void:
	_frames_ms.clear()
	for frame in frames:
		client.move_at(Vector2.from_angle(frame / 60.0) * 200)
		_frame_us = 0
		await process_frame
		_frames_ms.append(_frame_us / 1000.0)


func _make_scene_crowd() -> DroverCrowd2D:
	var sprite := Sprite2D.new()
	var scene := PackedScene.new()
	scene.pack(sprite)
	sprite.free()
	var crowd := DroverCrowd2D.new()
	crowd.scenes = {&"walker": scene}
	return crowd


func _start() -> void:
	_started_us = _running_us()


func _stop() -> void:
	_frame_us += _running_us() - _started_us


## A clock that stops while this thread waits for a core, if the system says how long it has waited.
static func _running_us() -> int:
	var waited_us := -1
	var now_us := 0
	while waited_us != _waited_us():
		waited_us = _waited_us()
		now_us = Time.get_ticks_usec()
	return now_us - waited_us


static func _waited_us() -> int:
	var figures := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	return int(figures.get_line().get_slice(" ", 1).to_int() / 1000.0) if figures else 0


static func _mean(numbers: PackedFloat64Array) -> float:
	var sum := 0.0
	for number in numbers:
		sum += number
	return sum / numbers.size()


## Calls back in each frame and each physics step, in its place among the nodes.
class Probe:
	extends Node

	var _callback: Callable

	func _init(priority: int, callback: Callable) -> void:
		process_priority = priority
		process_physics_priority = priority
		_callback = callback

	func _process(_delta: float) -> void:
		_callback.call()

	func _physics_process(_delta: float) -> void:
		_callback.call()
