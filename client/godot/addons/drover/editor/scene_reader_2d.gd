@tool
extends RefCounted
## Finds the walls and the named places of a 2D scene.
##
## Transforms are passed down the tree, since "Save All Scenes" exports scenes that are outside it.

const LevelPlan := preload("level_plan.gd")

const IGNORED_GROUP := &"drover_ignore"

var _plan: LevelPlan
var _collision_mask: int
var _to_meters: Transform2D


func _init(plan: LevelPlan, pixels_per_meter: float, collision_mask: int) -> void:
	_plan = plan
	_collision_mask = collision_mask
	_to_meters = Transform2D().scaled(Vector2.ONE / pixels_per_meter)


func read(root: Node) -> void:
	_visit(root, _to_meters)


func _visit(node: Node, parent_transform: Transform2D) -> void:
	if node.is_in_group(IGNORED_GROUP) or node is CanvasLayer or node is Viewport:
		return
	var item := node as CanvasItem
	var transform := _to_meters
	if item:
		transform = (_to_meters if item.top_level else parent_transform) * item.get_transform()

	if node.get_children().any(func(child: Node) -> bool: return child is DroverPlayer2D):
		_plan.add_marker(node, transform.origin)
		_plan.player_marker = node.name
		return
	if node is PhysicsBody2D and (node is not StaticBody2D or node is AnimatableBody2D):
		_plan.warn(node, "is left out, since it moves")
		return
	if node is TileMapLayer:
		_read_tiles(node, transform)
	elif node is StaticBody2D:
		_read_body(node, transform)
	elif node is Area2D:
		_read_area(node, transform)
	elif node is Marker2D:
		_plan.add_marker(node, transform.origin)
	elif node is Path2D:
		var curve := (node as Path2D).curve
		_plan.add_path(node, transform * (curve.tessellate() if curve else PackedVector2Array()))
	elif node.is_class("TileMap"):
		_plan.warn(node, "is left out; convert this TileMap to TileMapLayer nodes")
	for child in node.get_children():
		# A layer's children with no owner are its scene tiles, which it has already read.
		if child.owner or node is not TileMapLayer:
			_visit(child, transform)


func _read_tiles(layer: TileMapLayer, transform: Transform2D) -> void:
	var tile_set := layer.tile_set
	if not tile_set:
		return
	var square := _corners(tile_set.tile_size)
	for cell in layer.get_used_cells():
		var at_cell := transform.translated_local(layer.map_to_local(cell))
		var source_id := layer.get_cell_source_id(cell)
		var source := tile_set.get_source(source_id) if tile_set.has_source(source_id) else null
		var alternative := layer.get_cell_alternative_tile(cell)
		_plan.include(at_cell * square)
		if source is TileSetScenesCollectionSource:
			_read_scene_tile(source, alternative, at_cell)
		elif not source or not source.has_tile(layer.get_cell_atlas_coords(cell)):
			_plan.warn(layer, "has tiles that its tile set lacks, which are left out")
		elif layer.collision_enabled:
			_read_tile(layer, layer.get_cell_tile_data(cell), at_cell * _flip_of(alternative))


func _read_tile(layer: TileMapLayer, tile: TileData, transform: Transform2D) -> void:
	for physics_layer in layer.tile_set.get_physics_layers_count():
		var collision_layer := layer.tile_set.get_physics_layer_collision_layer(physics_layer)
		if not tile or collision_layer & _collision_mask == 0:
			continue
		for i in tile.get_collision_polygons_count(physics_layer):
			var points := tile.get_collision_polygon_points(physics_layer, i)
			if tile.is_collision_polygon_one_way(physics_layer, i):
				_plan.warn(layer, "has one-way tiles, which are left out")
			elif points.size() >= 3:
				_plan.add_polygon(transform * points)


func _read_scene_tile(
		source: TileSetScenesCollectionSource, id: int, transform: Transform2D
) -> void:
	var scene := source.get_scene_tile_scene(id) if source.has_scene_tile_id(id) else null
	if scene:
		var tile := scene.instantiate()
		_visit(tile, transform)
		tile.free()


func _read_body(body: StaticBody2D, transform: Transform2D) -> void:
	if body.collision_layer & _collision_mask == 0:
		return
	var shapes := _shapes_of(body)
	if shapes.is_empty():
		_plan.warn(body, "has no shape")
	for node in shapes:
		if node.get(&"disabled"):
			continue
		if node.get(&"one_way_collision"):
			_plan.warn(node, "is left out, since the server has no one-way walls")
		else:
			_read_solid(node, transform * node.transform)


func _read_solid(node: Node2D, transform: Transform2D) -> void:
	var shape: Shape2D = node.get(&"shape")
	if shape is CircleShape2D and transform.is_conformal():
		_plan.add_circle(transform.origin, (shape as CircleShape2D).radius * transform.x.length())
	elif shape is SegmentShape2D:
		var segment := shape as SegmentShape2D
		_plan.add_wall([transform * segment.a, transform * segment.b])
	elif shape is ConcavePolygonShape2D:
		var ends := transform * (shape as ConcavePolygonShape2D).segments
		for i in range(0, ends.size() - 1, 2):
			_plan.add_wall(ends.slice(i, i + 2))
	else:
		var outline := transform * _outline_of(node)
		if outline and node.get(&"build_mode") == CollisionPolygon2D.BUILD_SEGMENTS:
			_plan.add_wall(outline + outline.slice(0, 1))
		elif outline:
			_plan.add_polygon(outline)


func _read_area(area: Area2D, transform: Transform2D) -> void:
	var outlines: Array[PackedVector2Array] = []
	for node in _shapes_of(area):
		if not node.get(&"disabled"):
			outlines.append(transform * node.transform * _outline_of(node))
	_plan.add_area(area, outlines)


## Warns, and returns no points, if the node has no closed outline.
func _outline_of(node: Node2D) -> PackedVector2Array:
	var shape: Shape2D = node.get(&"shape")
	var points := PackedVector2Array()
	if node is CollisionPolygon2D:
		points = (node as CollisionPolygon2D).polygon
	elif shape is RectangleShape2D:
		points = _corners((shape as RectangleShape2D).size)
	elif shape is CircleShape2D:
		points = LevelPlan.round_outline((shape as CircleShape2D).radius)
	elif shape is CapsuleShape2D:
		var capsule := shape as CapsuleShape2D
		points = LevelPlan.round_outline(capsule.radius, capsule.height / 2 - capsule.radius)
	elif shape is ConvexPolygonShape2D:
		points = (shape as ConvexPolygonShape2D).points
	elif shape:
		_plan.warn(node, "is left out, since a map has no %s" % shape.get_class())
		return []
	if points.size() < 3:
		_plan.warn(node, "is left out, since it has no shape or fewer than three points")
		return []
	return points


static func _shapes_of(body: CollisionObject2D) -> Array[Node2D]:
	var shapes: Array[Node2D] = []
	for child in body.get_children():
		var is_shape := child is CollisionShape2D or child is CollisionPolygon2D
		if is_shape and not child.is_in_group(IGNORED_GROUP):
			shapes.append(child)
	return shapes


static func _corners(size: Vector2) -> PackedVector2Array:
	var half := size / 2
	return [-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)]


## A tile is transposed first, and then flipped.
static func _flip_of(alternative: int) -> Transform2D:
	var flip := Transform2D()
	if alternative & TileSetAtlasSource.TRANSFORM_TRANSPOSE:
		flip = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	if alternative & TileSetAtlasSource.TRANSFORM_FLIP_H:
		flip = Transform2D.FLIP_X * flip
	if alternative & TileSetAtlasSource.TRANSFORM_FLIP_V:
		flip = Transform2D.FLIP_Y * flip
	return flip
