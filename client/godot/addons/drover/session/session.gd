extends RefCounted
## One connection's worth of the protocol. Bytes and times go in, and bytes come out.
##
## It has no socket and no clock. Times are seconds on any steady clock.

## [member world], [member view] and [member player] are new objects.
signal welcomed(resumed: bool)
signal world_value_changed(value_name: StringName)
## Any Event. A custom one comes when its tick is drawn, and the others at once.
signal event_received(event: Dictionary)
signal replied(reply: Dictionary)

const MessageReader := preload("../wire/message_reader.gd")
const MessageWriter := preload("../wire/message_writer.gd")
const Options := preload("options.gd")
const OwnPlayer := preload("own_player.gd")
const Protocol := preload("../wire/protocol.gd")
const Replica := preload("replica.gd")
const StallDetector := preload("stall_detector.gd")
const Timeline := preload("timeline.gd")
const View := preload("view.gd")

const INPUT_INTERVAL_S := 1.0 / 60
## A stalled client sends just enough to learn when the stall is over.
const STALLED_INPUT_INTERVAL_S := 0.2
const PING_INTERVAL_S := 1.0
## A custom event waits no longer than this for its tick, which a paused world may never reach.
const MAX_EVENT_WAIT_S := 0.5

## These are null until the first Welcome, and a spectator has no player.
var world: DroverWorld
var view: View
var player: OwnPlayer
var stall_detector: StallDetector
## Set once the server has said goodbye, or has broken the protocol. The session is then over.
var problem: DroverProblem
var is_stalled := false

var _options: Options
var _reader := MessageReader.new()
var _writer := MessageWriter.new()
var _outgoing: Array[PackedByteArray] = []
var _replica: Replica
var _timeline: Timeline
var _waiting_events: Array[Dictionary] = []
var _camera := Vector2.ZERO
var _sequence := 0
var _acknowledged := 0
var _owes_ack := false
var _updated_s := 0.0
var _next_input_s := 0.0
var _next_ping_s := 0.0


## Sends the Hello.
func _init(options: Options) -> void:
	_options = options
	var hello := {
		"protocol_version": Protocol.VERSION,
		"encodings": [Protocol.ENCODING_COMPACT],
		"resumable": true,
		"names": true,
		"obstacle_changes": true,
		"name": options.player_name,
		"token": options.token,
		"admin_token": options.admin_token,
		"spectator": options.is_spectator,
		"resume_secret": options.resume_secret,
		"join_key": options.join_key,
	}
	send({"hello": hello})


## Queues a ClientMessage. Returns what is wrong with it, or an empty string.
func send(message: Dictionary) -> String:
	var bytes := _writer.write("ClientMessage", message)
	if not _writer.error:
		_options.statistics.bytes_out += bytes.size()
		_outgoing.append(bytes)
	return _writer.error


func take_outgoing() -> Array[PackedByteArray]:
	var messages := _outgoing
	_outgoing = []
	return messages


func receive(bytes: PackedByteArray, now_s: float) -> void:
	_options.statistics.bytes_in += bytes.size()
	var message := _reader.read("ServerMessage", bytes)
	if _reader.error:
		problem = DroverProblem.new("the server sent bytes that are no message: " + _reader.error)
	elif message.has("welcome"):
		_on_welcome(message.welcome, now_s)
	elif message.has("goodbye"):
		problem = DroverProblem.new(message.goodbye.detail, message.goodbye.reason)
	elif world and message:
		_on_world_message(message.keys()[0], message.values()[0], now_s)


## Moves the player and the drawn moment on, and sends what is due. Call it once a frame.
func update(now_s: float) -> void:
	if not world or problem:
		return
	var seconds := maxf(now_s - _updated_s, 0)
	_updated_s += seconds
	is_stalled = stall_detector.is_stalled(now_s)
	_timeline.advance(seconds)
	view.advance_to(_timeline.render_time(now_s))
	world.arena.set_time(view.tick / world.tick_rate)
	if player:
		player.is_held = is_stalled
		player.advance(seconds)
		_pin_own_agent()
	if now_s >= _next_input_s:
		var interval_s := STALLED_INPUT_INTERVAL_S if is_stalled else INPUT_INTERVAL_S
		_next_input_s = maxf(_next_input_s + interval_s, now_s + interval_s / 2)
		_send_input(now_s)
	if now_s >= _next_ping_s:
		_next_ping_s = now_s + PING_INTERVAL_S
		send({"ping": {"stamp": _stamp_of(now_s)}})
	release_events(now_s)


## Emits the custom events that are due. With INF, that is all of them.
func release_events(now_s: float) -> void:
	while _waiting_events:
		if _waiting_events[0].tick > view.tick and _waiting_events[0].latest_s > now_s:
			break
		event_received.emit(_waiting_events.pop_front())


## Where the player should be drawn, or a spectator's camera.
func get_position() -> Vector2:
	if player:
		return player.prediction.get_shown_position()
	var center := _options.controls.camera_center
	return center if center.is_finite() else _camera


## Does an action, aimed at a point among the agents as they were last drawn.
func act(action_name: String, aim: Vector2, data: String, now_s: float) -> void:
	_send_input(now_s) # The server must first hear where the player now stands.
	var action := {"name": action_name, "aim": aim, "data": data, "epoch": world.epoch}
	if _timeline.has_started:
		action.seen_time_ms = _timeline.to_wire_time(_timeline.render_time(_updated_s))
	send({"action": action})


func _on_welcome(welcome: Dictionary, now_s: float) -> void:
	var new_world := DroverWorld.new(welcome)
	if not new_world.is_valid():
		problem = DroverProblem.new("the server's Welcome has an impossible arena, map or rate")
		return
	release_events(INF)
	world = new_world
	view = View.new(world, _options.units)
	stall_detector = StallDetector.new(world.snapshot_rate, now_s)
	_camera = welcome.get("position", Vector2.ZERO)
	player = OwnPlayer.new(world, _camera, _options.controls) if world.player_id != 0 else null
	_replica = Replica.new(world.tick_rate)
	_timeline = Timeline.new(world.snapshot_rate)
	_options.resume_secret = welcome.resume_secret
	_acknowledged = _sequence
	_owes_ack = false
	_updated_s = now_s
	welcomed.emit(welcome.resumed)


func _on_world_message(type: String, body: Dictionary, now_s: float) -> void:
	match type:
		"snapshot":
			_on_snapshot(body, now_s)
		"details":
			view.update_details(body)
			for value_name in world.update_values(body):
				world_value_changed.emit(value_name)
		"event":
			_on_event(body, now_s)
		"pong":
			stall_detector.answered_s = now_s
			var round_trip_us: int = Protocol.ahead_by(_stamp_of(now_s), body.stamp) - body.held_us
			_options.statistics.add_round_trip(maxi(round_trip_us, 1) / 1e6)
		"roster":
			world.update_names(body)
		"kinds":
			world.update_kinds(body)
		"pace":
			world.time_rate = 0.0 if body.paused else body.time_scale
		"obstacles":
			world.arena.replace_obstacles(body)
		"obstacle_changes":
			if not world.arena.change_obstacles(body):
				problem = DroverProblem.new("the server changed an obstacle that it never sent")
		"reply":
			replied.emit(body)


func _on_snapshot(snapshot: Dictionary, now_s: float) -> void:
	if snapshot.epoch != world.epoch or snapshot.kind_count > world.kinds.size():
		return
	if not _is_possible(snapshot):
		problem = DroverProblem.new("a snapshot has an impossible player position or motion")
		return
	var newest := _replica.newest
	if not _replica.apply(snapshot, _timeline.to_server_time(snapshot.time_ms), world.kinds.size()):
		problem = DroverProblem.new(_replica.error)
		return
	_owes_ack = true
	view.add_frames(_replica.take_finished_frames())
	if _replica.newest == newest:
		return
	_options.statistics.snapshots += 1
	_options.statistics.deferred = snapshot.deferred
	_timeline.on_frame(snapshot.time_ms, now_s)
	if Protocol.ahead_by(snapshot.input_sequence, _acknowledged) > 0:
		_acknowledged = snapshot.input_sequence
		stall_detector.on_progress(now_s, _acknowledged != _sequence)
	if player:
		player.reconcile(snapshot)


## Prediction would walk for ever toward a place that is absurdly far off.
func _is_possible(snapshot: Dictionary) -> bool:
	var motion: Dictionary = snapshot.get("motion", {})
	var within := Rect2(Vector2.ZERO, world.arena.size).grow(1)
	var position: Vector2 = snapshot.get("player_position", Vector2.ZERO)
	var pushed: Vector2 = motion.get("pushed", Vector2.ZERO)
	var knock: Vector2 = motion.get("knock", Vector2.ZERO)
	var is_motion_sane := pushed.length() + knock.length() < 1e7
	return is_motion_sane and position.is_finite() and within.has_point(position)


func _on_event(event: Dictionary, now_s: float) -> void:
	if event.has("custom"):
		event.latest_s = now_s + MAX_EVENT_WAIT_S
		_waiting_events.append(event)
	else:
		event_received.emit(event)


## The server's word on the client's own player is in the past, so the prediction is drawn instead.
func _pin_own_agent() -> void:
	var agent: DroverAgent = view.agents.get(world.player_id)
	if agent:
		view.poses.pin(agent.seat, get_position(), player.heading, player.velocity)


func _send_input(now_s: float) -> void:
	_sequence = (_sequence + 1) & Protocol.COUNTER_MASK
	var input := player.commit(_sequence) if player else {
		"position": get_position(),
		"view_radius": minf(_options.controls.camera_radius, world.view_radius),
	}
	input.sequence = _sequence
	input.epoch = world.epoch
	var message := {"input": input}
	if _owes_ack:
		_owes_ack = false
		message.ack = _replica.acknowledgement()
		message.ack.epoch = world.epoch
	stall_detector.on_input_sent(now_s)
	send(message)


static func _stamp_of(now_s: float) -> int:
	return roundi(now_s * 1e6) & Protocol.COUNTER_MASK
