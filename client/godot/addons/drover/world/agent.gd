class_name DroverAgent
extends RefCounted
## An NPC or a player that is in view.
##
## The object lasts from [signal DroverClient.agent_entered] to [signal DroverClient.agent_exited],
## and afterwards keeps the pose in which it was last drawn.

const Poses := preload("poses.gd")

## Never 0, and never reused in one world.
var id := 0
## Its type.
var kind: DroverKind
## Whether it is this client's own player.
var is_own_player := false
## Empty if its kind has no states, or its state has not arrived yet.
var state := &""
## The values that this client may see, such as health.
var values: Dictionary[StringName, float] = {}
## 0 is no team.
var team := 0
## The id of the player who owns it, or 0.
var owner_id := 0
## The number under which the server sends it. Seats are reused.
var seat := 0

## Where it should be drawn now, in the server's metres.
var position: Vector2:
	get:
		return _poses.get_position(seat)
## Where it should be drawn now in a 2D scene.
var position_2d: Vector2:
	get:
		return _units.to_2d(_poses.get_position(seat))
## Where it should be drawn now in a 3D scene, at a height of 0.
var position_3d: Vector3:
	get:
		return _units.to_3d(_poses.get_position(seat))
## In radians from +x toward +y, which is also its rotation in a 2D scene.
var heading: float:
	get:
		return _poses.get_heading(seat)
## In metres a second.
var velocity: Vector2:
	get:
		return _poses.get_velocity(seat)
## In metres a second.
var speed: float:
	get:
		return _poses.get_velocity(seat).length()

var _poses: Poses
var _units: DroverUnits


func _init(poses: Poses, units: DroverUnits) -> void:
	_poses = poses
	_units = units


func _to_string() -> String:
	return "<%s %d>" % [kind.name, id]


## Takes the server's AgentDetails message.
func update(details: Dictionary) -> void:
	var state_index: int = details.state
	state = kind.states[state_index] if state_index < kind.states.size() else &""
	values = DroverWorld.name_values(kind.values, details["values"], details.hidden)
	team = details.team
	owner_id = details.owner


## Parts the agent from its seat, which another agent may take.
func freeze() -> void:
	var last := Poses.new()
	last.from_positions = [position]
	last.from_headings = [heading]
	last.from_velocities = [velocity]
	last.to_positions = last.from_positions
	last.to_headings = last.from_headings
	last.to_velocities = last.from_velocities
	_poses = last
	seat = 0
