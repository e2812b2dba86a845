extends Node2D
## Draws the town from the map that the server sends, in metres.

const STREET := Color("1c222c")
const ROOF := Color("414b5c")
const EAVES := Color("76839a")

@export var client: DroverClient


func _ready() -> void:
	client.joined.connect(queue_redraw.unbind(1))


func _draw() -> void:
	if not client.world:
		return
	var arena := client.world.arena
	draw_set_transform_matrix(client.units.get_transform_2d())
	draw_rect(Rect2(Vector2.ZERO, arena.size), STREET)
	for line in range(0, maxi(int(arena.size.x), int(arena.size.y)), 4):
		draw_line(Vector2(line, 0), Vector2(line, arena.size.y), STREET.lightened(0.04), 0.05)
		draw_line(Vector2(0, line), Vector2(arena.size.x, line), STREET.lightened(0.04), 0.05)
	for zone in arena.zones:
		_draw_shape(zone.shape, Color(zone.color, 0.12))
	for obstacle in arena.obstacles:
		_draw_shape(obstacle, ROOF)
	if arena.tiles:
		_draw_buildings(arena.tiles)


func _draw_shape(shape: DroverObstacle, color: Color) -> void:
	match shape.shape:
		DroverObstacle.Shape.CIRCLE:
			draw_circle(shape.points[0], shape.radius, color)
		DroverObstacle.Shape.POLYGON:
			draw_colored_polygon(shape.points, color)
		DroverObstacle.Shape.WALL:
			draw_polyline(shape.points, EAVES, 0.1)


func _draw_buildings(tiles: DroverTiles) -> void:
	for y in tiles.size.y:
		var start := 0
		for x in tiles.size.x + 1:
			if not tiles.is_blocked(x, y):
				if x > start:
					draw_rect(Rect2(Vector2(start, y) * tiles.cell_size, Vector2(x - start, 1) * tiles.cell_size), ROOF)
				start = x + 1
	var eaves := PackedVector2Array()
	for face in tiles.get_faces(Rect2(Vector2.ZERO, tiles.size * tiles.cell_size)):
		eaves.append_array([face.a, face.b])
	if eaves:
		draw_multiline(eaves, EAVES, 0.12)
