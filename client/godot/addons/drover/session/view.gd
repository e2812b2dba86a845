extends RefCounted
## The agents as they should be drawn at one moment, between the frames on either side of it.
##
## Agents enter and exit when the drawn moment passes the frame that says so. A seat that a frame
## does not mention, because the server's byte budget deferred it, coasts on at its last velocity.

signal agent_entered(agent: DroverAgent)
signal agent_exited(agent: DroverAgent, died: bool)
## The agent has new details. The arguments are those that it had before.
signal agent_updated(agent: DroverAgent, state: StringName, values: Dictionary[StringName, float])

const Frame := preload("../wire/frame.gd")
const Poses := preload("../world/poses.gd")
const Protocol := preload("../wire/protocol.gd")

## When snapshots stop, the world runs on for this long and then waits.
const MAX_SILENCE_S := 0.25
## An agent that the byte budget keeps deferring coasts for this long.
const MAX_COAST_S := 1.0
const STEP_METERS := 1.0 / Protocol.STEPS_PER_METER
const STEP_METERS_PER_S := 1.0 / Protocol.STEPS_PER_METER_PER_S

var poses := Poses.new()
var agents: Dictionary[int, DroverAgent] = {}
## The world's tick at the drawn moment, with a fraction.
var tick := 0.0

var _world: DroverWorld
var _units: DroverUnits
var _seated: Array[DroverAgent] = []
## By id. A record may come before its agent does.
var _details: Dictionary[int, Dictionary] = {}
## The frame at or before the drawn moment, and those after it.
var _current: Frame
var _coming: Array[Frame] = []
## The frame that the poses run to. If it is the current frame, they run on from it.
var _target: Frame
## The target's own poses, for when it becomes the current frame.
var _target_positions := PackedVector2Array()
var _target_headings := PackedFloat32Array()
var _target_velocities := PackedVector2Array()
var _is_cleared := false


func _init(world: DroverWorld, units: DroverUnits) -> void:
	_world = world
	_units = units


func add_frames(frames: Array[Frame]) -> void:
	_coming.append_array(frames)


## Moves the drawn moment to a time on the server's clock.
func advance_to(time_s: float) -> void:
	while _coming and (not _current or _coming[0].time_s <= time_s):
		_pass(_coming.pop_front())
	if not _current:
		return
	var next: Frame = _coming[0] if _coming else _current
	var seconds := MAX_SILENCE_S
	var ticks := MAX_SILENCE_S * _world.time_rate * _world.tick_rate
	if _coming:
		seconds = next.time_s - _current.time_s
		ticks = next.tick - _current.tick
	if next != _target:
		_aim_at(next, ticks / _world.tick_rate)
	poses.share = clampf((time_s - _current.time_s) / maxf(seconds, 0.001), 0, 1)
	tick = _current.tick + ticks * poses.share


## Takes the server's Details message.
func update_details(message: Dictionary) -> void:
	for id: int in message.forget:
		_details.erase(id)
	for record: Dictionary in message.agents:
		_details[record.id] = record
		var agent: DroverAgent = agents.get(record.id)
		if agent:
			var state := agent.state
			var values := agent.values
			agent.update(record)
			agent_updated.emit(agent, state, values)


## Has every agent exit, for good.
func clear() -> void:
	_is_cleared = true
	_coming.clear()
	for seat in _seated.size():
		_vacate(seat, false)


func _pass(frame: Frame) -> void:
	for seat in frame.reseated:
		if seat < _seated.size() and _seated[seat] and _seated[seat].id != frame.ids[seat]:
			_vacate(seat, frame.ids[seat] == Frame.DIED)

	if frame != _target:
		_convert(frame)
	_current = frame
	_target = null
	poses.share = 0
	poses.from_positions = _target_positions
	poses.from_headings = _target_headings
	poses.from_velocities = _target_velocities
	poses.to_positions = _target_positions
	poses.to_headings = _target_headings
	poses.to_velocities = _target_velocities

	_seated.resize(frame.ids.size())
	for seat in frame.reseated:
		if frame.ids[seat] > 0 and not _seated[seat]:
			_occupy(seat)


## [param seconds] is how far the world's time runs from the current frame to the poses' end.
func _aim_at(frame: Frame, seconds: float) -> void:
	_target = frame
	if frame == _current:
		poses.to_positions = poses.from_positions.duplicate()
		for seat in poses.to_positions.size():
			poses.to_positions[seat] += poses.from_velocities[seat] * seconds
		return
	_convert(frame)
	poses.to_positions = _target_positions.duplicate()
	poses.to_headings = _target_headings.duplicate()
	poses.to_velocities = _target_velocities.duplicate()
	for seat in frame.reseated:
		if seat >= _current.ids.size():
			continue
		if frame.ids[seat] != _current.ids[seat] or frame.jumps[seat] != _current.jumps[seat]:
			var velocity := poses.from_velocities[seat]
			poses.to_positions[seat] = poses.from_positions[seat] + velocity * seconds
			poses.to_headings[seat] = poses.from_headings[seat]
			poses.to_velocities[seat] = velocity


## Turns a frame's steps into metres and radians.
func _convert(frame: Frame) -> void:
	var positions := PackedVector2Array()
	var headings := PackedFloat32Array()
	var velocities := PackedVector2Array()
	var count := frame.ids.size()
	positions.resize(count)
	headings.resize(count)
	velocities.resize(count)
	# Locals are several times quicker to reach than another object's members.
	var xs := frame.xs
	var ys := frame.ys
	var vxs := frame.vxs
	var vys := frame.vys
	var heading_steps := frame.headings
	var given_ticks := frame.given_ticks
	var frame_tick := frame.tick
	var tick_s := 1.0 / _world.tick_rate
	for seat in count:
		var position := Vector2i(xs[seat], ys[seat]) * STEP_METERS
		var velocity := Vector2i(vxs[seat], vys[seat]) * STEP_METERS_PER_S
		var heading := heading_steps[seat]
		if given_ticks[seat] < frame_tick:
			position += velocity * minf((frame_tick - given_ticks[seat]) * tick_s, MAX_COAST_S)
		positions[seat] = position
		velocities[seat] = velocity
		if heading == Protocol.HEADING_STEPS:
			headings[seat] = velocity.angle()
		else:
			headings[seat] = heading * (TAU / Protocol.HEADING_STEPS)
	_target_positions = positions
	_target_headings = headings
	_target_velocities = velocities


func _occupy(seat: int) -> void:
	if _is_cleared:
		return
	var agent := DroverAgent.new(poses, _units)
	agent.id = _current.ids[seat]
	agent.kind = _world.kinds[_current.kinds[seat]]
	agent.is_own_player = agent.id == _world.player_id
	agent.seat = seat
	if agents.has(agent.id):
		# It has come back before the removal from its old seat was sent.
		_vacate(agents[agent.id].seat, false)
	if _details.has(agent.id):
		agent.update(_details[agent.id])
	_seated[seat] = agent
	agents[agent.id] = agent
	agent_entered.emit(agent)


func _vacate(seat: int, died: bool) -> void:
	var agent := _seated[seat]
	if agent:
		_seated[seat] = null
		agents.erase(agent.id)
		agent.freeze()
		agent_exited.emit(agent, died)
