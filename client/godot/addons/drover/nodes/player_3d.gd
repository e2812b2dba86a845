@tool
@icon("../icons/player_3d.svg")
class_name DroverPlayer3D
extends Node
## Makes its parent the client's player.
##
## Move the parent as you like, such as with [method CharacterBody3D.move_and_slide]. After each
## physics step this node sends the move to the server, and puts the parent where the server will:
## no further than the player's speed allows, along the server's walls, and shifted by any
## correction, knock or teleport. The parent's height is left alone, since the server has none.

const CrowdRenderer := preload("../crowd/crowd_renderer.gd")

## If empty, the first client in the scene tree. Set it before this node is ready.
@export var client: DroverClient
## Whether the player faces as the parent is rotated. If not, it faces the way that it moves.
@export var send_rotation := false

## How many metres a second the server lets the player move now. It is 0 before the client joins.
var max_speed: float:
	get:
		return client.get_max_speed() if client else 0.0

var _character: Node3D
## Where this node last put the character.
var _placed := Vector3.ZERO


func _ready() -> void:
	set_physics_process(false)
	if Engine.is_editor_hint():
		return
	_character = get_parent() as Node3D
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
	client.face(DroverUnits.yaw_of(_character.global_rotation.y) if send_rotation else NAN)
	client.move_by(_character.global_position - _placed, delta)
	_place()


func _get_configuration_warnings() -> PackedStringArray:
	if get_parent() is not Node3D:
		return ["A DroverPlayer3D must be a child of the Node3D that is the player's character."]
	if get_parent() is RigidBody3D:
		return ["A RigidBody3D resists being placed. Use a CharacterBody3D."]
	return []


func _jump() -> void:
	if client.has_player() and is_inside_tree():
		_place()
		_character.reset_physics_interpolation()


func _place() -> void:
	var place := client.units.to_3d(client.get_player_position(), _character.global_position.y)
	var move := client.units.vector_from_scene(place - _placed)
	_character.global_position = place
	_placed = _character.global_position
	if client.world.arena.is_over_edge(move):
		_character.reset_physics_interpolation()
