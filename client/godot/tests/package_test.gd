extends "support/test_case.gd"
## The addon's zip in an empty project, used as docs/godot.md says, in the real editor.

const PROJECT := """config_version=5
[editor_plugins]
enabled=PackedStringArray("res://addons/drover/plugin.cfg", "res://addons/user/plugin.cfg")
"""
const USER_PLUGIN := """[plugin]
name="User"
description=""
author=""
version=""
script="editor_user.gd"
"""
const GODOT_SECONDS := 240


func test_the_manual_leads_from_an_empty_project_to_a_chase() -> void:
	_unpack()
	var script := repository_file("docs/godot.md").get_slice("```gdscript\n", 1).get_slice("```", 0)
	check(script.begins_with("extends CharacterBody2D") and script.count("\n") < 20)
	write_file("player.gd", script)
	write_file("project.godot", PROJECT)
	write_file("addons/user/plugin.cfg", USER_PLUGIN)
	for file: String in ["editor_user.gd", "game_user.gd", "levels.gd"]:
		write_file("addons/user/" + file, FileAccess.get_file_as_string("res://tests/support/" + file))

	var built := await _run_godot("build", ["--editor"])
	check_has(built, "Exported res://server/main.tmj: 24.0 by 16.0 m. Solid cells: 85.")
	var server := start_server(temporary("server/main.toml"), ["--watch"])
	var played := await _run_godot(server.address, ["--script", "addons/user/game_user.gd"])
	for line: String in ["Started at (-100.0, 20.0)", "Caught by a chaser", "Stopped by the wall"]:
		check_has(played, line)

	var watcher := await join(server, {"spectator": true})
	await _run_godot("edit", ["--editor"])
	await until(func() -> bool: return watcher.world.arena.size == Vector2(25, 16))
	check(watcher.world.arena.tiles.is_blocked(0, 8))
	check_has(FileAccess.get_file_as_string(temporary("main.tscn")), "bounds = Rect2(-13, -8, 25, 16)")


func _unpack() -> void:
	var zip := ZIPReader.new()
	check_equal(zip.open(OS.get_environment("DROVER_ADDON_ZIP")), OK)
	for file: String in ["plugin.cfg", "LICENSE", "README.md"]:
		check(zip.file_exists("addons/drover/" + file), "the zip lacks " + file)
	for path in zip.get_files():
		check(path == "addons/" or path.begins_with("addons/drover/"), path + " is outside the addon's folder")
		if not path.ends_with("/"):
			write_file(path, zip.read_file(path).get_string_from_utf8())


## Returns what Godot printed, which must have no error or warning.
func _run_godot(step: String, arguments: Array[String]) -> String:
	var words := ["DROVER_TEST_STEP=" + step, "timeout", str(GODOT_SECONDS), OS.get_executable_path()]
	words += ["--headless", "--max-fps", "60", "--path", temporary("")] + arguments
	var printed: Array[String] = []
	var thread := Thread.new()
	thread.start(func() -> int: return OS.execute("env", words, printed, true))
	while thread.is_alive():
		await get_tree().process_frame
	check_equal(thread.wait_to_finish(), 0)
	for complaint in RegEx.create_from_string(r"(?m)^.*(ERROR|WARNING).*\n.*").search_all(printed[0]):
		check(false, complaint.get_string())
	return RegEx.create_from_string(r"(?m)^.*\e\[.*\n").sub(printed[0], "", true) # Without its progress bars.
