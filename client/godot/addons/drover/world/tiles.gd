class_name DroverTiles
extends RefCounted
## The server's map: a grid of square cells, each either blocked or with a cost to cross.

const Capsule := preload("capsule.gd")

## The cost of a solid cell.
const BLOCKED := 0
## The cost of ordinary ground.
const ORDINARY := 4
## The most cells that a map may have on a side.
const MAX_SIDE := 4096

## In cells.
var size := Vector2i.ZERO
## A cell's side, in metres.
var cell_size := 1.0
## Row by row from the top. It is empty if the server's message was impossible.
var costs := PackedByteArray()


## [param message] is a Tiles as the server sends it.
func _init(message: Dictionary) -> void:
	size = Vector2i(message.width, message.height).clampi(0, MAX_SIDE)
	cell_size = message.cell_size
	var runs: PackedInt64Array = message.runs
	var left := size.x * size.y
	var run := PackedByteArray()
	for i in range(0, runs.size() - 1, 2):
		left -= runs[i]
		if left < 0 or runs[i] < 0:
			break
		run.resize(runs[i])
		run.fill(runs[i + 1])
		costs.append_array(run)
	if left != 0 or not cell_size > 0:
		costs.clear()


## Returns false for a cell outside the map.
func is_blocked(x: int, y: int) -> bool:
	return x >= 0 and y >= 0 and x < size.x and y < size.y and costs[y * size.x + x] == BLOCKED


## Returns each side of a blocked cell in [param area] that faces an open cell.
func get_faces(area: Rect2) -> Array[Capsule]:
	var faces: Array[Capsule] = []
	var first := _nearest_cell(area.position)
	var last := _nearest_cell(area.end)
	for y in range(first.y, last.y + 1):
		for x in range(first.x, last.x + 1):
			if costs[y * size.x + x] != BLOCKED:
				continue
			if not is_blocked(x, y - 1):
				faces.append(_face(x + 1, y, x, y))
			if not is_blocked(x + 1, y):
				faces.append(_face(x + 1, y + 1, x + 1, y))
			if not is_blocked(x, y + 1):
				faces.append(_face(x, y + 1, x + 1, y + 1))
			if not is_blocked(x - 1, y):
				faces.append(_face(x, y, x, y + 1))
	return faces


func _nearest_cell(point: Vector2) -> Vector2i:
	return Vector2i((point / cell_size).floor()).clamp(Vector2i.ZERO, size - Vector2i.ONE)


func _face(from_x: int, from_y: int, to_x: int, to_y: int) -> Capsule:
	return Capsule.new(Vector2(from_x, from_y) * cell_size, Vector2(to_x, to_y) * cell_size)
