extends "support/test_case.gd"
## Outages, against the real server through a relay.

const Relay := preload("support/relay.gd")
const State := DroverClient.State

var _server: Server
var _relay: Relay


func test_a_cut_link_gets_the_same_player_back() -> void:
	var client := await _join_through_relay()
	var id := client.world.player_id
	client.move_to(Vector2(53, 50))
	await until(func() -> bool: return client.player.position.x > 52.99)
	await snapshots(client, 4)
	var states := record(client.state_changed)
	var joins := record(client.joined)
	var replacements := record(client.world_replaced)
	_relay.cut()
	await until(func() -> bool: return joins and client.player)
	check_equal([states, joins, replacements], [[State.RECONNECTING, State.PLAYING], [true], []])
	check_equal(client.world.player_id, id)
	check_near(client.player.position, Vector2(53, 50), 0.01)


func test_a_silent_link_stalls_the_player_and_is_replaced() -> void:
	var client := await _join_through_relay()
	var stalls := record(client.stalled_changed)
	var joins := record(client.joined)
	_relay.silences_new_links = true
	_relay.set_silent(true)
	client.move_at(Vector2(1, 0))
	await until(func() -> bool: return client.is_stalled)
	var held := client.get_player_position()
	await get_tree().create_timer(0.2).timeout
	check_equal([client.get_player_position(), client.act(&"any")], [held, ERR_UNAVAILABLE])
	_relay.silences_new_links = false
	await until(func() -> bool: return joins and not client.is_stalled)
	check_equal([stalls, joins, client.state], [[true, false], [true], State.PLAYING])


func test_a_short_silence_keeps_the_connection() -> void:
	var client := await _join_through_relay()
	var joins := record(client.joined)
	_relay.silences_new_links = true
	_relay.set_silent(true)
	await until(func() -> bool: return client.is_stalled)
	_relay.set_silent(false)
	await until(func() -> bool: return not client.is_stalled)
	check_equal([joins, client.state], [[], State.PLAYING])


func test_a_lost_welcome_leaves_no_second_body() -> void:
	_start()
	var watcher := await join(_server)
	_relay.drops_replies = true
	var client := add_client(_relay.address)
	await until(func() -> bool: return watcher.get_agent_count() == 2)
	_relay.cut()
	_relay.drops_replies = false
	await until(func() -> bool: return client.player != null)
	check_equal((await command(watcher, "find_agents")).agents.total, 2)


func test_a_restarted_server_is_joined_again() -> void:
	_start()
	var client := await join(_server)
	var failures := record(client.connection_failed)
	var replacements := record(client.world_replaced)
	await _server.stop()
	await until(func() -> bool: return failures.size() >= 2)
	check_equal([client.state, client.problem.reason], [State.RECONNECTING, DroverProblem.Reason.SHUTTING_DOWN])
	_server.start_again()
	await until(func() -> bool: return replacements.size() == 1 and client.player)


func test_a_full_server_is_waited_for_and_a_freed_client_leaves() -> void:
	_server = start_server(OPEN_FIELD, ["--max-clients", "1"])
	var first := await join(_server, {"admin_token": ""})
	var second := add_client(_server.address)
	await until(func() -> bool: return second.problem != null)
	check_equal([second.problem.reason, second.state], [DroverProblem.Reason.SERVER_FULL, State.CONNECTING])
	first.free()
	await until(func() -> bool: return second.player != null)


func test_a_stored_secret_gets_a_suspended_player_back() -> void:
	_start()
	var first := await join(_server)
	var id := first.world.player_id
	first.suspend()
	var second := await join(_server, {"resume_secret": first.resume_secret})
	check_equal(second.world.player_id, id)
	second.leave()
	second.join()
	await until(func() -> bool: return second.player != null)
	check(second.world.player_id != id)


func test_no_server_is_reported_with_its_address() -> void:
	_start()
	await _server.stop()
	var client := add_client(_server.address, {"reconnect": false})
	var failures := record(client.connection_failed)
	await until(func() -> bool: return failures.size() == 1)
	check_has(client.problem.detail, "cannot connect to ws://%s/v1/play" % _server.address)
	check_equal(client.state, State.CLOSED)


func test_a_failure_that_nothing_listens_to_is_printed() -> void:
	_start()
	await _server.stop()
	var client := DroverClient.new()
	client.address = _server.address
	add_child(client)
	await check_error("is a server running there?", until.bind(func() -> bool: return client.problem != null))


func _start() -> void:
	_server = start_server(OPEN_FIELD)
	_relay = Relay.new(_server.port)
	add_child(_relay)


func _join_through_relay() -> DroverClient:
	_start()
	return await join(_server, {"address": _relay.address})
