extends RefCounted
## Meshes for the kinds that a game has given no look of their own.

const DISC_SIDES := 16
const QUAD: Array[Vector2] = [
	Vector2(0, 0), Vector2(1, 0), Vector2(1, 1), Vector2(0, 0), Vector2(1, 1), Vector2(0, 1),
]
## In radii, facing +x. Each is star-shaped about the origin.
const OUTLINES: Dictionary[DroverKind.Figure, Array] = {
	DroverKind.Figure.ARROW: [
		Vector2(1.2, 0), Vector2(-0.9, 0.9), Vector2(-0.45, 0), Vector2(-0.9, -0.9),
	],
	DroverKind.Figure.DART: [Vector2(1.4, 0), Vector2(-0.9, 0.6), Vector2(-0.9, -0.6)],
	DroverKind.Figure.DIAMOND: [
		Vector2(1.2, 0), Vector2(0, 0.85), Vector2(-1.2, 0), Vector2(0, -0.85),
	],
	DroverKind.Figure.SQUARE: [
		Vector2(0.8, 0.8), Vector2(-0.8, 0.8), Vector2(-0.8, -0.8), Vector2(0.8, -0.8),
	],
}


static func make_2d(kind: DroverKind, units: DroverUnits) -> Mesh:
	var outline := _outline(kind)
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for i in outline.size():
		for corner: Vector2 in [Vector2.ZERO, outline[i - 1], outline[i]]:
			tool.add_vertex(Vector3(corner.x, corner.y, 0) * units.pixels_per_meter)
	return tool.commit()


## A quad of the texture's size, about its centre.
static func make_sprite(texture: Texture2D) -> Mesh:
	var region := Rect2(0, 0, 1, 1)
	var atlas := texture as AtlasTexture
	if atlas and atlas.atlas:
		var whole := atlas.atlas.get_size()
		region = Rect2(atlas.region.position / whole, texture.get_size() / whole)
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for uv in QUAD:
		var corner := (uv - Vector2(0.5, 0.5)) * texture.get_size()
		tool.set_uv(region.position + uv * region.size)
		tool.add_vertex(Vector3(corner.x, corner.y, 0))
	return tool.commit()


## The figure as a prism that faces -z, and takes its instance's colour.
static func make_3d(kind: DroverKind) -> Mesh:
	var outline := _outline(kind)
	var up := Vector3.UP * 2 * kind.radius
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	tool.set_smooth_group(-1)
	for i in outline.size():
		var a := Vector3(outline[i - 1].y, 0, -outline[i - 1].x)
		var b := Vector3(outline[i].y, 0, -outline[i].x)
		for corner: Vector3 in [up, a + up, b + up, a, b, b + up, a, b + up, a + up]:
			tool.add_vertex(corner)
	tool.generate_normals()
	var material := StandardMaterial3D.new()
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	tool.set_material(material)
	return tool.commit()


## In metres.
static func _outline(kind: DroverKind) -> PackedVector2Array:
	var outline := PackedVector2Array(OUTLINES.get(kind.figure, []))
	if outline.is_empty():
		for i in DISC_SIDES:
			outline.append(Vector2.from_angle(TAU * i / DISC_SIDES))
	return Transform2D().scaled(Vector2.ONE * kind.radius) * outline
