class_name DroverWorld
extends RefCounted
## What the server has said of its world, apart from the agents.
##
## Each [signal DroverClient.joined] brings a new one.

## Emitted when a kind has been added or changed. Every kind keeps its index and its object.
signal kinds_changed

## The id of this client's player, or 0 for a spectator.
var player_id := 0
## Whether this client may send commands.
var is_admin := false
## The edges, map and obstacles.
var arena: DroverArena
## Every kind of agent. The first is "player".
var kinds: Array[DroverKind] = []
## What players can do, by name. Each has a [code]rate[/code], [code]takes[/code],
## [code]choices[/code] and [code]key[/code].
var actions: Dictionary[StringName, Dictionary] = {}
## The world's own values that this client may see.
var values: Dictionary[StringName, float] = {}
## Players' names by id. They are other people's text: never show them as BBCode.
var player_names: Dictionary[int, String] = {}
## How many metres a player sees. For a spectator, the most that it may ask for.
var view_radius := 0.0
## Whether a player is sent what its team sees, in place of what is within [member view_radius].
var has_fog := false
## World seconds in a real second. It is 0 while the world is paused.
var time_rate := 1.0
## Steps of the simulation in a world second.
var tick_rate := 0
## Snapshots in a second.
var snapshot_rate := 0
## Changes each time that the server replaces its world.
var epoch := 0

var _declared_values: Array[Dictionary] = []


## [param welcome] is the server's Welcome message.
func _init(welcome: Dictionary) -> void:
	player_id = welcome.player_id
	is_admin = welcome.admin
	arena = DroverArena.new(welcome.get("arena", {}))
	view_radius = welcome.view_radius
	has_fog = welcome.fog
	tick_rate = welcome.tick_rate
	snapshot_rate = welcome.snapshot_rate
	epoch = welcome.epoch
	_declared_values.assign(welcome.world_values)
	for action: Dictionary in welcome.actions:
		actions[action.name] = action
	update_kinds(welcome)


## Pairs declared values with their numbers, and leaves out those whose bit is in [param hidden].
## For a moment after a kind has changed, the two lists may differ in length.
static func name_values(
		declared: Array[Dictionary], numbers: Array, hidden: int
) -> Dictionary[StringName, float]:
	var named: Dictionary[StringName, float] = {}
	for i in mini(declared.size(), numbers.size()):
		if hidden & (1 << i) == 0:
			named[declared[i].name] = numbers[i]
	return named


## Returns false if the server's message was impossible.
func is_valid() -> bool:
	return arena.is_valid() and tick_rate > 0 and snapshot_rate > 0 and not kinds.is_empty()


## Returns null if the world has no kind of that name.
func find_kind(kind_name: StringName) -> DroverKind:
	for kind in kinds:
		if kind.name == kind_name:
			return kind
	return null


## Takes the server's Kinds message.
func update_kinds(message: Dictionary) -> void:
	var messages: Array = message.kinds
	for i in messages.size():
		if i == kinds.size():
			kinds.append(DroverKind.new())
		kinds[i].index = i
		kinds[i].update(messages[i])
	if player_id != 0:
		view_radius = message.view_radius
	kinds_changed.emit()


## Takes the server's Details message. Returns the names of the world's values that have changed.
func update_values(details: Dictionary) -> Array[StringName]:
	if not details.world_values:
		return []
	var old := values
	values = name_values(_declared_values, details.world_values, details.hidden_world_values)
	return values.keys().filter(func(key: StringName) -> bool: return old.get(key) != values[key])


## Takes the server's Roster message.
func update_names(roster: Dictionary) -> void:
	for player: Dictionary in roster.joined:
		player_names[player.id] = player.name
	for id: int in roster.left:
		player_names.erase(id)
