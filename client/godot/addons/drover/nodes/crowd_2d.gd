@tool
@icon("../icons/crowd_2d.svg")
class_name DroverCrowd2D
extends Node2D
## Draws the agents in view in a 2D scene.
##
## A kind is drawn by its entry in [member scenes] or [member textures], or else as a plain figure
## in the scenario's colours. The client's own agent is left out if a [DroverPlayer2D] follows it.
## [br][br]The root of a scene may have any of these methods. Instances are pooled, so reset
## everything in [code]_drover_enter[/code].
## [codeblock]
## func _drover_enter(agent: DroverAgent) -> void:  # It now stands for this agent.
## func _drover_update(agent: DroverAgent) -> void:  # Each frame, once it has been placed.
## func _drover_changed(agent: DroverAgent) -> void:  # The state, values or team have changed.
## func _drover_exit(agent: DroverAgent, died: bool) -> float:  # Returns seconds to stay for.
## [/codeblock]

const Batch := preload("../crowd/batch.gd")
const CrowdRenderer := preload("../crowd/crowd_renderer.gd")
const Figures := preload("../crowd/figures.gd")
const ScenePool := preload("../crowd/scene_pool.gd")

## If empty, the first client in the scene tree. Set it before the crowd is ready.
@export var client: DroverClient
## By kind: a scene to instantiate for each agent. This suits up to a few hundred agents.
@export var scenes: Dictionary[StringName, PackedScene] = {}:
	set(value):
		scenes = value
		refresh()
## By kind: a picture that faces +x, drawn by one [MultiMesh]. This suits thousands. A shader in
## [member CanvasItem.material] gets a fraction that differs between agents, the state's index,
## the team and the speed as [code]INSTANCE_CUSTOM[/code].
@export var textures: Dictionary[StringName, Texture2D] = {}:
	set(value):
		textures = value
		refresh()
## Whether [member textures] take the colour of the agent's state, team or kind.
@export var tint_textures := false:
	set(value):
		tint_textures = value
		refresh()
## Whether the instances of [member scenes] turn to their agents' headings.
@export var rotate_scenes := true
## Whether the kinds that have no scene and no texture are drawn as plain figures.
@export var draw_other_kinds := true:
	set(value):
		draw_other_kinds = value
		refresh()

var _renderer: CrowdRenderer


func _ready() -> void:
	if not Engine.is_editor_hint():
		# The agents are placed afresh for each picture.
		physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		client = DroverClient.find_for(self, client)
		if client:
			_renderer = CrowdRenderer.new(self, client, _make_look)
			_renderer.rebuild()
			client.updated.connect(_on_client_updated)


func _get_configuration_warnings() -> PackedStringArray:
	return CrowdRenderer.find_faults(scenes, textures, &"Node2D")


## Returns the instance of a scene that stands for an agent, or null.
func get_agent_node(agent: DroverAgent) -> Node2D:
	return _renderer.get_node_of(agent) if _renderer else null


## Makes every look afresh. Call it after editing [member scenes] or [member textures] in place.
func refresh() -> void:
	update_configuration_warnings()
	if _renderer:
		_renderer.rebuild()


func _on_client_updated() -> void:
	if not is_inside_tree():
		return
	_renderer.draw(get_process_delta_time())
	for batch: Batch in _renderer.batches.values():
		(batch.node as Node2D).global_transform = Transform2D.IDENTITY


func _make_look(kind: DroverKind) -> RefCounted:
	_renderer.warn_of_misspelling(kind, scenes.keys() + textures.keys())
	if scenes.has(kind.name) and CrowdRenderer.check_scene(scenes[kind.name], kind, &"Node2D"):
		return ScenePool.new(scenes[kind.name], self, _place)
	var texture: Texture2D = textures.get(kind.name)
	if not texture and not draw_other_kinds:
		return null
	var units := client.units
	var mesh := Figures.make_sprite(texture) if texture else Figures.make_2d(kind, units)
	var batch := Batch.new(mesh, false)
	batch.is_tinted = tint_textures or not texture
	# Godot culls a 2D MultiMesh by where its instances were at its last redraw.
	var area := units.get_transform_2d() * Rect2(Vector2.ZERO, client.world.arena.size)
	area = area.grow(mesh.get_aabb().size.length())
	batch.multimesh.custom_aabb = AABB(
			Vector3(area.position.x, area.position.y, -1), Vector3(area.size.x, area.size.y, 2)
	)
	var instance := MultiMeshInstance2D.new()
	instance.multimesh = batch.multimesh
	instance.texture = (texture as AtlasTexture).atlas if texture is AtlasTexture else texture
	instance.use_parent_material = true
	add_child(instance)
	batch.node = instance
	return batch


func _place(node: Node2D, agent: DroverAgent) -> void:
	node.global_position = agent.position_2d
	if rotate_scenes:
		node.global_rotation = agent.heading
