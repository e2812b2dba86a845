@tool
@icon("../icons/crowd_3d.svg")
class_name DroverCrowd3D
extends Node3D
## Draws the agents in view in a 3D scene, standing at this node's height.
##
## A kind is drawn by its entry in [member scenes] or [member meshes], or else as a plain figure
## in the scenario's colours. The client's own agent is left out if a [DroverPlayer3D] follows it.
## The root of a scene may have the methods that [DroverCrowd2D] lists.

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
## By kind: a mesh that faces -z and has its feet at its origin, drawn by one [MultiMesh]. This
## suits thousands. Its shader gets the colour of the agent's state, team or kind as
## [code]COLOR[/code]. It gets a fraction that differs between agents, the state's index, the team
## and the speed as [code]INSTANCE_CUSTOM[/code].
@export var meshes: Dictionary[StringName, Mesh] = {}:
	set(value):
		meshes = value
		refresh()
## Whether the instances of [member scenes] turn to their agents' headings.
@export var rotate_scenes := true
## Whether the kinds that have no scene and no mesh are drawn as plain figures.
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
	return CrowdRenderer.find_faults(scenes, meshes, &"Node3D")


## Returns the instance of a scene that stands for an agent, or null.
func get_agent_node(agent: DroverAgent) -> Node3D:
	return _renderer.get_node_of(agent) if _renderer else null


## Makes every look afresh. Call it after editing [member scenes] or [member meshes] in place.
func refresh() -> void:
	update_configuration_warnings()
	if _renderer:
		_renderer.rebuild()


func _on_client_updated() -> void:
	if not is_inside_tree():
		return
	_renderer.draw(get_process_delta_time())
	var ground := Transform3D(Basis(), Vector3.UP * global_position.y)
	for batch: Batch in _renderer.batches.values():
		(batch.node as Node3D).global_transform = ground


func _make_look(kind: DroverKind) -> RefCounted:
	_renderer.warn_of_misspelling(kind, scenes.keys() + meshes.keys())
	if scenes.has(kind.name) and CrowdRenderer.check_scene(scenes[kind.name], kind, &"Node3D"):
		return ScenePool.new(scenes[kind.name], self, _place)
	var mesh: Mesh = meshes.get(kind.name)
	if not mesh and not draw_other_kinds:
		return null
	var batch := Batch.new(mesh if mesh else Figures.make_3d(kind), true)
	# This spares Godot from working out the bounds of every instance in every frame.
	var size := client.world.arena.size
	var body := batch.multimesh.mesh.get_aabb()
	var area := AABB(client.units.to_3d(Vector2.ZERO), Vector3(size.x, 0, size.y))
	batch.multimesh.custom_aabb = area.grow(body.position.length() + body.size.length())
	var instance := MultiMeshInstance3D.new()
	instance.multimesh = batch.multimesh
	add_child(instance)
	batch.node = instance
	return batch


func _place(node: Node3D, agent: DroverAgent) -> void:
	node.global_position = client.units.to_3d(agent.position, global_position.y)
	if rotate_scenes:
		node.global_rotation = Vector3(0, DroverUnits.yaw_of(agent.heading), 0)
