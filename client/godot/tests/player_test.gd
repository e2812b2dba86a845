extends "support/test_case.gd"
## The player nodes, against the real server on a slow link.

const Relay := preload("support/relay.gd")

const YARD := OPEN_FIELD + "player.max_speed = 4\nobstacles = [{ wall = [[53, 0], [53, 100]] }]"

var _client: DroverClient
var _character: Node
## What the game adds to the character's position each second.
var _velocity: Variant


func _physics_process(delta: float) -> void:
	if _velocity:
		_character.set(&"position", _character.get(&"position") + _velocity * delta)


func test_a_2d_character_starts_at_the_spawn_and_stops_at_the_servers_wall() -> void:
	var character := Node2D.new()
	var player := DroverPlayer2D.new()
	player.send_rotation = true
	await _start(character, player)
	check_equal([character.position, player.max_speed], [Vector2(500, 500), 40.0])
	character.rotation = -2
	_velocity = Vector2(30, 0)
	await until(func() -> bool: return character.position.x > 524.9)
	await snapshots(_client, 8)
	await _stop()
	check_near(character.position, Vector2(525, 500), 0.02)
	var agent: Dictionary = (await command(_client, "explain", {"agent": 1})).explanation.agent
	check_near(agent.position, Vector2(52.5, 50), 0.002)
	check_near(angle_difference(agent.heading, -2), 0, 0.001)


func test_a_character_that_is_too_fast_is_held_to_the_players_speed() -> void:
	var character := Node2D.new()
	await _start(character, DroverPlayer2D.new())
	var first_step := Engine.get_physics_frames()
	_velocity = Vector2(0, 4000)
	await snapshots(_client, 10)
	var seconds := (Engine.get_physics_frames() - first_step) / 60.0
	check(character.position.y > 500 and character.position.y <= 500 + 40 * (seconds + 0.06))
	await _stop()
	check_near(await position_on_server(_client, 1), character.position / 10, 0.003)


func test_a_3d_character_is_teleported_while_it_runs_and_keeps_its_height() -> void:
	var character := Node3D.new()
	character.position.y = 1.5
	await _start(character, DroverPlayer3D.new())
	var landings: Array[Vector3] = []
	_client.teleported.connect(func() -> void: landings.append(character.position))
	_velocity = Vector3(0, 0, 3)
	await snapshots(_client, 4)
	await command(_client, "teleport", {"agent": 1, "to": Vector2(10, 10)})
	await until(func() -> bool: return landings.size() == 1)
	check_near(landings[0], Vector3(10, 1.5, 10), 0.001)
	await snapshots(_client, 4)
	await _stop()
	check(character.position.z > 10 and character.position.x == 10)
	check_near(await position_on_server(_client, 1), Vector2(10, character.position.z), 0.003)


func test_a_knock_carries_a_running_character_its_whole_distance() -> void:
	var character := Node3D.new()
	await _start(character, DroverPlayer3D.new())
	var knocks := record(_client.knocked)
	_velocity = Vector3(0, 0, 2)
	# It is carried impulse / mass * fade_time metres.
	await command(_client, "impulse", {"agent": 1, "impulse": Vector2(-10, 0)})
	await until(func() -> bool: return character.position.x < 45.1)
	await _stop()
	check_near(character.position.x, 45, 0.1)
	check_near(await position_on_server(_client, 1), Vector2(character.position.x, character.position.z), 0.1)
	check_equal(knocks.size(), 1)
	check_near((knocks[0] as Vector2).normalized(), Vector2.LEFT, 0.001)


func test_a_rooted_character_is_put_back_where_the_server_has_it() -> void:
	var character := Node2D.new()
	var player := DroverPlayer2D.new()
	await _start(character, player)
	_velocity = Vector2(0, 40)
	await snapshots(_client, 4)
	await command(_client, "set_speed", {"agent": 1, "scale": 0})
	await until(func() -> bool: return player.max_speed == 0)
	var rooted := await position_on_server(_client, 1)
	await until(func() -> bool: return character.position.distance_to(rooted * 10) < 0.03)


func _start(character: Node, player: Node) -> void:
	var server := start_server(YARD)
	var relay := Relay.new(server.port)
	relay.delay_ms = 40
	add_child(relay)
	_character = character
	character.add_child(player)
	_client = add_client(relay.address, {"admin_token": Server.ADMIN_TOKEN, "pixels_per_meter": 10})
	add_child(character)
	await until(func() -> bool: return _client.player != null)


## Stops the character, and waits for the server to catch up and any correction to fade.
func _stop() -> void:
	_velocity = null
	await snapshots(_client, 20)
