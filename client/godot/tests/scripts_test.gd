extends "support/test_case.gd"
## Every script of the project. Godot prints a script's warnings as it loads, which fails the run.

const MAX_COLUMNS := 100
const TAB_COLUMNS := 4


func test_every_script_compiles() -> void:
	var paths := _scripts_in("res://")
	check(paths.size() > 40)
	for path in paths:
		check((load(path) as GDScript).can_instantiate(), path + " does not compile")


func test_the_addon_keeps_to_the_style_guides_line_length() -> void:
	for path in _scripts_in("res://addons"):
		var lines := FileAccess.get_file_as_string(path).replace("\t", " ".repeat(TAB_COLUMNS)).split("\n")
		for i in lines.size():
			check(lines[i].length() <= MAX_COLUMNS, "%s:%d is too long" % [path, i + 1])


func _scripts_in(folder: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			paths.append(folder.path_join(file))
	for subfolder in DirAccess.get_directories_at(folder):
		paths.append_array(_scripts_in(folder.path_join(subfolder)))
	return paths
