extends "support/test_case.gd"
## Exported levels, as the real server reports them. Godot's own physics says where the walls are.

const Levels := preload("support/levels.gd")

## In metres. A point nearer than this to a wall may differ, since a curve becomes a polygon.
const MARGIN := 0.03
const SAMPLES := 4000


func test_the_server_has_a_2d_levels_walls_where_godot_has_them() -> void:
	var root := _add_root(Node2D.new())
	var tiles := Levels.add_room(root, Rect2i(-12, -8, 24, 16))
	for flips in 8:
		tiles.set_cell(Vector2i(2 * flips - 10, -6), 0, Levels.WEDGE, flips * TileSetAtlasSource.TRANSFORM_FLIP_H)
	var barrel := StaticBody2D.new()
	Levels.add(barrel, CollisionShape2D.new(), "Shape", {"shape": CircleShape2D.new()})
	var scene := PackedScene.new()
	scene.pack(barrel)
	barrel.free()
	var scene_tiles := TileSetScenesCollectionSource.new()
	var scene_id := scene_tiles.create_scene_tile(scene)
	tiles.set_cell(Vector2i(-8, 5), tiles.tile_set.add_source(scene_tiles), Vector2i.ZERO, scene_id)
	var turned := Levels.add(root, Node2D.new(), "Turned", {"rotation": 0.5, "position": Vector2(-100, 0)})
	var box := Levels.configure(RectangleShape2D.new(), {"size": Vector2(60, 20)})
	Levels.add_shaped(turned, StaticBody2D.new(), "Box", box, {"position": Vector2(10, 5)})
	Levels.add_shaped(root, StaticBody2D.new(), "Pillar", CircleShape2D.new(), {"scale": Vector2(2, 2)})
	var fallen := {"position": Vector2(70, 10), "rotation": 1}
	Levels.add_shaped(root, StaticBody2D.new(), "Log", CapsuleShape2D.new(), fallen)
	Levels.add_shaped(root, StaticBody2D.new(), "Ghost", box, {"position": Vector2(0, 70), "collision_layer": 2})
	var corner := [Vector2(100, 40), Vector2(160, 40), Vector2(160, 60), Vector2(125, 60), Vector2(100, 95)]
	Levels.add(Levels.add(root, StaticBody2D.new(), "Corner"), CollisionPolygon2D.new(), "Outline", {"polygon": corner})
	var client := await _serve(root, {"pixels_per_meter": 16, "collision_mask": 1})

	check_equal([client.world.arena.size, client.units.origin], [Vector2(24, 16), Vector2(-12, -8)])
	check_equal(client.world.arena.tiles.costs.count(DroverTiles.BLOCKED), 24 * 16 - 22 * 14)
	check_equal(client.world.arena.obstacles.size(), 8 + 5)
	var query := PhysicsPointQueryParameters2D.new()
	query.collision_mask = 1
	_compare(client, func(point: Vector2) -> bool:
		query.position = client.units.to_2d(point)
		return not get_viewport().world_2d.direct_space_state.intersect_point(query).is_empty()
	)


func test_the_server_has_a_3d_levels_footprints_where_godot_has_its_walls() -> void:
	var root := _add_root(Node3D.new())
	var slab := Levels.configure(BoxShape3D.new(), {"size": Vector3(30, 1, 20)})
	var beam := Levels.configure(BoxShape3D.new(), {"size": Vector3(10, 0.8, 2)})
	var ball := Levels.configure(SphereShape3D.new(), {"radius": 2})
	var drum := Levels.configure(CylinderShape3D.new(), {"radius": 1.5})
	Levels.add_shaped(root, StaticBody3D.new(), "Floor", slab, {"position": Vector3(0, -0.5, 0)})
	Levels.add_shaped(root, StaticBody3D.new(), "Lintel", beam, {"position": Vector3(0, 3, 0)})
	var tilted := {"position": Vector3(-8, 1, -6), "rotation": Vector3(0, 0.4, 0.6)}
	Levels.add_shaped(root, StaticBody3D.new(), "Ramp", beam, tilted)
	Levels.add_shaped(root, StaticBody3D.new(), "Dome", ball, {"position": Vector3(8, -1, 5)})
	Levels.add_shaped(root, StaticBody3D.new(), "Drum", drum, {"position": Vector3(8, 1, -5)})
	var fallen := {"position": Vector3(0, 1, 7), "rotation": Vector3(0, 1, PI / 2)}
	Levels.add_shaped(root, StaticBody3D.new(), "Log", CapsuleShape3D.new(), fallen)
	var corner := [Vector2(0, 0), Vector2(4, 0), Vector2(4, 1), Vector2(1, 1), Vector2(1, 4), Vector2(0, 4)]
	var upright := {"position": Vector3(-12.3, 1, 2.2), "rotation": Vector3(PI / 2, 0, 0)}
	var body := Levels.add(root, StaticBody3D.new(), "Corner", upright)
	Levels.add(body, CollisionPolygon3D.new(), "Outline", {"polygon": corner})
	var library := MeshLibrary.new()
	library.create_item(0)
	var block := Levels.configure(BoxShape3D.new(), {"size": Vector3(2, 2, 1)})
	library.set_item_shapes(0, [block, Transform3D().translated(Vector3(0, 0, 0.5))])
	var grid: GridMap = Levels.add(root, GridMap.new(), "Grid", {"mesh_library": library})
	grid.set_cell_item(Vector3i(0, 0, -3), 0)
	grid.set_cell_item(Vector3i(1, 0, 1), 0, grid.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI / 2)))
	var client := await _serve(root)

	check_equal([client.world.arena.size, client.units.origin], [Vector2(30, 20), Vector2(-15, -10)])
	var query := PhysicsPointQueryParameters3D.new()
	var ray := PhysicsRayQueryParameters3D.new()
	var space := get_viewport().world_3d.direct_space_state
	_compare(client, func(point: Vector2) -> bool:
		ray.from = client.units.to_3d(point, 1.8)
		ray.to = client.units.to_3d(point, 0.3)
		query.position = ray.from
		return space.intersect_point(query) or space.intersect_ray(ray)
	)


func test_a_triangle_mesh_becomes_walls_with_its_doorway_open() -> void:
	var root := _add_root(Node3D.new())
	Levels.add(root, CSGBox3D.new(), "Floor", {"size": Vector3(20, 0.2, 20), "use_collision": true})
	var wall := Levels.add(root, CSGBox3D.new(), "Wall", {"size": Vector3(20, 6, 1), "use_collision": true})
	var opening := {"size": Vector3(2, 4.4, 2), "operation": CSGShape3D.OPERATION_SUBTRACTION}
	Levels.add(wall, CSGBox3D.new(), "Door", opening)
	var hero := Levels.add(root, Node3D.new(), "Hero", {"position": Vector3(4, 0, -3)}) as Node3D
	add_client("127.0.0.1:1", {"auto_join": false}) # For the player node to find.
	Levels.add(hero, DroverPlayer3D.new(), "Player")
	var client := await _serve(root)
	check_near(client.player.position_3d, Vector3(4, 0, -3), 0.001)
	client.move_to(Vector3(4, 0, 3))
	await until(func() -> bool: return client.player.position_3d.z > -0.91)
	await snapshots(client, 3)
	check_near(client.player.position_3d, Vector3(4, 0, -0.9), 0.002)
	for place: Vector3 in [Vector3(0, 0, -1), Vector3(0, 0, 3)]:
		client.move_to(place)
		await until(func() -> bool: return client.player.position_3d.distance_to(place) < 0.01)


func test_markers_areas_and_paths_become_places_zones_and_paths() -> void:
	var root := _add_root(Node2D.new())
	Levels.add_room(root, Rect2i(-10, -10, 20, 20))
	Levels.add(root, Marker2D.new(), "Den", {"position": Vector2(-80, 48)})
	var box := Levels.configure(RectangleShape2D.new(), {"size": Vector2(64, 32)})
	Levels.add_shaped(root, Area2D.new(), "Old Shop", box, {"position": Vector2(64, 0)})
	var curve := Curve2D.new()
	for point: Vector2 in [Vector2(0, 0), Vector2(32, 0), Vector2(32, 32), Vector2(0, 0)]:
		curve.add_point(point)
	Levels.add(root, Path2D.new(), "Beat", {"curve": curve})
	var client := await _serve(root, {"pixels_per_meter": 16})
	await command(client, "pause")
	var id: int = (await command(client, "spawn", {"kind": "chaser", "at": "Den"})).agent
	check_near(await position_on_server(client, id), Vector2(5, 13), 0.001)
	var description: Dictionary = (await command(client, "describe")).description
	var zone: Dictionary = description.zones[0]
	check_equal([zone.name, DroverObstacle.new(zone.shape).bounds], ["Old Shop", Rect2(12, 9, 4, 2)])
	var points := [Vector2(10, 10), Vector2(12, 10), Vector2(12, 12)]
	check_equal(description.paths, [{"name": "Beat", "points": points, "loop": true}])


func test_each_node_that_cannot_be_exported_is_named() -> void:
	var root := Node2D.new()
	Levels.add_room(root, Rect2i(0, 0, 8, 8))
	Levels.add_shaped(root, StaticBody2D.new(), "Horizon", WorldBoundaryShape2D.new())
	var ledge := Levels.add_shaped(root, StaticBody2D.new(), "Ledge", RectangleShape2D.new())
	ledge.get_child(0).set(&"one_way_collision", true)
	Levels.add_shaped(root, RigidBody2D.new(), "Crate", RectangleShape2D.new())
	Levels.add_shaped(root, RigidBody2D.new(), "Ignored", RectangleShape2D.new()).add_to_group(&"drover_ignore")
	Levels.add_shaped(root, StaticBody2D.new(), "Unfinished", null)
	Levels.add_shaped(root, Area2D.new(), "Pond", CircleShape2D.new())
	Levels.add(root, Path2D.new(), "Nowhere")
	Levels.add(Levels.add(root, Marker2D.new(), "Spot"), Marker2D.new(), "Spot")
	Levels.add_shaped(root, StaticBody3D.new(), "Hills", HeightMapShape3D.new())
	var report := _add_level(root).export_map()
	check_equal(report.error, "")
	check_equal(Array(report.warnings), [
		"Horizon/Shape is left out, since a map has no WorldBoundaryShape2D.",
		"Ledge/Shape is left out, since the server has no one-way walls.",
		"Crate is left out, since it moves.",
		"Unfinished/Shape is left out, since it has no shape or fewer than three points.",
		"Pond is exported as the box round it, since a map's areas are rectangles.",
		"Nowhere has fewer than two points.",
		"Spot/Spot is left out, since another place has the same name.",
		"Hills/Shape is left out, since a HeightMapShape3D has no footprint.",
	])
	root.free()


func test_a_level_that_cannot_be_a_map_says_why() -> void:
	var root := Node2D.new()
	var level := _add_level(root)
	check_has(level.export_map().error, "has no tiles, static bodies or places")
	Levels.add_room(root, Rect2i(0, 0, 8, 8))
	level.pixels_per_meter = 0.01
	check_has(level.export_map().error, "12800 m or 12800 cells across, and the limit for each is 4096")
	level.pixels_per_meter = 16
	level.map_path = "level.txt"
	check_has(level.export_map().error, 'must name a .tmj file, and is "level.txt"')
	level.map_path = temporary("folder.tmj")
	write_file("folder.tmj/file", "")
	check_has(level.export_map().error, "folder.tmj cannot be written")
	root.free()


func test_a_server_with_another_world_is_warned_of() -> void:
	var root := _add_root(Node2D.new())
	_add_level(root, {"bounds": Rect2(0, 0, 8, 8)})
	await check_error("Is the server running", join.bind(start_server(OPEN_FIELD)))


func _add_root(root: Node) -> Node:
	add_child(root)
	return root


func _add_level(root: Node, properties := {}) -> DroverLevel:
	return Levels.add(root, DroverLevel.new(), "Level", properties.merged({"map_path": temporary("level.tmj")}))


## Exports the level, serves the scenario that the export writes, and joins.
func _serve(root: Node, properties := {}) -> DroverClient:
	for i in 3:
		await get_tree().physics_frame # Godot builds its bodies and meshes late.
	var report := _add_level(root, properties).export_map()
	check_equal([report.error, Array(report.warnings)], ["", []])
	return await join(start_server(report.scenario_path))


## Checks that the server's walls cover the same random points as Godot's.
func _compare(client: DroverClient, is_solid_in_godot: Callable) -> void:
	var arena := client.world.arena
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var solid := 0
	for i in SAMPLES:
		var point := Vector2(random.randf(), random.randf()) * arena.size
		var is_solid := _is_solid(arena, point)
		solid += int(is_solid)
		if is_solid != is_solid_in_godot.call(point):
			var gap := INF
			for wall in arena.get_fixed_walls(Rect2(point, Vector2.ZERO).grow(MARGIN)):
				gap = minf(gap, absf(wall.distance_to(point)))
			check(gap < MARGIN, "only %s has a wall at %s" % ["the server" if is_solid else "Godot", point])
	check(solid > SAMPLES * 0.03)


func _is_solid(arena: DroverArena, point: Vector2) -> bool:
	for obstacle in arena.obstacles:
		var is_in_circle := point.distance_to(obstacle.points[0]) < obstacle.radius
		if is_in_circle or Geometry2D.is_point_in_polygon(point, obstacle.points):
			return true
	return arena.tiles.is_blocked(int(point.x), int(point.y))
