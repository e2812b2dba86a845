extends RefCounted
## Predicts the client's own player, and reconciles the prediction with the server.
##
## [method move] gathers movement, and [method commit] turns it into a numbered input, which is kept
## with its predicted result until a snapshot acknowledges it. If the server's position then
## differs, the pending inputs are replayed from there, and the difference fades from the shown
## position. A knock is no correction: the server shifts each input by the push that the client had
## not seen, so the client shifts its own record alike.

const Movement := preload("../world/movement.gd")
const Protocol := preload("../wire/protocol.gd")

## The player moves just under full speed, so that a fast clock never drains the server's allowance.
const SPEED_FRACTION := 0.999
## A longer frame moves the player only this far in time, since the server would not grant it all.
const MAX_STEP_S := 0.2
## A character's steps and the frames do not line up, so this much unused movement carries over.
const MAX_SAVED_S := 0.04
const FADE_S := 0.1
## A correction longer than the player can run in this time is shown as a jump, and not smoothed.
const JUMP_S := 1.0
const MAX_PENDING := 1024

## What the game has multiplied the player's speed by.
var speed_scale := 1.0
## How far knocks have moved the player in all.
var pushed := Vector2.ZERO
## The velocity that is left of the knocks.
var knock := Vector2.ZERO

var _world: DroverWorld
var _movement: Movement
## The position after the newest input, and after the last acknowledged one.
var _committed: Vector2
var _granted: Vector2
## The movement since the newest input, and the most that it could have been.
var _move := Vector2.ZERO
var _allowance := 0.0
var _saved_allowance := 0.0
var _error := Vector2.ZERO
var _knock_fade_s := 0.0
## How far the knock has carried the player since the last snapshot.
var _coast := Vector2.ZERO
var _pending: Array[PendingInput] = []


func _init(world: DroverWorld, position: Vector2) -> void:
	_world = world
	_movement = Movement.new(world.arena)
	restart_at(position)


## In metres a world second.
func get_max_speed() -> float:
	return _world.kinds[0].max_speed * speed_scale


## The best guess of where the player is.
func get_position() -> Vector2:
	return _walk(_committed, _committed + _move)


## The position with corrections smoothed, for drawing.
func get_shown_position() -> Vector2:
	var position := get_position()
	return (_walk(position, position + _coast) if _coast else position) + _error


## Moves by as much of [param wish] as the player's speed allows in [param world_seconds].
## Returns that much.
func move(wish: Vector2, world_seconds: float) -> Vector2:
	var speed := get_max_speed() * SPEED_FRACTION if world_seconds > 0 else 0.0
	var allowance := speed * minf(world_seconds, MAX_STEP_S)
	var available := allowance + minf(_saved_allowance, speed * MAX_SAVED_S)
	var step := wish.limit_length(available)
	_saved_allowance = available - step.length()
	_move += step
	_allowance += maxf(allowance, step.length())
	return step


## Lets a correction fade, and a knock run on.
func advance(seconds: float) -> void:
	if knock and _knock_fade_s > 0:
		var kept := exp(-seconds * _world.time_rate / _knock_fade_s)
		_coast += knock * _knock_fade_s * (1 - kept)
		knock *= kept
	_error = Vector2.ZERO if _error.length() < 1e-4 else _error * exp(-seconds / FADE_S)


## Turns the movement so far into an input. Returns the position before sliding, so that the server
## makes the same sweep.
func commit(sequence: int) -> Vector2:
	var input := PendingInput.new()
	input.sequence = sequence
	input.wanted = _committed + _move
	input.allowance = _allowance
	input.expected = get_position()
	if _pending.size() == MAX_PENDING:
		_pending.pop_front()
	_pending.append(input)
	_committed = input.expected
	_move = Vector2.ZERO
	_allowance = 0
	return input.wanted


## Takes a snapshot's PlayerMotion, which is empty for the usual motion. Call this before
## [method reconcile] or [method restart_at].
func set_motion(motion: Dictionary) -> void:
	var new_scale: float = motion.get("speed_scale", 1.0)
	var new_pushed: Vector2 = motion.get("pushed", Vector2.ZERO)
	var shift := new_pushed - pushed
	var slowing := new_scale / speed_scale if new_scale < speed_scale else 1.0
	speed_scale = new_scale
	pushed = new_pushed
	knock = motion.get("knock", Vector2.ZERO)
	_knock_fade_s = motion.get("fade_time", 0.0)
	if not shift and not _coast and slowing == 1:
		return
	var shown := get_shown_position()
	_coast = Vector2.ZERO
	_granted += shift
	_move *= slowing
	for input in _pending:
		input.wanted += shift
		input.allowance *= slowing
	_replay(shown)


## The game has put the player here. Forgets the pending inputs, which the server will not apply.
func restart_at(position: Vector2) -> void:
	_committed = position
	_granted = position
	_move = Vector2.ZERO
	_error = Vector2.ZERO
	_coast = Vector2.ZERO
	_pending.clear()


## Takes the server's report that the player was at [param granted] after input [param sequence].
## Returns whether the prediction had to be corrected.
func reconcile(sequence: int, granted: Vector2) -> bool:
	while _pending and Protocol.ahead_by(sequence, _pending[0].sequence) >= 0:
		_granted = _pending[0].expected
		_pending.pop_front()
	if _world.arena.offset(_granted, granted).length() < 2 * Movement.SKIN:
		return false
	var shown := get_shown_position()
	_granted = granted
	_replay(shown)
	return true


## Replays the pending inputs, and keeps the player shown where it was.
func _replay(shown: Vector2) -> void:
	_committed = _granted
	for input in _pending:
		input.expected = _walk(_committed, input.wanted, input.allowance)
		_committed = input.expected
	_error = Vector2.ZERO
	_error = _world.arena.offset(get_shown_position(), shown)
	if _error.length() > _world.kinds[0].max_speed * JUMP_S:
		_error = Vector2.ZERO


func _walk(from: Vector2, wanted: Vector2, allowance := INF) -> Vector2:
	return _movement.walk(from, _world.kinds[0].radius, wanted, allowance)


class PendingInput:
	var sequence := 0
	var wanted := Vector2.ZERO
	## The most metres that the player could move in this input's time.
	var allowance := 0.0
	## Where the server should put the player after this input.
	var expected := Vector2.ZERO
