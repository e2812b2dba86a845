extends "support/test_case.gd"
## Both demos, with no window.

const CROWD := "res://demos/crowd/crowd"


func test_horde_shows_zombies_and_shots() -> void:
	var demo := _open("res://demos/horde/horde.tscn", start_server("horde"))
	var client: DroverClient = demo.get_node(^"DroverClient")
	var crowd: DroverCrowd2D = demo.get_node(^"DroverCrowd2D")
	var events := record(client.custom_event)
	await until(func() -> bool: return client.player != null)
	var place := client.player.position + Vector2(4, 0)
	var id: int = (await command(client, "spawn", {"kind": "zombie", "at": place})).agent
	await until(func() -> bool: return crowd.get_agent_node(client.get_agent(id)) != null)
	client.act(&"shoot", client.get_agent(id).position_2d)
	client.act(&"blast")
	await until(func() -> bool: return events.size() == 2 and not client.get_agent(id))


func test_the_crowd_has_thousands_in_view() -> void:
	var server := start_server(ProjectSettings.globalize_path(CROWD + ".toml"), ["--client-budget", "256000"])
	var client: DroverClient = _open(CROWD + ".tscn", server).get_node(^"DroverClient")
	await until(func() -> bool: return client.get_agent_count() == 4001)
	check_equal(client.act(&"shove"), OK)


func test_the_crowds_map_is_that_of_its_scene() -> void:
	var demo := (load(CROWD + ".tscn") as PackedScene).instantiate()
	var level: DroverLevel = demo.get_node(^"DroverLevel")
	demo.get_node(^"DroverClient").set(&"auto_join", false)
	add_child(demo)
	await get_tree().create_timer(0.1).timeout # Godot builds CSG meshes late.
	var bounds := level.bounds
	level.map_path = temporary("crowd.tmj")
	check_equal(Array(level.export_map().warnings), [])
	check_equal(level.bounds, bounds)
	var saved := Server.run(["map", ProjectSettings.globalize_path(CROWD + ".tmj"), "--json"])
	check_has(saved, "blocked_cells")
	var fresh := Server.run(["map", level.map_path, "--json"])
	check(fresh == saved, "crowd.tmj is out of date; save crowd.tscn in the editor")


func _open(path: String, server: Server) -> Node:
	var demo := (load(path) as PackedScene).instantiate()
	var client: DroverClient = demo.get_node(^"DroverClient")
	client.address = server.address
	client.admin_token = Server.ADMIN_TOKEN
	add_child(demo)
	return demo
