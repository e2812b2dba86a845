extends "support/test_case.gd"
## The crowd nodes and the debug overlay, against the real server.

const Puppet := preload("support/puppet.gd")

const ZOO := OPEN_FIELD + """
kinds.rock = { color = "#ff0000" }
kinds.wolf = { values.health = 5, states = { calm = {}, wild = { color = "#00ff00" } }, initial_state = "calm" }
spawns = [
  { kind = "rock", at = [40, 50], heading = 90 }, { kind = "rock", at = [41, 50] }, { kind = "rock", at = [42, 50] },
  { kind = "wolf", at = [30, 40], velocity = [0, 0.25] },
]
"""


func test_a_scene_follows_its_agent_is_told_of_changes_and_is_used_again() -> void:
	var client := await join(start_server(ZOO), {"pixels_per_meter": 10})
	var crowd := DroverCrowd2D.new()
	crowd.position = Vector2(7, 7)
	crowd.scenes = {&"wolf": _pack(Puppet.new())}
	add_child(crowd)
	await until(func() -> bool: return client.get_agent(4).state == &"calm")
	await client.updated
	var wolf := client.get_agent(4)
	var puppet := crowd.get_agent_node(wolf) as Puppet
	check_near(puppet.global_position, wolf.position * 10, 0.001)
	check_near(Vector2(puppet.rotation, puppet.speed), Vector2(PI / 2, 0.25), 0.001)

	await command(client, "set_state", {"agent": 4, "state": "wild"})
	await until(func() -> bool: return puppet.calls.has("wild 5"))
	await command(client, "despawn", {"agent": 4})
	await until(func() -> bool: return puppet.calls.has("died 4"))
	check(puppet.visible, "it asked to stay")
	await until(func() -> bool: return not puppet.visible)
	var id: int = (await command(client, "spawn", {"kind": "wolf", "at": [60, 60]})).agent
	await until(func() -> bool: return puppet.calls.has("enter %d" % id))
	check_equal([puppet.visible, puppet.global_position], [true, Vector2(600, 600)])

	puppet.queue_free()
	await snapshots(client, 2)
	check_equal(crowd.get_agent_node(client.get_agent(id)), null)


func test_a_2d_multimesh_has_each_agent_of_its_kind() -> void:
	var client := await join(start_server(ZOO), {"pixels_per_meter": 10})
	client.units.origin = Vector2(-50, -50)
	var crowd := DroverCrowd2D.new()
	crowd.draw_other_kinds = false
	crowd.textures = {&"rock": GradientTexture2D.new()}
	add_child(crowd)
	await client.updated
	check_equal(crowd.get_child_count(), 1)
	var multimesh := (crowd.get_child(0) as MultiMeshInstance2D).multimesh
	var expected := [
		Transform2D(PI / 2, Vector2(-100, 0)), Transform2D(0, Vector2(-90, 0)), Transform2D(0, Vector2(-80, 0)),
	]
	_check_instances_2d(multimesh, expected)
	await command(client, "despawn", {"agent": 2})
	await until(func() -> bool: return multimesh.visible_instance_count == 2)
	_check_instances_2d(multimesh, [expected[0], expected[2]])
	await command(client, "spawn", {"kind": "rock", "count": 200, "area": [40, 40, 20, 20]})
	await until(func() -> bool: return multimesh.visible_instance_count == 202)
	client.leave()
	await client.updated
	check_equal(multimesh.visible_instance_count, 0)


func test_a_3d_multimesh_and_a_3d_scene_face_the_heading_with_minus_z() -> void:
	var client := await join(start_server(ZOO))
	var crowd := DroverCrowd3D.new()
	crowd.position.y = 2
	crowd.draw_other_kinds = false
	crowd.scenes = {&"rock": _pack(Node3D.new())}
	crowd.meshes = {&"wolf": BoxMesh.new()}
	add_child(crowd)
	await command(client, "set_state", {"agent": 4, "state": "wild"})
	await until(func() -> bool: return client.get_agent(4).state == &"wild")
	await client.updated
	var rock := crowd.get_agent_node(client.get_agent(1))
	check_near(rock.global_position, Vector3(40, 2, 50), 1e-4)
	check_near(-rock.global_basis.z, Vector3(0, 0, 1), 1e-4)

	var instance: MultiMeshInstance3D = crowd.find_children("*", "MultiMeshInstance3D", false, false)[0]
	var b := instance.multimesh.buffer
	var basis := Basis(Vector3(b[0], b[4], b[8]), Vector3(b[1], b[5], b[9]), Vector3(b[2], b[6], b[10]))
	check(basis.is_equal_approx(rock.global_basis), "the wolf heads the same way as the rock")
	var place := instance.global_transform * Vector3(b[3], b[7], b[11])
	check_near(place, client.get_agent(4).position_3d + Vector3.UP * 2, 1e-4)
	check_equal([Color(b[12], b[13], b[14]), b[17], b[19]], [Color.GREEN, 1.0, 0.25])


func test_other_kinds_get_figures_but_a_followed_player_does_not() -> void:
	var client := await join(start_server(ZOO))
	var crowd := DroverCrowd2D.new()
	add_child(crowd)
	check_equal(crowd.get_child_count(), 3)
	var character := Node2D.new()
	character.add_child(DroverPlayer2D.new())
	add_child(character)
	await command(client, "restart")
	await snapshots(client, 3)
	check_equal(crowd.get_child_count(), 2)


func test_bad_settings_have_warnings_and_errors() -> void:
	var crowd := DroverCrowd3D.new()
	crowd.scenes = {&"wolf": _pack(Node2D.new())}
	check_equal(Array(crowd._get_configuration_warnings()), ['The root of the scene for "wolf" must be a Node3D.'])
	await check_error("needs a DroverClient, and the scene tree has none", add_child.bind(crowd))
	await check_error("must be a child of the Node2D", add_child.bind(DroverPlayer2D.new()))


func test_a_misspelt_kind_is_warned_of() -> void:
	await join(start_server(ZOO))
	var crowd := DroverCrowd3D.new()
	crowd.meshes = {&"Rocks": BoxMesh.new()}
	await check_error('"Rocks", which is no kind; did you mean "rock"?', add_child.bind(crowd))


func test_the_overlay_has_the_servers_walls_and_figures() -> void:
	var client := await join(start_server(OPEN_FIELD + "obstacles = [{ wall = [[52, 40], [55, 60]] }]"))
	var overlay := DroverDebugOverlay.new()
	overlay.reach = 20
	add_child(overlay)
	check_equal(overlay.get_lines().slice(0, 2), PackedVector2Array([Vector2(52, 40), Vector2(55, 60)]))
	await command(client, "remove_obstacle", {"index": 0})
	await until(func() -> bool: return not overlay.get_lines().has(Vector2(52, 40)))
	await until(func() -> bool: return "round trip" in overlay.get_figures() and "in 0.0" not in overlay.get_figures())


func _pack(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


func _check_instances_2d(multimesh: MultiMesh, expected: Array) -> void:
	check_equal(multimesh.visible_instance_count, expected.size())
	for i in multimesh.visible_instance_count:
		var b := multimesh.buffer.slice(16 * i)
		var found := Transform2D(Vector2(b[0], b[4]), Vector2(b[1], b[5]), Vector2(b[3], b[7]))
		check(expected.any(found.is_equal_approx), "no agent is at %s" % found)
