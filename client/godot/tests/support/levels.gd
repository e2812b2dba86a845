extends RefCounted
## Builds the parts of levels, as a person would in the editor.

const TILE := 16
const FLOOR := Vector2i(0, 0)
const WALL := Vector2i(1, 0)
## Solid in the triangle from its top left corner along its top and half way down its left side.
const WEDGE := Vector2i(2, 0)


## Adds a node to a scene whose root is, or owns, the parent.
static func add(parent: Node, node: Node, title: String, properties := {}) -> Node:
	node.name = title
	parent.add_child(node)
	node.owner = parent.owner if parent.owner else parent
	return configure(node, properties)


static func configure(object: Object, properties: Dictionary) -> Object:
	for key: String in properties:
		object.set(key, properties[key])
	return object


## Adds a body or an area with one shape.
static func add_shaped(parent: Node, node: Node, title: String, shape: Object, properties := {}) -> Node:
	add(parent, node, title, properties)
	var holder: Node = ClassDB.instantiate("CollisionShape3D" if node is Node3D else "CollisionShape2D")
	add(node, holder, "Shape", {"shape": shape})
	return node


## A floor with a wall round it.
static func add_room(parent: Node, cells: Rect2i) -> TileMapLayer:
	var layer: TileMapLayer = add(parent, TileMapLayer.new(), "Tiles", {"tile_set": _make_tile_set()})
	for y in range(cells.position.y, cells.end.y):
		for x in range(cells.position.x, cells.end.x):
			layer.set_cell(Vector2i(x, y), 0, FLOOR if cells.grow(-1).has_point(Vector2i(x, y)) else WALL)
	return layer


static func _make_tile_set() -> TileSet:
	var image := Image.create_empty(3 * TILE, TILE, false, Image.FORMAT_RGB8)
	image.fill(Color.SLATE_GRAY)
	image.fill_rect(Rect2i(0, 0, TILE, TILE), Color.DARK_SLATE_GRAY)
	var tile_set := TileSet.new()
	tile_set.add_physics_layer()
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(image)
	tile_set.add_source(source, 0)
	var outlines: Dictionary[Vector2i, PackedVector2Array] = {
		WALL: PackedVector2Array([Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]),
		WEDGE: PackedVector2Array([Vector2(-8, -8), Vector2(8, -8), Vector2(-8, 0)]),
	}
	source.create_tile(FLOOR)
	for tile in outlines:
		source.create_tile(tile)
		source.get_tile_data(tile, 0).add_collision_polygon(0)
		source.get_tile_data(tile, 0).set_collision_polygon_points(0, 0, outlines[tile])
	return tile_set
