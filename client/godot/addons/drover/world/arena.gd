class_name DroverArena
extends RefCounted
## The edges, map and obstacles of the server's world, in metres.

## Emitted when a door has moved, or an obstacle has been added or removed.
signal changed

const Capsule := preload("capsule.gd")
const ObstacleGrid := preload("obstacle_grid.gd")

## The most metres that a world may have on a side.
const MAX_SIDE := 4096.0
## How far round a search the walls are kept, for the searches that follow.
const _NEARBY_MARGIN := 2.0

## The world runs from (0, 0) to here.
var size := Vector2.ZERO
## Whether positions wrap at the edges. If not, the edges are walls.
var wraps := false
## Null if the world has no map.
var tiles: DroverTiles
## Everything solid that is not a cell of the map.
var obstacles: Array[DroverObstacle] = []
## The doors that are out of the way now. They block nothing.
var open_doors: Array[DroverObstacle] = []
## The zones that the scenario has given a colour. Each has a [code]name[/code], a
## [code]color[/code] and a [code]shape[/code], which is a [DroverObstacle] that blocks nothing.
var zones: Array[Dictionary] = []

var _grid := ObstacleGrid.new()
var _moving: Array[DroverObstacle] = []
var _border: DroverObstacle
## Where copies of the obstacles lie, as seen from inside the world.
var _shifts: Array[Vector2] = [Vector2.ZERO]
var _nearby_area := Rect2()
var _nearby_walls: Array[Capsule] = []


## [param message] is an Arena as the server sends it.
func _init(message: Dictionary) -> void:
	size = message.get("size", Vector2.ZERO)
	wraps = message.get("wraps", false)
	if message.has("tiles"):
		tiles = DroverTiles.new(message.tiles)
	for zone: Dictionary in message.get("zones", []):
		var shape := DroverObstacle.new(zone.get("shape", {}))
		zones.append({"name": zone.name, "color": DroverKind.to_color(zone.color), "shape": shape})
	if wraps:
		_shifts.clear()
		for x: float in [0.0, -size.x, size.x]:
			for y: float in [0.0, -size.y, size.y]:
				_shifts.append(Vector2(x, y))
	else:
		var corners := [Vector2.ZERO, Vector2(size.x, 0), size, Vector2(0, size.y)]
		_border = DroverObstacle.new({"polygon": {"points": corners}})
	replace_obstacles(message)


## Returns false if the server's message was impossible.
func is_valid() -> bool:
	var has_size := size.x > 0 and size.y > 0 and size.x <= MAX_SIDE and size.y <= MAX_SIDE
	return has_size and not (tiles and tiles.costs.is_empty())


## Returns the shortest way between two points, which in a wrapping world may be over an edge.
func offset(from: Vector2, to: Vector2) -> Vector2:
	var gap := to - from
	return gap - size * (gap / size).round() if wraps else gap


## Returns whether the straight way between two points is longer than the way over an edge.
func is_over_edge(gap: Vector2) -> bool:
	return offset(Vector2.ZERO, gap) != gap


## Returns the same point within the world, if the world wraps.
func wrapped(point: Vector2) -> Vector2:
	return point.posmodv(size) if wraps else point


## Returns the pieces of all that stands still in [param area]: obstacles, edges and blocked cells.
## Each piece has the ends [code]a[/code] and [code]b[/code], and a [code]radius[/code].
func get_fixed_walls(area: Rect2) -> Array[Capsule]:
	if not _nearby_area.encloses(area):
		_nearby_area = area.grow(_NEARBY_MARGIN)
		_nearby_walls = _outlines_in(_nearby_area, _grid.find)
		if _border:
			_nearby_walls.append_array(_border.get_outline(_nearby_area))
		if tiles:
			_nearby_walls.append_array(tiles.get_faces(_nearby_area))
	var walls: Array[Capsule] = []
	for wall in _nearby_walls:
		if wall.bounds.intersects(area, true):
			walls.append(wall)
	# A search of the whole view must not leave every later search that many walls to look through.
	if maxf(area.size.x, area.size.y) > 8 * _NEARBY_MARGIN:
		_nearby_area = Rect2()
	return walls


## Returns the moving circles in [param area], as [method get_fixed_walls] returns its pieces.
func get_moving_walls(area: Rect2) -> Array[Capsule]:
	if _moving.is_empty():
		return []
	return _outlines_in(area, func(_area: Rect2) -> Array[DroverObstacle]: return _moving)


## Puts the moving circles where they are when the world is [param seconds] old.
func set_time(seconds: float) -> void:
	for circle in _moving:
		circle.set_time(seconds)


## Takes the server's Obstacles message.
func replace_obstacles(message: Dictionary) -> void:
	_grid = ObstacleGrid.new()
	_moving.clear()
	obstacles.clear()
	open_doors.clear()
	for obstacle: Dictionary in message.get("obstacles", []):
		obstacles.append(DroverObstacle.new(obstacle))
		_index(obstacles[-1])
	for door: Dictionary in message.get("open_doors", []):
		open_doors.append(DroverObstacle.new(door))
	_nearby_area = Rect2()
	changed.emit()


## Takes the server's ObstacleChanges message. Returns false if it does not fit the lists.
func change_obstacles(message: Dictionary) -> bool:
	var fits := _edit(obstacles, message, true)
	if message.has("open_doors"):
		fits = fits and _edit(open_doors, message.open_doors, false)
	_nearby_area = Rect2()
	changed.emit()
	return fits


func _edit(list: Array[DroverObstacle], changes: Dictionary, is_solid: bool) -> bool:
	var removed: PackedInt64Array = changes.removed
	removed.reverse()
	for index in removed:
		if index < 0 or index >= list.size():
			return false
		if is_solid:
			_unindex(list[index])
		list.remove_at(index)
	for added: Dictionary in changes.added:
		if added.index < 0 or added.index > list.size():
			return false
		list.insert(added.index, DroverObstacle.new(added.get("obstacle", {})))
		if is_solid:
			_index(list[added.index])
	return true


func _index(obstacle: DroverObstacle) -> void:
	if obstacle.is_moving:
		_moving.append(obstacle)
	else:
		_grid.add(obstacle)


func _unindex(obstacle: DroverObstacle) -> void:
	if obstacle.is_moving:
		_moving.erase(obstacle)
	else:
		_grid.remove(obstacle)


## [param find] lists the obstacles that may reach into an area.
func _outlines_in(area: Rect2, find: Callable) -> Array[Capsule]:
	var walls: Array[Capsule] = []
	for shift in _shifts:
		var there := Rect2(area.position - shift, area.size)
		for obstacle: DroverObstacle in find.call(there):
			for wall in obstacle.get_outline(there):
				walls.append(Capsule.new(wall.a + shift, wall.b + shift, wall.radius))
	return walls
