@tool
@icon("../icons/player_2d.svg")
class_name DroverPlayer2D
extends Node
## Makes its parent the client's player.
##
## Move the parent as you like, such as with [method CharacterBody2D.move_and_slide]. After each
## physics step this node sends the move to the server, and puts the parent where the server will:
## no further than the player's speed allows, along the server's walls, and shifted by any
## correction, knock or teleport.

const CrowdRenderer := preload("../crowd/crowd_renderer.gd")

## If empty, the first client in the scene tree. Set it before this node is ready.
@export var client: DroverClient
## Whether the player faces as the parent is rotated. If not, it faces the way that it moves.
@export var send_rotation := false

## How many pixels a second the server lets the player move now. It is 0 before the client joins.
var max_speed: float:
	get:
		return client.get_max_speed() * client.units.pixels_per_meter if client else 0.0

var _character: Node2D
## Where this node last put the character.
var _placed := Vector2.ZERO


func _ready() -> void:
	set_physics_process(false)
	if Engine.is_editor_hint():
		return
	_character = get_parent() as Node2D
	if not _character:
		push_error("%s: %s" % [get_path(), _get_configuration_warnings()[0]])
		return
	client = DroverClient.find_for(self, client)
	if client:
		add_to_group(CrowdRenderer.PLAYERS_GROUP)
		client.joined.connect(_jump.unbind(1))
		client.teleported.connect(_jump)
		set_physics_process(true)
		_jump()


func _physics_process(delta: float) -> void:
	if not is_instance_valid(client) or not client.has_player():
		return
	client.face(_character.global_rotation if send_rotation else NAN)
	client.move_by(_character.global_position - _placed, delta)
	_place()


func _get_configuration_warnings() -> PackedStringArray:
	if get_parent() is not Node2D:
		return ["A DroverPlayer2D must be a child of the Node2D that is the player's character."]
	if get_parent() is RigidBody2D:
		return ["A RigidBody2D resists being placed. Use a CharacterBody2D."]
	return []


func _jump() -> void:
	if client.has_player() and is_inside_tree():
		_place()
		_character.reset_physics_interpolation()


func _place() -> void:
	var place := client.units.to_2d(client.get_player_position())
	var move := client.units.vector_from_scene(place - _placed)
	_character.global_position = place
	_placed = _character.global_position
	if client.world.arena.is_over_edge(move):
		_character.reset_physics_interpolation()
