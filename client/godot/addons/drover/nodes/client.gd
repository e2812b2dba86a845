@tool
@icon("../icons/client.svg")
class_name DroverClient
extends Node
## A connection to a Drover server.
##
## It joins, keeps the agents in view, predicts its own player, and comes back as the same player
## after a lost link. [DroverCrowd2D], [DroverPlayer2D] and their 3D twins find it by themselves.
## [br][br]A method that takes a place or a velocity takes it as your scene has it: a [Vector2] in
## pixels, or a [Vector3].
## [codeblock]
## func _ready() -> void:
##     client.caught.connect(func(event: DroverEvent) -> void: print("A ", event.name, "!"))
##
## func _unhandled_input(event: InputEvent) -> void:
##     if event.is_action_pressed("shoot"):
##         client.act("shoot", get_global_mouse_position())
## [/codeblock]

## Emitted on joining, on coming back, and when the server replaces its world. [member world] is
## then a new object. [param resumed] is true if the client got its old player back.
signal joined(resumed: bool)
## Emitted after [signal joined] if the world is not the one that the client was in before.
signal world_replaced
## Emitted when the server has refused or kicked the client, which does not try again.
## If nothing is connected to this signal, the client prints a warning.
signal refused(problem: DroverProblem)
## Emitted when the link is lost, and after each try that fails. [member state] says what follows.
## If nothing is connected to this signal, the client prints a warning for each new cause.
signal connection_failed(problem: DroverProblem)
## Emitted when [member state] has changed.
signal state_changed(state: State)
## Emitted when [member is_stalled] has changed.
signal stalled_changed(is_stalled: bool)
## Emitted when an agent has come into view.
signal agent_entered(agent: DroverAgent)
## Emitted when an agent has left the view, or has [param died].
signal agent_exited(agent: DroverAgent, died: bool)
## Emitted when the state, values, team or owner of an agent in view have arrived or changed.
signal agent_changed(agent: DroverAgent)
## Emitted when an agent in view has gone from [param old_state] to [member DroverAgent.state].
signal agent_state_changed(agent: DroverAgent, old_state: StringName)
## Emitted when a value of an agent in view has arrived or changed.
signal agent_value_changed(agent: DroverAgent, value_name: StringName, value: float)
## Emitted when one of the world's own values has arrived or changed.
signal world_value_changed(value_name: StringName, value: float)
## Emitted when an NPC begins to touch this client's player.
signal caught(event: DroverEvent)
## Emitted when the game has teleported this client's player.
signal teleported
## Emitted when the game has knocked this client's player, with a velocity in metres a second.
signal knocked(velocity: Vector2)
## Emitted when the rules or an admin have something to say. Show it as plain text.
signal message_received(text: String)
## Emitted for [code]drover.send[/code], when the moment of the event is drawn.
signal custom_event(event: DroverEvent)
## Emitted for every event, with the fields of event.proto. An admin that has subscribed gets all.
signal event_received(event: Dictionary)
## Emitted each frame, once the agents are where they should be drawn.
signal updated

## Where the client stands with the server.
enum State {
	CLOSED, ## It has not started, has left, or has been refused.
	CONNECTING, ## It is trying to join for the first time.
	PLAYING, ## It has joined.
	RECONNECTING, ## It has lost the link, and is trying to get its player back.
}

const Controls := preload("../session/controls.gd")
const JsonData := preload("../wire/json_data.gd")
const Options := preload("../session/options.gd")
const PendingCommands := preload("../session/pending_commands.gd")
const Poses := preload("../world/poses.gd")
const Protocol := preload("../wire/protocol.gd")
const Reconnector := preload("../session/reconnector.gd")
const Session := preload("../session/session.gd")
const Socket := preload("../session/socket.gd")
const View := preload("../session/view.gd")

## The group that every client is in while the game runs.
const GROUP := &"drover_clients"

## HOST:PORT, or a ws:// or wss:// URL. For TLS, use wss://.
@export var address := "127.0.0.1:7777":
	set(value):
		address = value
		update_configuration_warnings()
## The name that other players see, of at most 64 bytes.
@export var player_name := "":
	set(value):
		player_name = value
		update_configuration_warnings()
## Whether to join as soon as the scene is ready. If not, call [method join].
@export var auto_join := true
## Whether to try again after a failure that a later try may not meet.
@export var reconnect := true
## A spectator has a camera and no body. See [method look_at_place].
@export var spectator := false
## The scale of a 2D scene. A [DroverLevel] in the running scene sets this to its own.
@export_range(1, 256, 0.01, "or_greater", "suffix:px/m") var pixels_per_meter := 32.0:
	set(value):
		pixels_per_meter = value
		units.pixels_per_meter = value

@export_group("Security")
## A join token, for a server that asks for one. See also [member token_provider].
@export var token := ""
## For wss://, the certificate to trust in place of the system's, as for a self-signed server.
@export var trusted_certificate: X509Certificate:
	set(value):
		trusted_certificate = value
		update_configuration_warnings()
## The largest message that the client takes. The largest is the first, which has the map.
@export_range(1, 256, 1, "suffix:MiB") var max_message_mib := 16

## If set, it is called before each connection, and returns the join token. It may be a coroutine.
## Use it for tokens that expire, since a reconnection needs one that is still good.
var token_provider := Callable()
## Lets the client send commands. It is not exported, so that it is never saved into a game.
var admin_token := ""
## Gets the same player back within 30 seconds. To survive a restart of the game, store it after
## [method suspend], and set it before [method join].
var resume_secret: PackedByteArray:
	get:
		return _options.resume_secret
	set(value):
		_options.resume_secret = value
## Converts between the server's coordinates and the scene's.
var units := DroverUnits.new()
## Round trip, bytes and counts.
var statistics := DroverStatistics.new()
## Read only.
var state := State.CLOSED
## Why the last connection ended, or null while playing. Read only.
var problem: DroverProblem
## Whether the server has not answered for a second. The player then stands still. Read only.
var is_stalled := false
## Null until the first [signal joined]. Read only.
var world: DroverWorld
## This client's own agent, or null if it has none in view.
var player: DroverAgent:
	get:
		return get_agent(world.player_id) if world else null

var _options := Options.new()
var _reconnector: Reconnector
var _session: Session
var _view: View
var _commands := PendingCommands.new()


func _enter_tree() -> void:
	if not Engine.is_editor_hint():
		add_to_group(GROUP)


func _ready() -> void:
	set_process(not Engine.is_editor_hint())
	if Engine.is_editor_hint():
		return
	# The server drops a client that stops answering, so a paused game must go on polling.
	if process_mode == PROCESS_MODE_INHERIT:
		process_mode = PROCESS_MODE_ALWAYS
	if process_priority == 0:
		process_priority = -1
	if auto_join:
		_join_if_closed.call_deferred() # The scene's own _ready may still set the address.


func _process(_delta: float) -> void:
	if _reconnector:
		var reconnector := _reconnector # A handler of a signal may let go of it.
		reconnector.update(_now)
	var was_stalled := is_stalled
	is_stalled = state == State.PLAYING and _session.is_stalled
	if is_stalled != was_stalled:
		stalled_changed.emit(is_stalled)
	updated.emit()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _reconnector:
		_reconnector.stop(true)


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := _find_faults()
	if trusted_certificate and Socket.play_url(address).begins_with("ws:"):
		warnings.append("The trusted certificate is used only if the address starts with wss://.")
	return warnings


## Returns the client that a node should use: [param chosen], or else the first in the scene tree.
## If there is none, it reports an error and returns null.
static func find_for(node: Node, chosen: DroverClient) -> DroverClient:
	var client: DroverClient = chosen if chosen else node.get_tree().get_first_node_in_group(GROUP)
	if not client:
		push_error("%s needs a DroverClient, and the scene tree has none." % node.get_path())
	return client


## Starts to connect, after leaving any server that the client is on. Fails if [member address] or
## [member player_name] cannot be used.
func join() -> Error:
	var faults := _find_faults()
	if faults:
		return _fail(ERR_INVALID_PARAMETER, " ".join(faults))
	leave()
	_options.player_name = player_name
	_options.admin_token = admin_token
	_options.is_spectator = spectator
	_options.join_key = OS.get_entropy(16)
	_options.units = units
	_options.statistics = statistics
	_reconnector = Reconnector.new(_options, _open_socket.bind(Socket.play_url(address)), reconnect)
	_reconnector.welcomed.connect(_on_welcomed)
	_reconnector.interrupted.connect(_on_interrupted)
	problem = null
	_set_state(State.CONNECTING)
	return OK


## Gives up the player, and disconnects. Freeing the client does the same.
func leave() -> void:
	if state != State.CLOSED:
		resume_secret = PackedByteArray()
		_close(true)


## Disconnects, and leaves the player in the world for [method join] to get back.
func suspend() -> void:
	_close(false)


## Returns every agent in view.
func get_agents() -> Array[DroverAgent]:
	if not _view:
		return []
	return _view.agents.values()


## Returns how many agents are in view.
func get_agent_count() -> int:
	return _view.agents.size() if _view else 0


## Returns null if no agent in view has that id.
func get_agent(id: int) -> DroverAgent:
	return _view.agents.get(id) if _view else null


## Returns where the player should be drawn, or a spectator's camera, in the server's metres.
func get_player_position() -> Vector2:
	return _session.get_position() if _session else Vector2.ZERO


## Returns how many metres a second the player may move now. It is 0 without a player.
func get_max_speed() -> float:
	return _session.player.prediction.get_max_speed() * world.time_rate if has_player() else 0.0


## Returns whether the client has a player, which it keeps while it is reconnecting.
func has_player() -> bool:
	return _session != null and _session.player != null


## Returns the columns from which a crowd draws its agents, or null before the first world.
func get_poses() -> Poses:
	return _view.poses if _view else null


## Keeps the player moving at this velocity, or as near as its speed allows.
func move_at(velocity: Variant) -> void:
	if _check_vector(velocity, "The velocity"):
		_options.controls.mode = Controls.Mode.VELOCITY
		_options.controls.velocity = units.vector_from_scene(velocity)


## Has the player run straight to a place, and stop there.
func move_to(place: Variant) -> void:
	if _check_vector(place, "The place"):
		_options.controls.mode = Controls.Mode.DESTINATION
		_options.controls.destination = units.from_scene(place)


## Moves the player by as much of [param step] as its speed allows in [param delta] seconds.
## [DroverPlayer2D] and [DroverPlayer3D] call this for you.
func move_by(step: Variant, delta: float) -> void:
	if _check_vector(step, "The step"):
		_options.controls.mode = Controls.Mode.STEPS
		if state == State.PLAYING and has_player():
			_session.player.step(units.vector_from_scene(step), delta)


## Turns the player to a heading in radians, whichever way it moves. With [constant @GDScript.NAN]
## the player faces the way that it moves, as it does at first.
func face(heading: float) -> void:
	_options.controls.heading = wrapf(heading, -PI, PI) if is_finite(heading) else NAN


## Moves a spectator's camera. [param radius] is in metres, and 0 leaves the radius as it is.
func look_at_place(place: Variant, radius := 0.0) -> void:
	if not radius >= 0:
		_fail(ERR_INVALID_PARAMETER, "The radius must be 0 or more, and is %s." % radius)
	elif _check_vector(place, "The place"):
		_options.controls.camera_center = units.from_scene(place)
		_options.controls.camera_radius = radius


## Does one of [member DroverWorld.actions], aimed at a place, or by default at the player. The
## rules get [param data] as JSON. Hits are judged against what is on the screen.
## [br]Returns [constant ERR_UNAVAILABLE] if the client has no player now, or is stalled.
func act(action: StringName, aim: Variant = null, data: Variant = null) -> Error:
	if aim != null and not _check_vector(aim, "The aim"):
		return ERR_INVALID_PARAMETER
	if state != State.PLAYING or is_stalled or not has_player():
		return ERR_UNAVAILABLE
	if not world.actions.has(action):
		var known := ", ".join(world.actions.keys()) if world.actions else "none"
		var missing := 'The world has no action "%s"; it has %s.' % [action, known]
		return _fail(ERR_DOES_NOT_EXIST, missing)
	var text := JsonData.stringify(data)
	var size := text.to_utf8_buffer().size()
	if size > Protocol.MAX_ACTION_DATA_BYTES:
		var fault := 'The data of "%s" is %d bytes of JSON, and the limit is %d.'
		return _fail(ERR_INVALID_DATA, fault % [action, size, Protocol.MAX_ACTION_DATA_BYTES])
	var point := get_player_position() if aim == null else units.from_scene(aim)
	_session.act(action, point, text, _now())
	_reconnector.flush()
	return OK


## Sends an admin's command, and waits for the reply. The names are those of command.proto and
## reply.proto, and places are in the server's metres. The reply's [code]error[/code] is empty if
## the command was carried out.
## [codeblock]
## var reply := await client.command("spawn", {"kind": "wolf", "at": Vector2(10, 20)})
## print(reply.error if reply.error else reply.agent)
## [/codeblock]
func command(command_name: String, fields := {}) -> Dictionary:
	if state != State.PLAYING:
		return PendingCommands.failure("the client has not joined a server")
	var id := _commands.next_id()
	var fault := _session.send({"command": {"id": id, command_name: fields}})
	if fault:
		return PendingCommands.failure(fault)
	_reconnector.flush()
	return await _commands.expect(id)


## Starts a replay that has reached its end once more, for all who watch it.
func watch_again() -> void:
	if state == State.PLAYING:
		_session.send({"watch_again": {}})


func _join_if_closed() -> void:
	if auto_join and state == State.CLOSED:
		join()


func _find_faults() -> PackedStringArray:
	var faults := PackedStringArray()
	if not Socket.play_url(address):
		faults.append('"%s" is no address; give HOST:PORT, or a ws:// or wss:// URL.' % address)
	var size := player_name.to_utf8_buffer().size()
	if size > Protocol.MAX_NAME_BYTES:
		faults.append("The name has %d bytes; the limit is %d." % [size, Protocol.MAX_NAME_BYTES])
	return faults


func _open_socket(url: String) -> Socket:
	if not token_provider.is_valid():
		_options.token = token
	elif not _options.is_fetching_token:
		_fetch_token()
	return Socket.new(url, trusted_certificate, max_message_mib)


func _fetch_token() -> void:
	_options.is_fetching_token = true
	var fetched: Variant = await token_provider.call()
	_options.is_fetching_token = false
	_options.token = fetched if fetched is String else ""
	if fetched is not String:
		_fail(ERR_INVALID_DATA, "token_provider must return a String, and returned %s." % [fetched])


func _close(leaves: bool) -> void:
	if _reconnector:
		_reconnector.stop(leaves)
	_reconnector = null
	_session = null
	_drop_view()
	_commands.fail_all("the connection was closed")
	_set_state(State.CLOSED)


func _drop_view() -> void:
	var view := _view
	_view = null
	if view:
		view.clear()


func _on_welcomed(resumed: bool) -> void:
	var session := _reconnector.session
	var is_new_session := session != _session
	var is_replaced := world != null and not resumed and _is_other_world(session.world)
	_drop_view()
	if not _reconnector or _reconnector.session != session:
		return # A handler of agent_exited has closed the client.
	_session = session
	_view = session.view
	world = session.world
	problem = null
	if is_new_session:
		session.world_value_changed.connect(_on_world_value_changed)
		session.event_received.connect(_on_event)
		session.replied.connect(_commands.settle)
	_view.agent_entered.connect(agent_entered.emit)
	_view.agent_exited.connect(agent_exited.emit)
	_view.agent_updated.connect(_on_agent_updated)
	if session.player:
		session.player.teleported.connect(teleported.emit)
		session.player.knocked.connect(knocked.emit)
		session.player.corrected.connect(_on_corrected)
	if is_new_session:
		_commands.fail_all(Socket.LOST)
	_set_state(State.PLAYING)
	joined.emit(resumed)
	if is_replaced:
		world_replaced.emit()


## A server that has been restarted may count its epochs afresh, but it has then said goodbye.
func _is_other_world(new_world: DroverWorld) -> bool:
	var was_stopped := problem and problem.reason == DroverProblem.Reason.SHUTTING_DOWN
	return was_stopped or new_world.epoch != world.epoch


func _on_interrupted(cause: DroverProblem) -> void:
	var is_news := not problem or problem.detail != cause.detail
	problem = cause
	if _reconnector.is_stopped:
		_close(false)
	else:
		_set_state(State.RECONNECTING if _session else State.CONNECTING)
		_commands.fail_all(Socket.LOST)
	# Without reconnection, a full server's answer is a refusal too.
	var is_refusal := cause.is_final() or (cause.reason and not reconnect)
	var outcome := refused if is_refusal else connection_failed
	if is_news and not outcome.has_connections():
		push_warning("DroverClient: %s" % cause)
	outcome.emit(cause)


func _on_agent_updated(
		agent: DroverAgent, old_state: StringName, old_values: Dictionary[StringName, float]
) -> void:
	if agent.state != old_state:
		agent_state_changed.emit(agent, old_state)
	for value_name in agent.values:
		if old_values.get(value_name) != agent.values[value_name]:
			agent_value_changed.emit(agent, value_name, agent.values[value_name])
	agent_changed.emit(agent)


func _on_world_value_changed(value_name: StringName) -> void:
	world_value_changed.emit(value_name, world.values[value_name])


func _on_corrected() -> void:
	statistics.corrections += 1


func _on_event(message: Dictionary) -> void:
	if message.has("custom"):
		custom_event.emit(DroverEvent.from_custom(message, units))
	elif message.has("message"):
		message_received.emit(message.message.text)
	elif message.has("contact") and message.contact.player_id == world.player_id:
		statistics.catches += 1 + message.contact.untold
		caught.emit(DroverEvent.from_contact(message, world, units))
	event_received.emit(message)


func _set_state(new_state: State) -> void:
	if new_state != state:
		state = new_state
		state_changed.emit(state)


## The server would end the session over a number that is not finite.
func _check_vector(vector: Variant, subject: String) -> bool:
	if (vector is Vector2 or vector is Vector3) and units.vector_from_scene(vector).is_finite():
		return true
	var fault := "%s must be a finite Vector2 or Vector3, and is %s."
	_fail(ERR_INVALID_PARAMETER, fault % [subject, var_to_str(vector)])
	return false


static func _fail(code: Error, fault: String) -> Error:
	push_error("DroverClient: " + fault)
	return code


static func _now() -> float:
	return Time.get_ticks_usec() / 1e6
