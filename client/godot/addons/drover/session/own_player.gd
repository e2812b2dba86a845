extends RefCounted
## The client's own player in one world: moves it as the controls ask, and writes its inputs.

signal teleported
## [param velocity] is what the knock has added, in metres a second.
signal knocked(velocity: Vector2)
signal corrected

const Controls := preload("controls.gd")
const Prediction := preload("prediction.gd")

## A knock's velocity is known only roughly between snapshots. A smaller gain is no new knock.
const MIN_KNOCK_SPEED := 0.5

var prediction: Prediction
## While this is set, as in a stall, the player takes no step.
var is_held := false
var heading := 0.0
## Of the last step, in metres a second.
var velocity := Vector2.ZERO

var _world: DroverWorld
var _controls: Controls
var _teleports := 0
var _last_knock := Vector2.ZERO


func _init(world: DroverWorld, position: Vector2, controls: Controls) -> void:
	_world = world
	_controls = controls
	prediction = Prediction.new(world, position)
	controls.forget_destination()


func advance(seconds: float) -> void:
	prediction.advance(seconds)
	if _controls.mode == Controls.Mode.VELOCITY:
		var limited := _controls.velocity.limit_length(prediction.get_max_speed())
		step(limited * seconds * _world.time_rate, seconds)
	elif _controls.mode == Controls.Mode.DESTINATION:
		step(_world.arena.offset(prediction.get_position(), _controls.destination), seconds)


## Moves by as much of [param wish] as the player may in [param seconds].
func step(wish: Vector2, seconds: float) -> void:
	var moved := prediction.move(wish, 0.0 if is_held else seconds * _world.time_rate)
	if seconds > 0:
		velocity = moved / seconds
	if not is_nan(_controls.heading):
		heading = _controls.heading
	elif moved.length() > 1e-3:
		heading = moved.angle()


## Returns the player's fields of an Input.
func commit(sequence: int) -> Dictionary:
	var input := {
		"position": prediction.commit(sequence),
		"teleports": _teleports,
		"pushed": prediction.pushed,
	}
	if not is_nan(_controls.heading):
		input.heading = _controls.heading
	return input


## Takes the first part of each new frame.
func reconcile(snapshot: Dictionary) -> void:
	var granted: Vector2 = snapshot.get("player_position", Vector2.ZERO)
	var expected_knock := prediction.knock
	prediction.set_motion(snapshot.get("motion", {}))
	if snapshot.teleports != _teleports:
		_teleports = snapshot.teleports
		prediction.restart_at(granted)
		_controls.forget_destination()
		teleported.emit()
	elif prediction.reconcile(snapshot.input_sequence, granted):
		corrected.emit()

	# Left alone, a knock only shrinks along its own line.
	var knock := prediction.knock
	var faded := Geometry2D.get_closest_point_to_segment(knock, Vector2.ZERO, _last_knock)
	_last_knock = knock
	if knock.distance_to(faded) > MIN_KNOCK_SPEED:
		knocked.emit(knock - expected_knock)
