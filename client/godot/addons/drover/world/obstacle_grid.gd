extends RefCounted
## Finds the fixed obstacles near a place, in a world that may have a quarter of a million.

const CELL_METERS := 16.0
## An obstacle that covers more cells than this is checked by every search.
const MAX_CELLS := 64

var _cells: Dictionary[Vector2i, Array] = {}
var _large: Array[DroverObstacle] = []


func add(obstacle: DroverObstacle) -> void:
	for list in _lists_for(obstacle):
		list.append(obstacle)


func remove(obstacle: DroverObstacle) -> void:
	for list in _lists_for(obstacle):
		list.erase(obstacle)


func find(area: Rect2) -> Array[DroverObstacle]:
	var found: Dictionary[DroverObstacle, bool] = {}
	var lists: Array[Array] = [_large]
	var cells := _cells_under(area)
	for y in range(cells.position.y, cells.end.y):
		for x in range(cells.position.x, cells.end.x):
			lists.append(_cells.get(Vector2i(x, y), []))
	for list in lists:
		for obstacle: DroverObstacle in list:
			if obstacle.bounds.intersects(area, true):
				found[obstacle] = true
	return found.keys()


func _lists_for(obstacle: DroverObstacle) -> Array[Array]:
	var cells := _cells_under(obstacle.bounds)
	if cells.size.x * cells.size.y > MAX_CELLS:
		return [_large]
	var lists: Array[Array] = []
	for y in range(cells.position.y, cells.end.y):
		for x in range(cells.position.x, cells.end.x):
			lists.append(_cells.get_or_add(Vector2i(x, y), []))
	return lists


static func _cells_under(area: Rect2) -> Rect2i:
	var first := Vector2i((area.position / CELL_METERS).floor())
	return Rect2i(first, Vector2i((area.end / CELL_METERS).floor()) - first + Vector2i.ONE)
