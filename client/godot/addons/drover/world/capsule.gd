extends RefCounted
## All points within a radius of a segment: the one shape that every obstacle is made of.
##
## A wall has a radius of 0, and a circle has both ends at its centre. The sums are in scalars,
## which are doubles: a [Vector2] cannot resolve a millimetre beside a wall that is kilometres long.

var a: Vector2
var b: Vector2
var radius: float
var bounds: Rect2


func _init(from: Vector2, to: Vector2, thickness := 0.0) -> void:
	a = from
	b = to
	radius = thickness
	bounds = Rect2(a, Vector2.ZERO).expand(b).grow(radius)


## From the surface to a point. It is negative inside.
func distance_to(point: Vector2) -> float:
	return _offset_to(point).length() - radius


## The way straight out. From the segment itself that is to its right, or for a circle along x.
func normal_at(point: Vector2) -> Vector2:
	var away := _offset_to(point)
	if away != Vector2.ZERO:
		return away.normalized()
	return Vector2.RIGHT if a == b else Vector2(a.y - b.y, b.x - a.x).normalized()


## The fraction of [param move] that a disc covers before it touches. Over 1 if it never touches.
func first_touch(center: Vector2, disc_radius: float, move: Vector2) -> float:
	var reach := disc_radius + radius
	var away := _offset_to(center)
	if away.length() <= reach:
		return 0.0 if away.dot(move) < 0 else INF
	var at_a := _enters_circle(center - a, move, reach)
	var at_b := _enters_circle(center - b, move, reach)
	return minf(_enters_side(center, move, reach), minf(at_a, at_b))


## From the nearest point of the segment.
func _offset_to(point: Vector2) -> Vector2:
	var along_x := b.x - a.x
	var along_y := b.y - a.y
	var x := point.x - a.x
	var y := point.y - a.y
	var squared := along_x * along_x + along_y * along_y
	var share := clampf((x * along_x + y * along_y) / squared, 0, 1) if squared > 0 else 0.0
	return Vector2(x - along_x * share, y - along_y * share)


func _enters_side(center: Vector2, move: Vector2, reach: float) -> float:
	var along_x := b.x - a.x
	var along_y := b.y - a.y
	var x := center.x - a.x
	var y := center.y - a.y
	var squared := along_x * along_x + along_y * along_y
	var height := along_x * y - along_y * x
	var closing := -signf(height) * (along_x * move.y - along_y * move.x)
	var excess := absf(height) - reach * sqrt(squared)
	if closing <= 0 or excess < 0:
		return INF
	var share := excess / closing
	var reached := along_x * (x + move.x * share) + along_y * (y + move.y * share)
	return share if reached >= 0 and reached <= squared else INF


static func _enters_circle(offset: Vector2, move: Vector2, reach: float) -> float:
	var closing := -(offset.x * move.x + offset.y * move.y)
	var excess := offset.x * offset.x + offset.y * offset.y - reach * reach
	var discriminant := closing * closing - (move.x * move.x + move.y * move.y) * excess
	return excess / (closing + sqrt(discriminant)) if closing > 0 and discriminant >= 0 else INF
