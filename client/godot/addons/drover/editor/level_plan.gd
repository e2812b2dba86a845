@tool
extends RefCounted
## A level as seen from above, in the scene's metres: what the readers find and the writers write.

const ROUND_SIDES := 24

var polygons: Array[PackedVector2Array] = []
var walls: Array[PackedVector2Array] = []
## Each is the centre's x and y, and the radius.
var circles: Array[Vector3] = []
var markers: Dictionary[String, Vector2] = {}
var areas: Dictionary[String, Rect2] = {}
## A path whose last point is its first is a loop.
var paths: Dictionary[String, PackedVector2Array] = {}
## The marker that stands for the player's character, if the scene has one.
var player_marker := ""
## The box round everything, floors included.
var extent := Rect2()
## Each names a node, and says why it was not exported as it is.
var warnings := PackedStringArray()

var _root: Node
var _has_extent := false


func _init(root: Node) -> void:
	_root = root


## Returns the points of a circle, or of a capsule along y whose ends' centres are this far out.
static func round_outline(radius: float, half_length := 0.0) -> PackedVector2Array:
	var points := PackedVector2Array()
	for i in ROUND_SIDES:
		var point := Vector2.from_angle(TAU * (i + 0.5) / ROUND_SIDES) * radius
		points.append(point + Vector2(0, signf(point.y) * half_length))
	return points


static func box_round(points: PackedVector2Array) -> Rect2:
	var box := Rect2(points[0], Vector2.ZERO)
	for point in points:
		box = box.expand(point)
	return box


## By the shoelace formula, for either winding.
static func area_of(points: PackedVector2Array) -> float:
	var twice := 0.0
	for i in range(2, points.size()):
		twice += (points[i - 1] - points[0]).cross(points[i] - points[0])
	return absf(twice) / 2


func include(points: PackedVector2Array) -> void:
	if points:
		extent = extent.merge(box_round(points)) if _has_extent else box_round(points)
		_has_extent = true


func add_polygon(points: PackedVector2Array) -> void:
	polygons.append(points)
	include(points)


func add_wall(points: PackedVector2Array) -> void:
	walls.append(points)
	include(points)


func add_circle(center: Vector2, radius: float) -> void:
	circles.append(Vector3(center.x, center.y, radius))
	include([center - Vector2.ONE * radius, center + Vector2.ONE * radius])


func add_marker(node: Node, point: Vector2) -> void:
	if _claim_name(node):
		markers[String(node.name)] = point
		include([point])


## [param outlines] has the footprint of each of the area's shapes.
func add_area(node: Node, outlines: Array[PackedVector2Array]) -> void:
	var points := PackedVector2Array()
	var covered := 0.0
	for outline in outlines:
		points.append_array(outline)
		covered += area_of(outline)
	if points.is_empty():
		warn(node, "has no shape that can be exported")
	elif _claim_name(node):
		var box := box_round(points)
		areas[String(node.name)] = box
		include(points)
		if covered < 0.99 * box.get_area():
			warn(node, "is exported as the box round it, since a map's areas are rectangles")


func add_path(node: Node, points: PackedVector2Array) -> void:
	if points.size() < 2 or box_round(points).size.is_zero_approx():
		warn(node, "has fewer than two points")
	elif _claim_name(node):
		paths[String(node.name)] = points
		include(points)


## [param fault] goes on from the node's path.
func warn(node: Node, fault: String) -> void:
	var path := _root.get_path_to(node) if _root.is_ancestor_of(node) else NodePath(node.name)
	var warning := "%s %s." % [path, fault]
	if not warnings.has(warning):
		warnings.append(warning)


func _claim_name(node: Node) -> bool:
	var title := String(node.name)
	if markers.has(title) or areas.has(title) or paths.has(title):
		warn(node, "is left out, since another place has the same name")
		return false
	return true
