@tool
extends EditorPlugin
## Adds the menu item that exports the open scene as a map for the server.

const MENU_ITEM := "Export Drover Map"
const COMMAND_KEY := "drover/export_map"
const MAP_FOLDER := "res://server"


func _enter_tree() -> void:
	add_tool_menu_item(MENU_ITEM, _export_open_scene)
	EditorInterface.get_command_palette().add_command(MENU_ITEM, COMMAND_KEY, _export_open_scene)


func _exit_tree() -> void:
	remove_tool_menu_item(MENU_ITEM)
	EditorInterface.get_command_palette().remove_command(COMMAND_KEY)


func _export_open_scene() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if not root or not root.scene_file_path:
		push_error("Drover: Open a level's scene and save it first. The map takes its name.")
		return
	var levels := root.find_children("*", "DroverLevel")
	var level: DroverLevel = levels[0] if levels else _add_level(root)
	if level.owner != root:
		push_error("Drover: To export this level, open %s." % level.owner.scene_file_path)
		return
	var old_bounds := level.bounds
	var report := level.export_map()
	report.print_lines()
	if report.error:
		return
	if level.bounds != old_bounds:
		EditorInterface.mark_scene_as_unsaved()
	if FileAccess.file_exists(report.scenario_path):
		print('Drover: To serve it: drover-server "%s" --watch' % report.scenario_path)
	EditorInterface.get_resource_filesystem().scan()
	EditorInterface.get_editor_toaster().push_toast(report.summary)


func _add_level(root: Node) -> DroverLevel:
	var level := DroverLevel.new()
	level.name = "DroverLevel"
	level.map_path = MAP_FOLDER.path_join(root.scene_file_path.get_file().get_basename() + ".tmj")
	for layer: TileMapLayer in root.find_children("*", "TileMapLayer"):
		if layer.tile_set:
			level.pixels_per_meter = layer.tile_set.tile_size.x * absf(layer.global_scale.x)
			break
	var history := get_undo_redo()
	history.create_action("Add DroverLevel", UndoRedo.MERGE_DISABLE, root)
	history.add_do_method(root, &"add_child", level, true)
	history.add_do_property(level, &"owner", root)
	history.add_do_reference(level)
	history.add_undo_method(root, &"remove_child", level)
	history.commit_action()
	return level
