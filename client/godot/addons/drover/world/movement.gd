extends RefCounted
## The rule by which the server moves a player, for a client to predict by.
##
## A move is split into legs. Each leg repeats three steps: find the earliest touch along the move,
## advance to it, and remove from the rest of the move its part into that wall. If two walls deflect
## the disc into each other, it is in a corner and stops. tests/vectors/movement.txt has examples.

const Capsule := preload("capsule.gd")

## How deep a body may sink into a wall, in metres. It lets a body use a gap of its own width.
const SKIN := 0.001
## A leg ends after this many hits, since the body must then be in a corner.
const MAX_TURNS := 6
const MAX_LEG_METERS := 8.0

var _arena: DroverArena
var _position := Vector2.ZERO
var _radius := 0.0


func _init(arena: DroverArena) -> void:
	_arena = arena


## Moves a disc toward [param wanted] by at most [param allowance] metres, sliding along walls.
func walk(from: Vector2, radius: float, wanted: Vector2, allowance := INF) -> Vector2:
	var move := _arena.offset(from, wanted).limit_length(allowance)
	if not _arena.tiles and _arena.obstacles.is_empty():
		if _arena.wraps:
			return _arena.wrapped(from + move)
		return (from + move).clamp(Vector2.ONE * radius, _arena.size - Vector2.ONE * radius)

	_position = from
	_radius = radius
	_yield_to_moving_circles()
	var max_leg := minf(MAX_LEG_METERS, minf(_arena.size.x, _arena.size.y) / 2)
	var legs := int(move.length() / max_leg) + 1
	var leg := move / legs
	for i in legs:
		if leg == Vector2.ZERO:
			break
		leg = _sweep(leg, true)
		_position = _arena.wrapped(_position)
	return _position


## Pushes the body out of the circles that have moved onto it, as far as the fixed walls allow.
func _yield_to_moving_circles() -> void:
	var push := Vector2.ZERO
	for circle in _arena.get_moving_walls(Rect2(_position, Vector2.ZERO).grow(_radius)):
		var distance := circle.distance_to(_position)
		if distance < _radius - SKIN:
			push += circle.normal_at(_position) * (_radius - distance)
	if push != Vector2.ZERO:
		_sweep(push, false)
		_position = _arena.wrapped(_position)


## Makes one leg. Returns the leg without its parts into the walls that were hit: the next leg.
func _sweep(move: Vector2, with_moving: bool) -> Vector2:
	var area := Rect2(_position, Vector2.ZERO).grow(move.length() + _radius + SKIN)
	var walls := _arena.get_fixed_walls(area)
	if with_moving:
		walls.append_array(_arena.get_moving_walls(area))
	var deflected := move
	var last_normal := Vector2.ZERO
	for turn in MAX_TURNS:
		if move == Vector2.ZERO:
			break
		var share := INF
		var hit: Capsule
		for wall in walls:
			var touch := wall.first_touch(_position, _radius - SKIN, move)
			if touch < share:
				share = touch
				hit = wall
		if share > 1:
			var lift := _lift_out_of(walls) if turn == 0 else Vector2.ZERO
			_position += move
			move = lift
			continue

		# Stop at the full radius, short of the skin. The normal is taken where the hit was found,
		# so the rest of the move does not hit the same wall again.
		var normal := hit.normal_at(_position + move * share)
		share = minf(share, hit.first_touch(_position, _radius, move))
		_position += move * share
		var along := _without_part_into(move * (1 - share), normal)
		if along.dot(last_normal) < -SKIN * along.length() and normal.dot(last_normal) < 0.99:
			return Vector2.ZERO
		move = along + normal * clampf(_radius - hit.distance_to(_position), 0, SKIN)
		deflected = _without_part_into(deflected, normal)
		last_normal = normal
	return deflected


## A step of one skin out of each wall that the body is too deep in, so rounding cannot add up.
func _lift_out_of(walls: Array[Capsule]) -> Vector2:
	var lift := Vector2.ZERO
	for wall in walls:
		if wall.distance_to(_position) < _radius - SKIN:
			lift += wall.normal_at(_position) * SKIN
	return lift


static func _without_part_into(move: Vector2, normal: Vector2) -> Vector2:
	return move - normal * minf(move.dot(normal), 0)
