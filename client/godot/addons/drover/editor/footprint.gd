@tool
extends RefCounted
## What a convex 3D shape covers, seen from above, between two heights.

const LevelPlan := preload("level_plan.gd")

## Rings of points from a sphere's equator to each pole.
const RINGS := 4
## A footprint that is on average thinner than this many metres is a line.
const MIN_THICKNESS := 0.001


## Returns points whose convex hull is the shape, or none if it is no convex solid.
static func corners_of(shape: Shape3D) -> PackedVector3Array:
	var points := PackedVector3Array()
	if shape is BoxShape3D:
		var size := (shape as BoxShape3D).size
		for i in 8:
			points.append(AABB(-size / 2, size).get_endpoint(i))
	elif shape is ConvexPolygonShape3D:
		points = (shape as ConvexPolygonShape3D).points
	elif shape is CylinderShape3D:
		var cylinder := shape as CylinderShape3D
		points = _rings(cylinder.radius, cylinder.height / 2)
	elif shape is SphereShape3D or shape is CapsuleShape3D:
		var radius: float = shape.get(&"radius")
		for ring in RINGS + 1:
			var way := Vector2.from_angle(PI / 2 * ring / RINGS) * radius
			points.append_array(_rings(way.x, half_length_of(shape) + way.y))
	return points


## From a round shape's centre to where its side stops being straight.
static func half_length_of(shape: Shape3D) -> float:
	if shape is CapsuleShape3D:
		return (shape as CapsuleShape3D).height / 2 - (shape as CapsuleShape3D).radius
	return (shape as CylinderShape3D).height / 2 if shape is CylinderShape3D else 0.0


static func flatten(points: PackedVector3Array) -> PackedVector2Array:
	var flat := PackedVector2Array()
	for point in points:
		flat.append(Vector2(point.x, point.z))
	return flat


## Returns the outline of the part of the points' convex hull that is between the heights. It has
## two points if that part is a vertical sheet, and none if there is no such part.
static func outline_of(points: PackedVector3Array, low := -INF, high := INF) -> PackedVector2Array:
	var kept := PackedVector3Array()
	for point in points:
		if point.y >= low and point.y <= high:
			kept.append(point)
		# Every corner of the cut is where the line between two of the points crosses a height.
		for height: float in [low, high]:
			if point.y >= height or is_inf(height):
				continue
			for other in points:
				if other.y > height:
					kept.append(point.lerp(other, (height - point.y) / (other.y - point.y)))
	if kept.size() < 2:
		return []
	var hull := Geometry2D.convex_hull(flatten(kept))
	hull.resize(hull.size() - 1) # Godot repeats the first point.
	var ends := _furthest_pair(hull)
	var length := ends[0].distance_to(ends[1])
	if length < MIN_THICKNESS:
		return []
	var is_line := LevelPlan.area_of(hull) < MIN_THICKNESS * length
	return ends if is_line else _without_straight_corners(hull)


static func _rings(radius: float, half_height: float) -> PackedVector3Array:
	var points := PackedVector3Array()
	for point in LevelPlan.round_outline(radius):
		points.append(Vector3(point.x, half_height, point.y))
		points.append(Vector3(point.x, -half_height, point.y))
	return points


## Exact for points on a line, which is where it matters.
static func _furthest_pair(points: PackedVector2Array) -> PackedVector2Array:
	var ends := PackedVector2Array([points[0], points[0]])
	for end in 2:
		for point in points:
			if point.distance_to(ends[1 - end]) > ends[end].distance_to(ends[1 - end]):
				ends[end] = point
	return ends


## Rounding leaves points of the cut along the hull's sides.
static func _without_straight_corners(hull: PackedVector2Array) -> PackedVector2Array:
	for i in range(hull.size() - 1, -1, -1):
		var next := hull[(i + 1) % hull.size()]
		var nearest := Geometry2D.get_closest_point_to_segment(hull[i], hull[i - 1], next)
		if hull.size() > 3 and nearest.distance_to(hull[i]) < MIN_THICKNESS / 10:
			hull.remove_at(i)
	return hull
