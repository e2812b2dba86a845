@tool
@icon("../icons/level.svg")
class_name DroverLevel
extends Node
## Exports its parent's scene as a map for the server, and tells the client where that map lies.
##
## [b]Project > Tools > Export Drover Map[/b] adds one to the open scene. From then on, saving the
## scene writes the map. Nodes in the group [code]drover_ignore[/code] are left out with their
## children.

const LevelExporter := preload("../editor/level_exporter.gd")

## How far the server's world may differ in size from [member bounds], in metres.
const _SIZE_TOLERANCE := 0.01

## Where to write the map, which is in Tiled's JSON format.
@export_file("*.tmj") var map_path := "":
	set(value):
		map_path = value
		update_configuration_warnings()
## Whether saving the scene writes the map. A server that runs with --watch then loads it.
@export var export_on_save := true
## The scale of a 2D scene. The menu item sets it so that a tile is a metre.
@export_range(1, 256, 0.01, "or_greater", "suffix:px/m") var pixels_per_meter := 32.0
## The side of the map's cells. It must equal [code]cell_size[/code] in the scenario.
@export_range(0.01, 100, 0.01, "suffix:m") var cell_size := 1.0
## Only the tiles and bodies on these physics layers are solid.
@export_flags_2d_physics var collision_mask := 0xffffffff
## Whether each export sets [member bounds] to the box round the level.
@export var fit_bounds := true
## The server's world, in the scene's metres. Its edges are walls.
@export var bounds := Rect2():
	set(value):
		bounds = value
		update_configuration_warnings()

@export_group("3D")
## What lies wholly below this height is floor, and is not solid.
@export_range(-100, 100, 0.01, "or_greater", "or_less", "suffix:m") var min_height := 0.3:
	set(value):
		min_height = value
		update_configuration_warnings()
## What lies wholly above this height is overhead, and is not solid.
@export_range(-100, 100, 0.01, "or_greater", "or_less", "suffix:m") var max_height := 1.8:
	set(value):
		max_height = value
		update_configuration_warnings()


# This comes before any node of the level is ready, and so before any has used the client's units.
func _enter_tree() -> void:
	if Engine.is_editor_hint():
		return
	for client in get_tree().get_nodes_in_group(DroverClient.GROUP):
		_inform(client)
	get_tree().node_added.connect(_inform)


func _exit_tree() -> void:
	if not Engine.is_editor_hint():
		get_tree().node_added.disconnect(_inform)


func _notification(what: int) -> void:
	# This comes before the scene is written, so the scene gets the new bounds. A level that is
	# instantiated in another scene is exported by its own.
	if what == NOTIFICATION_EDITOR_PRE_SAVE and export_on_save and owner and not owner.owner:
		export_map().print_lines()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := LevelExporter.find_faults(self)
	if warnings.is_empty() and not bounds.has_area():
		warnings.append("The map has not been exported. Use Project > Tools > Export Drover Map.")
	return warnings


## Writes the map. The result has an [code]error[/code], which is empty on success, and
## [code]warnings[/code] that name each node that could not be exported.
func export_map() -> LevelExporter.Report:
	return LevelExporter.export_level(self)


func _inform(node: Node) -> void:
	var client := node as DroverClient
	if not client:
		return
	client.pixels_per_meter = pixels_per_meter
	client.units.origin = bounds.position
	var check_size := _check_size.bind(client).unbind(1)
	if not client.joined.is_connected(check_size):
		client.joined.connect(check_size)


func _check_size(client: DroverClient) -> void:
	var size := client.world.arena.size
	if bounds.has_area() and size.distance_to(bounds.size) > _SIZE_TOLERANCE:
		var warning := "The level is %s m and the server's world is %s m. "
		warning += "Is the server running %s, with cell_size = %s?"
		push_warning(warning % [bounds.size, size, map_path, cell_size])
