@tool
extends EditorPlugin
## Does in the editor what docs/godot.md tells its reader to. package_test.gd puts it in a new project.

const Levels := preload("levels.gd")

const SCENE := "res://main.tscn"


func _enter_tree() -> void:
	if OS.has_environment("DROVER_TEST_STEP"):
		_work.call_deferred()


func _work() -> void:
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await get_tree().create_timer(0.5).timeout
	if OS.get_environment("DROVER_TEST_STEP") == "build":
		_build_scene()
		await _open_scene()
		_press_tool_menu_item("Export Drover Map")
	else:
		var tiles: TileMapLayer = (await _open_scene()).get_node(^"Tiles")
		tiles.set_cell(Vector2i(-13, 0), 0, Levels.WALL)
	EditorInterface.save_scene_as(SCENE, false) # With no window there can be no preview.
	await get_tree().create_timer(0.5).timeout
	get_tree().quit()


func _build_scene() -> void:
	var root := Node2D.new()
	root.name = "Main"
	var tiles := Levels.add_room(root, Rect2i(-12, -8, 24, 16))
	for y in range(-4, 5):
		tiles.set_cell(Vector2i(3, y), 0, Levels.WALL)
	Levels.add(root, DroverClient.new(), "DroverClient")
	Levels.add(root, DroverCrowd2D.new(), "DroverCrowd2D")
	var player := Levels.add(root, CharacterBody2D.new(), "Player", {"position": Vector2(-100, 20)})
	player.set_script(load("res://player.gd"))
	var disc := Levels.configure(CircleShape2D.new(), {"radius": 6})
	Levels.add(player, CollisionShape2D.new(), "CollisionShape2D", {"shape": disc})
	Levels.add(player, Camera2D.new(), "Camera2D")
	Levels.add(player, DroverPlayer2D.new(), "DroverPlayer2D")
	var scene := PackedScene.new()
	scene.pack(root)
	ResourceSaver.save(scene, SCENE)
	root.free()


func _open_scene() -> Node:
	EditorInterface.open_scene_from_path(SCENE)
	while not EditorInterface.get_edited_scene_root():
		await get_tree().process_frame
	return EditorInterface.get_edited_scene_root()


func _press_tool_menu_item(text: String) -> void:
	for menu: PopupMenu in get_tree().root.find_children("*", "PopupMenu", true, false):
		for i in menu.item_count:
			if menu.get_item_text(i) == text:
				menu.index_pressed.emit(i)
				return
	push_error('No menu has the item "%s".' % text)
