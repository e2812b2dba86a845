@tool
extends RefCounted
## Finds the footprints of a 3D scene's walls, and its named places.
##
## Only what reaches between two heights is solid, so floors and lintels are not. Transforms are
## passed down the tree, since "Save All Scenes" exports scenes that are outside it.

const Footprint := preload("footprint.gd")
const LevelPlan := preload("level_plan.gd")

const IGNORED_GROUP := &"drover_ignore"

var _plan: LevelPlan
var _collision_mask: int
var _low: float
var _high: float


func _init(plan: LevelPlan, min_height: float, max_height: float, collision_mask: int) -> void:
	_plan = plan
	_low = min_height
	_high = max_height
	_collision_mask = collision_mask


func read(root: Node) -> void:
	_visit(root, Transform3D())


func _visit(node: Node, parent_transform: Transform3D) -> void:
	if node.is_in_group(IGNORED_GROUP) or node is CanvasLayer or node is Viewport:
		return
	var spatial := node as Node3D
	var transform := Transform3D()
	if spatial:
		transform = spatial.transform if spatial.top_level else parent_transform * spatial.transform
	var place := Vector2(transform.origin.x, transform.origin.z)

	if node.get_children().any(func(child: Node) -> bool: return child is DroverPlayer3D):
		_plan.add_marker(node, place)
		_plan.player_marker = node.name
		return
	if node is PhysicsBody3D and (node is not StaticBody3D or node is AnimatableBody3D):
		_plan.warn(node, "is left out, since it moves")
		return
	if node is StaticBody3D and _is_on_layers(node):
		_read_body(node, transform)
	elif node is GridMap and _is_on_layers(node):
		_read_grid(node, transform)
	elif node is CSGShape3D and node.get_parent() is not CSGShape3D:
		_read_csg(node, transform)
	elif node is Area3D:
		_read_area(node, transform)
	elif node is Marker3D:
		_plan.add_marker(node, place)
	elif node is Path3D:
		var curve := (node as Path3D).curve
		var points := curve.tessellate() if curve else PackedVector3Array()
		_plan.add_path(node, Footprint.flatten(transform * points))
	for child in node.get_children():
		_visit(child, transform)


func _is_on_layers(node: Node) -> bool:
	return node.get(&"collision_layer") & _collision_mask != 0


func _read_body(body: StaticBody3D, transform: Transform3D) -> void:
	var nodes := _shape_nodes_of(body)
	if nodes.is_empty():
		_plan.warn(body, "has no shape")
	for node in nodes:
		if not node.get(&"disabled"):
			for shape in _shapes_of(node):
				_read_solid(node, shape, transform * node.transform)


func _read_grid(grid: GridMap, transform: Transform3D) -> void:
	for cell in grid.get_used_cells():
		var item := grid.get_cell_item(cell)
		if not grid.mesh_library or not grid.mesh_library.get_item_list().has(item):
			_plan.warn(grid, "has items that its mesh library lacks, which are left out")
			continue
		var basis := grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var at_cell := transform * Transform3D(basis, grid.map_to_local(cell))
		var shapes := grid.mesh_library.get_item_shapes(item)
		for i in range(0, shapes.size(), 2):
			_read_solid(grid, shapes[i], at_cell * shapes[i + 1])


func _read_csg(csg: CSGShape3D, transform: Transform3D) -> void:
	if not csg.use_collision or not _is_on_layers(csg):
		return
	var is_plain := csg.find_children("*", "CSGShape3D", false, false).is_empty()
	if is_plain and csg is CSGBox3D:
		var box := BoxShape3D.new()
		box.size = (csg as CSGBox3D).size
		_read_solid(csg, box, transform)
		return
	var meshes := csg.get_meshes()
	if meshes.is_empty():
		_plan.warn(csg, "is left out, since Godot has not built its mesh yet")
		return
	var mesh: Mesh = meshes[1]
	if is_plain and (csg is CSGCylinder3D or csg is CSGSphere3D):
		_read_solid(csg, mesh.create_convex_shape(), transform)
	else:
		_read_triangles(transform * mesh.get_faces())


func _read_solid(node: Node, shape: Shape3D, transform: Transform3D) -> void:
	var corners := transform * Footprint.corners_of(shape)
	_plan.include(Footprint.flatten(corners))
	if _is_circle(shape, transform):
		_read_circle(shape, transform)
	elif corners:
		_add_outline(Footprint.outline_of(corners, _low, _high))
	elif shape is ConcavePolygonShape3D:
		_read_triangles(transform * (shape as ConcavePolygonShape3D).get_faces())
	elif shape is WorldBoundaryShape3D:
		if absf((transform * (shape as WorldBoundaryShape3D).plane).normal.y) < 0.999:
			_plan.warn(node, "is left out, since a map has no endless walls")
	else:
		_plan.warn(node, "is left out, since a %s has no footprint" % shape.get_class())


func _read_circle(shape: Shape3D, transform: Transform3D) -> void:
	var scale := transform.basis.x.length()
	var radius: float = shape.get(&"radius") * scale
	var center := transform.origin
	var half_length := Footprint.half_length_of(shape) * scale
	# How far the shape's straight side stops short of the heights.
	var gap := absf(clampf(center.y, _low, _high) - center.y) - half_length
	if gap > 0:
		radius = 0.0 if shape is CylinderShape3D else sqrt(maxf(radius * radius - gap * gap, 0))
	if radius > 0:
		_plan.add_circle(Vector2(center.x, center.z), radius)


## A mesh of triangles has no inside, in Godot or here, so its upright faces become thin walls.
func _read_triangles(corners: PackedVector3Array) -> void:
	_plan.include(Footprint.flatten(corners))
	for i in range(0, corners.size() - 2, 3):
		_add_outline(Footprint.outline_of(corners.slice(i, i + 3), _low, _high))


func _add_outline(outline: PackedVector2Array) -> void:
	if outline.size() == 2:
		_plan.add_wall(outline)
	elif outline:
		_plan.add_polygon(outline)


func _read_area(area: Area3D, transform: Transform3D) -> void:
	var outlines: Array[PackedVector2Array] = []
	for node in _shape_nodes_of(area):
		if not node.get(&"disabled"):
			for shape in _shapes_of(node):
				var corners := transform * node.transform * Footprint.corners_of(shape)
				outlines.append(Footprint.outline_of(corners))
	_plan.add_area(area, outlines)


## Warns if the node has none. A CollisionPolygon3D has a prism for each convex part.
func _shapes_of(node: Node3D) -> Array[Shape3D]:
	var shapes: Array[Shape3D] = []
	var polygon := node as CollisionPolygon3D
	if polygon and polygon.polygon.size() >= 3:
		for part in Geometry2D.decompose_polygon_in_convex(polygon.polygon):
			var corners := PackedVector3Array()
			for point in part:
				corners.append(Vector3(point.x, point.y, polygon.depth / 2))
				corners.append(Vector3(point.x, point.y, -polygon.depth / 2))
			var prism := ConvexPolygonShape3D.new()
			prism.points = corners
			shapes.append(prism)
	elif node.get(&"shape"):
		shapes.append(node.get(&"shape"))
	if shapes.is_empty():
		_plan.warn(node, "is left out, since it has no shape")
	return shapes


static func _shape_nodes_of(body: CollisionObject3D) -> Array[Node3D]:
	var nodes: Array[Node3D] = []
	for child in body.get_children():
		var is_shape := child is CollisionShape3D or child is CollisionPolygon3D
		if is_shape and not child.is_in_group(IGNORED_GROUP):
			nodes.append(child)
	return nodes


static func _is_circle(shape: Shape3D, transform: Transform3D) -> bool:
	var is_upright := absf(transform.basis.y.normalized().y) > 0.99999
	var is_column := is_upright and (shape is CylinderShape3D or shape is CapsuleShape3D)
	return (is_column or shape is SphereShape3D) and transform.basis.is_conformal()
