class_name DroverObstacle
extends RefCounted
## A circle, polygon or wall in the server's world, in metres.

enum Shape {
	CIRCLE, ## Its one point is its centre.
	POLYGON, ## Solid. It has either winding, and may be concave.
	WALL, ## An open line of no thickness.
}

const Capsule := preload("capsule.gd")

## What sort of figure [member points] make.
var shape := Shape.WALL
## Empty for a shape that is newer than this addon.
var points := PackedVector2Array()
## Of a circle.
var radius := 0.0
## The box round the whole shape.
var bounds := Rect2()
## Whether it is a circle that runs along a path. Its point is then where it should be drawn now.
var is_moving := false

var _track: Dictionary


## [param message] is an Obstacle as the server sends it.
func _init(message: Dictionary) -> void:
	if message.has("circle"):
		var circle: Dictionary = message.circle
		shape = Shape.CIRCLE
		radius = circle.radius
		points = [circle.get("center", Vector2.ZERO)]
		_track = circle.get("track", {})
		is_moving = not _track.is_empty()
	elif message.has("polygon"):
		shape = Shape.POLYGON
		points = message.polygon.points
	elif message.has("wall"):
		points = message.wall.points
	if points:
		bounds.position = points[0]
	for point in points:
		bounds = bounds.expand(point)
	bounds = bounds.grow(radius)


## Returns the pieces of the outline that reach into [param area].
func get_outline(area: Rect2) -> Array[Capsule]:
	var outline: Array[Capsule] = []
	for i in points.size() - (1 if shape == Shape.WALL else 0):
		var to := points[(i + 1) % points.size()]
		if Rect2(points[i], Vector2.ZERO).expand(to).grow(radius).intersects(area, true):
			outline.append(Capsule.new(points[i], to, radius))
	return outline


## Puts a moving circle where it is when the world is [param seconds] old.
func set_time(seconds: float) -> void:
	var path: PackedVector2Array = _track.points
	if path.is_empty():
		return
	if _track.loop:
		path.append(path[0])
	points[0] = _travel(path, _track.start + _track.speed * seconds, _track.loop)
	bounds = Rect2(points[0], Vector2.ZERO).grow(radius)


## Goes round a loop, or to and fro on an open path.
static func _travel(path: PackedVector2Array, meters: float, is_loop: bool) -> Vector2:
	var whole := 0.0
	for i in path.size() - 1:
		whole += path[i].distance_to(path[i + 1])
	var left := fposmod(meters, whole) if is_loop else pingpong(meters, whole)
	for i in path.size() - 1:
		var leg := path[i].distance_to(path[i + 1])
		if left < leg:
			return path[i].lerp(path[i + 1], left / leg)
		left -= leg
	return path[-1]
