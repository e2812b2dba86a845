extends "support/test_case.gd"
## The client node, against the real server.

const Reason := DroverProblem.Reason
const Relay := preload("support/relay.gd")

const ONE_WOLF := OPEN_FIELD + """
kinds.wolf = { max_speed = 6, behaviors = [{ type = "arrive", target = "player" }] }
spawns = [{ kind = "wolf", at = [40, 50] }]
"""
const GALLERY := """
world = { size = [100, 100], rules = "rules.lua", fog = true, values = { round = 3 } }
player = { team = 1, sight = 12, values.gold = { initial = 5, visible = "owner" } }
actions.echo = { rate = 50 }
spawns = [{ kind = "target", at = [58, 50] }, { kind = "target", at = [90, 50] }]

[kinds.target]
team = 2
values = { health = 50, plan = { initial = 7, visible = "team" } }
states = { up = {}, down = {} }
initial_state = "up"
"""
const GALLERY_RULES := """
function on_action(player, action, aim, data)
  drover.send { name = "unseen", at = { 5, 5 } }
  drover.send { name = action, at = aim, data = data }
  drover.say("<b>done</b>")
end
function on_call(name, data) return { sum = data.a + data.b } end
"""


func test_a_wolf_chases_and_catches_the_player() -> void:
	var server := start_server(ONE_WOLF)
	var client := add_client(server.address, {"player_name": "Ada"})
	var states := record(client.state_changed)
	var catches := record(client.caught)
	await until(func() -> bool: return not catches.is_empty() and client.world.player_names.size() == 1)
	var catch: DroverEvent = catches[0]
	check_equal(states, [DroverClient.State.CONNECTING, DroverClient.State.PLAYING])
	check_equal([catch.name, catch.data.agent_id, client.statistics.catches], [&"wolf", 1, 1])
	check_near(catch.position, Vector2(50, 50), 1.01)
	check_equal(client.world.player_names[client.world.player_id], "Ada")

	client.move_to(Vector2(50, 60))
	await until(func() -> bool: return client.get_agent(1).position.distance_to(Vector2(50, 60)) < 1)
	check_near(client.player.position, Vector2(50, 60), 0.001)
	check(client.statistics.round_trip > 0)


func test_prediction_slides_along_a_wall_as_the_server_does_on_a_slow_link() -> void:
	var server := start_server(OPEN_FIELD + "player.max_speed = 4\nobstacles = [{ wall = [[52, 0], [52, 100]] }]")
	var relay := Relay.new(server.port)
	relay.delay_ms = 50
	add_child(relay)
	var client := await join(server, {"address": relay.address})
	client.move_at(Vector2(100, 100))
	await until(func() -> bool: return client.player.position.y > 54)
	client.move_at(Vector2.ZERO)
	await snapshots(client, 20)
	check_near(client.player.position.x, 51.5, 0.002)
	check_near(await position_on_server(client, client.world.player_id), client.player.position, 0.003)
	check(client.statistics.round_trip >= 0.09)


func test_a_refusal_comes_with_its_reason() -> void:
	write_file("rules.lua", 'function on_admit(name) return false, "No " .. name .. " here" end')
	var server := start_server(OPEN_FIELD + 'world.rules = "rules.lua"')
	var client := add_client(server.address, {"player_name": "Eve"})
	var refusals := record(client.refused)
	await until(func() -> bool: return refusals.size() == 1)
	check_equal([client.problem.reason, client.problem.detail], [Reason.KICKED, "No Eve here"])
	check_equal([client.state, refusals[0]], [DroverClient.State.CLOSED, client.problem])


func test_a_kick_ends_the_session_and_empties_the_view() -> void:
	var client := await join(start_server(ONE_WOLF))
	var exits := record(client.agent_exited)
	client.command("kick", {"player": client.world.player_id, "reason": "cheating"})
	await until(func() -> bool: return client.state == DroverClient.State.CLOSED)
	check_equal([str(client.problem), exits.size(), client.get_agent_count()], ["KICKED: cheating", 2, 0])


func test_a_token_is_needed_and_may_be_fetched() -> void:
	var secret := ["--token-secret", "0123456789abcdef0123456789abcdef"]
	var server := start_server(OPEN_FIELD, secret)
	var stranger := add_client(server.address)
	await until(func() -> bool: return stranger.problem != null)
	check_equal([stranger.problem.reason, stranger.state], [Reason.UNAUTHORIZED, DroverClient.State.CLOSED])

	var token := Server.run(["token", "--subject", "ada"] + secret)
	var first := await join(server, {"admin_token": "", "token": token})
	var fetch := func() -> String:
		await get_tree().create_timer(0.2).timeout
		return token
	await join(server, {"admin_token": "", "token_provider": fetch})
	await until(func() -> bool: return first.state == DroverClient.State.CLOSED)
	check_equal(first.problem.reason, Reason.REPLACED)


func test_fog_hides_agents_and_private_values() -> void:
	write_file("rules.lua", GALLERY_RULES)
	var client := await join(start_server(GALLERY))
	var guest := await join(get_child(0), {"admin_token": ""})
	await until(func() -> bool: return guest.get_agent(1) and guest.get_agent(1).values and guest.player.values)
	check(guest.world.has_fog)
	check_equal(agents_of(guest, &"target").size(), 1)
	check_equal([guest.get_agent(1).values, guest.get_agent(1).team], [{&"health": 50.0}, 2])
	check_equal([guest.player.values, guest.player.team], [{&"gold": 5.0}, 1])

	var exits := record(guest.agent_exited)
	await command(client, "teleport", {"agent": 1, "to": Vector2(90, 90)})
	await command(client, "teleport", {"agent": 2, "to": Vector2(45, 50)})
	await until(func() -> bool: return guest.get_agent(2) and exits)
	check_equal([exits[0][0].id, exits[0][1]], [1, false])
	check_near(exits[0][0].position, Vector2(58, 50), 0.02)


func test_an_action_with_data_comes_back_as_a_custom_event() -> void:
	write_file("rules.lua", GALLERY_RULES)
	var client := await join(start_server(GALLERY), {"pixels_per_meter": 10})
	var events := record(client.custom_event)
	var messages := record(client.message_received)
	check_equal(client.act(&"echo", Vector2(530, 500), {"units": [4, 5], "text": "héllo"}), OK)
	await until(func() -> bool: return events and messages)
	var event: DroverEvent = events[0]
	check_equal([event.name, event.data], [&"echo", {"text": "héllo", "units": [4, 5]}])
	check_equal([event.position_2d, event.position_3d], [Vector2(530, 500), Vector3(53, 0, 50)])
	check_equal([events.size(), messages], [1, ["<b>done</b>"]])


func test_states_values_and_deaths_are_signalled() -> void:
	write_file("rules.lua", GALLERY_RULES)
	var client := await join(start_server(GALLERY))
	await until(func() -> bool: return client.get_agent(1) and client.get_agent(1).state and client.world.values)
	var target := client.get_agent(1)
	var states := record(client.agent_state_changed)
	var values := record(client.agent_value_changed)
	var world_values := record(client.world_value_changed)
	var exits := record(client.agent_exited)
	await command(client, "set_state", {"agent": 1, "state": "down"})
	await command(client, "set_value", {"agent": 1, "name": "health", "value": 20})
	await command(client, "set_value", {"name": "round", "value": 4})
	await until(func() -> bool: return states and values and world_values)
	check_equal([states, target.state], [[[target, &"up"]], &"down"])
	check_equal([values, world_values], [[[target, &"health", 20.0]], [[&"round", 4.0]]])
	await command(client, "despawn", {"agent": 1})
	await until(func() -> bool: return exits == [[target, true]])


func test_commands_are_answered_or_refused() -> void:
	write_file("rules.lua", GALLERY_RULES)
	var server := start_server(GALLERY)
	var admin := await join(server)
	check_equal((await command(admin, "call", {"name": "add", "data": '{"a": 1, "b": 2}'})).result, '{"sum":3}')
	var spawned := await command(admin, "spawn", {"kind": "target", "at": Vector2(50, 55), "values": {"health": 9}})
	var found := await command(admin, "find_agents", {"center": Vector2(50, 55), "radius": 1})
	check_equal([found.agents.agents[0].id, found.agents.agents[0]["values"].health], [spawned.agent, 9.0])
	check_has((await admin.command("spawn", {"kind": "dragon"})).error, "dragon")
	check_has((await admin.command("spwan")).error, 'command has no field "spwan"')
	var guest := await join(server, {"admin_token": ""})
	check_has((await guest.command("pause")).error, "admin")
	guest.leave()
	check_has((await guest.command("pause")).error, "has not joined")


func test_a_replaced_world_starts_afresh() -> void:
	var client := await join(start_server(ONE_WOLF))
	var old_wolf := client.get_agent(1)
	var replacements := record(client.world_replaced)
	await command(client, "load_scenario", {"toml": "world.size = [30, 20]"})
	await until(func() -> bool: return replacements.size() == 1 and client.player)
	check_equal([client.world.arena.size, client.player.position], [Vector2(30, 20), Vector2(15, 10)])
	check_equal([client.get_agent_count(), old_wolf.kind.name], [1, &"wolf"])


func test_doors_kinds_and_pauses_reach_the_client() -> void:
	var client := await join(start_server(OPEN_FIELD))
	var arena := client.world.arena
	await command(client, "add_obstacle", {"name": "gate", "wall": [[52, 40], [52, 60]]})
	await until(func() -> bool: return arena.obstacles.size() == 1)
	client.move_to(Vector2(54, 50))
	await until(func() -> bool: return client.player.position.x > 51.4)
	await snapshots(client, 3)
	check_near(client.player.position.x, 51.5, 0.002)
	await command(client, "set_door", {"name": "gate", "open": true})
	await until(func() -> bool: return client.player.position.x > 53.9 and arena.open_doors.size() == 1)

	await command(client, "define_kind", {"name": "cat", "settings": {"color": Color.RED}})
	await command(client, "spawn", {"kind": "cat", "at": [50, 45]})
	await until(func() -> bool: return agents_of(client, &"cat").size() == 1)
	check_equal(client.world.find_kind(&"cat").color, Color.RED)
	await command(client, "pause")
	await until(func() -> bool: return client.get_max_speed() == 0)


func test_a_spectator_sees_what_its_camera_covers() -> void:
	var rocks := 'kinds.rock = {}\nspawns = [{ kind = "rock", at = [10, 10] }, { kind = "rock", at = [90, 90] }]'
	var client := await join(start_server(OPEN_FIELD + rocks), {"spectator": true})
	check(not client.has_player())
	for id: int in [1, 2]:
		client.look_at_place(Vector3.ONE * (80 * id - 70), 5)
		await until(func() -> bool: return client.get_agent(id) and client.get_agent_count() == 1)


func test_on_a_short_budget_in_a_wrapping_world_the_view_ends_as_the_server_has_it() -> void:
	var scenario := """
		world = { size = [60, 60], edges = "wrap" }
		paths.line.points = [[10, 10], [50, 10]]
		obstacles = [{ circle = { center = [10, 10], radius = 2 }, path = "line" }]
		kinds.bird = { max_speed = 20, behaviors = [{ type = "wander" }] }
		spawns = [{ kind = "bird", count = 500, speed = 20 }]
	"""
	var client := await join(start_server(scenario, ["--client-budget", "6000"]))
	var circle := client.world.arena.obstacles[0]
	client.move_at(Vector2(1000, 0))
	await until(func() -> bool: return client.statistics.deferred > 0 and client.player.position.x < 20)
	await command(client, "pause")
	await until(func() -> bool: return client.statistics.deferred == 0 and client.get_max_speed() == 0)
	await snapshots(client, 30)
	var found := await command(client, "find_agents", {"center": client.get_player_position(), "radius": 44})
	check(found.agents.total > 300)
	for agent: Dictionary in found.agents.agents:
		check_near(client.get_agent(agent.id).position, agent.position, 0.02)
	check_near(circle.points[0], Vector2(10 + pingpong(2 * found.tick / 60.0, 40), 10), 0.001)


func test_a_welcome_of_several_megabytes_arrives_whole() -> void:
	var rows := PackedStringArray(["type octile", "height 2048", "width 2048", "map"])
	for y in 2048:
		rows.append("@.".repeat(1024) if y % 2 == 0 else ".".repeat(2048))
	write_file("pillars.map", "\n".join(rows))
	var server := start_server('world.map = "pillars.map"')
	var client := await join(server)
	var tiles := client.world.arena.tiles
	check(client.statistics.bytes_in > 4_000_000)
	check_equal(tiles.costs.count(DroverTiles.BLOCKED), 1024 * 1024)
	check(tiles.is_blocked(2046, 2046) and not tiles.is_blocked(2047, 2046))

	var small := add_client(server.address, {"max_message_mib": 1})
	await until(func() -> bool: return small.problem != null)
	check_has(small.problem.detail, "raise the client's max_message_mib")
	check_equal(small.state, DroverClient.State.CLOSED)


func test_tls_works_with_a_trusted_certificate_and_fails_without() -> void:
	var key := Crypto.new().generate_rsa(2048)
	var certificate := Crypto.new().generate_self_signed_certificate(
			key, "CN=localhost,O=Drover,C=XX", "20200101000000", "20991231000000"
	)
	key.save(temporary("key.pem"))
	certificate.save(temporary("certificate.pem"))
	var options := ["--tls-cert", temporary("certificate.pem"), "--tls-key", temporary("key.pem")]
	var server := start_server(ONE_WOLF, options)
	var address := "wss://localhost:%d" % server.port
	var client := await join(server, {"address": address, "trusted_certificate": certificate})
	await until(func() -> bool: return client.statistics.catches > 0)

	var doubter := add_client(address, {"reconnect": false})
	await check_error("TLS handshake error", until.bind(func() -> bool: return doubter.problem != null))
	check_has(doubter.problem.detail, "a certificate that this client trusts")


func test_bad_arguments_are_named() -> void:
	write_file("rules.lua", GALLERY_RULES)
	var client := await join(start_server(GALLERY))
	await check_error('no action "fly"; it has echo', client.act.bind(&"fly"))
	await check_error("3002 bytes of JSON, and the limit is 2048", client.act.bind(&"echo", null, "x".repeat(3000)))
	await check_error("The velocity must be a finite Vector2 or Vector3", client.move_at.bind(Vector2(NAN, 0)))
	await check_error("The place must be a finite Vector2 or Vector3, and is 5", client.move_to.bind(5))
	await check_error("The radius must be 0 or more", client.look_at_place.bind(Vector2.ZERO, -1))
	client.address = "no address"
	await check_error('"no address" is no address', client.join)
	client.player_name = "é".repeat(33)
	await check_error("The name has 66 bytes", client.join)
	await snapshots(client, 2)
	check_equal(client.state, DroverClient.State.PLAYING)


func test_a_handler_may_leave_in_the_middle_of_a_frame() -> void:
	var server := start_server(ONE_WOLF)
	for signal_name: StringName in [&"joined", &"agent_entered", &"caught"]:
		var client := add_client(server.address)
		var states := record(client.state_changed)
		client.connect(signal_name, client.leave.unbind(1))
		await until(func() -> bool: return states.has(DroverClient.State.CLOSED))
		await get_tree().process_frame
		check_equal([client.get_agent_count(), client.problem], [0, null])
