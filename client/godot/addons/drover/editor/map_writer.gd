@tool
extends RefCounted
## Writes a level's plan as a map in Tiled's JSON format.
##
## Rectangles on the grid become solid cells, which are the cheapest to collide with and plan round.

const LevelPlan := preload("level_plan.gd")

const CELL_PIXELS := 16
## In cells: how far from the grid a corner may be, and still be on it.
const GRID_TOLERANCE := 0.002

var cell_count := 0
var shape_count := 0

var _size: Vector2i
var _to_cells: Transform2D
var _cells := PackedInt32Array()
var _object_count := 0


## [param bounds] is in the plan's metres, and a whole number of cells in size.
func _init(bounds: Rect2, cell_size: float) -> void:
	_size = Vector2i((bounds.size / cell_size).round())
	_to_cells = Transform2D().translated(-bounds.position).scaled(Vector2.ONE / cell_size)
	_cells.resize(_size.x * _size.y)


func write(plan: LevelPlan) -> String:
	var solids := _solids_of(plan)
	cell_count = _cells.count(1)
	shape_count = solids.size()
	var compressed := _cells.to_byte_array().compress(FileAccess.COMPRESSION_DEFLATE)
	var layers: Array[Dictionary] = [
		{
			"type": "tilelayer",
			"name": "collision cells",
			"width": _size.x,
			"height": _size.y,
			"encoding": "base64",
			"compression": "zlib",
			"data": Marshalls.raw_to_base64(compressed),
		},
		{"type": "objectgroup", "name": "collision shapes", "objects": solids},
		{"type": "objectgroup", "name": "places", "objects": _places_of(plan)},
	]
	for layer in layers:
		layer.merge({"x": 0, "y": 0, "opacity": 1, "visible": true})
	var tile_size := {"tilewidth": CELL_PIXELS, "tileheight": CELL_PIXELS}
	var map := {
		"type": "map",
		"version": "1.10",
		"orientation": "orthogonal",
		"width": _size.x,
		"height": _size.y,
		"tilesets": [tile_size.merged({"firstgid": 1, "name": "solid", "tilecount": 1})],
		"layers": layers,
	}
	return JSON.stringify(map.merged(tile_size), "\t", false) + "\n"


func _solids_of(plan: LevelPlan) -> Array[Dictionary]:
	var solids: Array[Dictionary] = []
	for polygon in plan.polygons:
		if not _paint(_to_cells * polygon):
			solids.append(_outline("polygon", polygon))
	for wall in plan.walls:
		solids.append(_outline("polyline", wall))
	for circle in plan.circles:
		var box := Rect2(circle.x, circle.y, 0, 0).grow(circle.z)
		solids.append(_box(box).merged({"ellipse": true}))
	return solids


func _places_of(plan: LevelPlan) -> Array[Dictionary]:
	var places: Array[Dictionary] = []
	for title in plan.markers:
		var marker := _object(_to_cells * plan.markers[title])
		places.append(marker.merged({"name": title, "point": true}))
	for title in plan.areas:
		places.append(_box(plan.areas[title]).merged({"name": title}))
	for title in plan.paths:
		var points := plan.paths[title]
		var is_loop := points.size() > 3 and points[0].distance_to(points[-1]) < 0.01
		if is_loop:
			points = points.slice(0, -1)
		var path := _outline("polygon" if is_loop else "polyline", points)
		places.append(path.merged({"name": title}))
	return places


## Returns false if the polygon, which is in cells, is not a rectangle on the grid.
func _paint(polygon: PackedVector2Array) -> bool:
	for point in polygon:
		if point.distance_to(point.round()) > GRID_TOLERANCE:
			return false
	var box := LevelPlan.box_round(polygon)
	var cells := Rect2i(box.position.round(), box.size.round())
	if not cells.has_area() or LevelPlan.area_of(polygon) < box.get_area() - 0.25:
		return false
	cells = cells.intersection(Rect2i(Vector2i.ZERO, _size))
	for y in range(cells.position.y, cells.end.y):
		for x in range(cells.position.x, cells.end.x):
			_cells[y * _size.x + x] = 1
	return true


func _box(box: Rect2) -> Dictionary:
	var cells := _to_cells * box
	var size := _pixels(cells.size)
	return _object(cells.position).merged({"width": size.x, "height": size.y})


func _outline(key: String, points: PackedVector2Array) -> Dictionary:
	return _object(Vector2.ZERO).merged({key: Array(_to_cells * points).map(_pixels)})


func _object(cell: Vector2) -> Dictionary:
	_object_count += 1
	return {"id": _object_count, "visible": true}.merged(_pixels(cell))


static func _pixels(cell: Vector2) -> Dictionary:
	var pixel := cell * CELL_PIXELS
	return {"x": snappedf(pixel.x, 0.0001), "y": snappedf(pixel.y, 0.0001)}
