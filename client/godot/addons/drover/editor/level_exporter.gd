@tool
extends RefCounted
## Reads a level's scene, and writes its map. It needs no editor.

const LevelPlan := preload("level_plan.gd")
const MapWriter := preload("map_writer.gd")
const ScenarioWriter := preload("scenario_writer.gd")
const SceneReader2D := preload("scene_reader_2d.gd")
const SceneReader3D := preload("scene_reader_3d.gd")

const MAX_SHAPES := 250_000


## Lists what is wrong with a level's settings.
static func find_faults(level: DroverLevel) -> PackedStringArray:
	var faults := PackedStringArray()
	if not level.get_parent():
		faults.append("A DroverLevel must be a child of the level's root.")
	if level.map_path.get_extension() != "tmj":
		faults.append('The map path must name a .tmj file, and is "%s".' % level.map_path)
	if not (level.pixels_per_meter > 0 and level.cell_size > 0):
		faults.append("The pixels per meter and the cell size must be above 0.")
	if level.min_height >= level.max_height:
		faults.append("The min height must be below the max height.")
	if not level.fit_bounds and not level.bounds.has_area():
		faults.append("The bounds are empty. Give them a size, or turn on Fit Bounds.")
	return faults


## Also writes a first scenario beside a new map, unless there is a file of that name.
static func export_level(level: DroverLevel) -> Report:
	var report := Report.new()
	report.error = " ".join(find_faults(level))
	if report.error:
		return report
	var root := level.get_parent()
	var plan := LevelPlan.new(root)
	SceneReader2D.new(plan, level.pixels_per_meter, level.collision_mask).read(root)
	SceneReader3D.new(plan, level.min_height, level.max_height, level.collision_mask).read(root)
	report.warnings = plan.warnings

	var bounds := _on_grid(plan.extent if level.fit_bounds else level.bounds, level.cell_size)
	report.error = _check_bounds(bounds, level.cell_size)
	if report.error:
		return report
	if not bounds.grow(level.cell_size * MapWriter.GRID_TOLERANCE).encloses(plan.extent):
		plan.warn(level, "has bounds that cut off the level, which covers %s" % plan.extent)
	var writer := MapWriter.new(bounds, level.cell_size)
	var map := writer.write(plan)
	if writer.shape_count > MAX_SHAPES:
		var fault := "The level has %d shapes, and the limit is %d."
		report.error = fault % [writer.shape_count, MAX_SHAPES]
		return report

	var path := ProjectSettings.globalize_path(ResourceUID.ensure_path(level.map_path))
	var is_first := not FileAccess.file_exists(path)
	report.error = _save(path, map)
	if report.error:
		return report
	level.bounds = bounds
	report.scenario_path = path.get_basename() + ".toml"
	if is_first and not FileAccess.file_exists(report.scenario_path):
		var scenario := ScenarioWriter.write(plan, path.get_file(), level.cell_size)
		report.error = _save(report.scenario_path, scenario)
	report.summary = "Exported %s: %s by %s m. Solid cells: %d. Shapes: %d. Named places: %d." % [
		ProjectSettings.localize_path(path),
		snappedf(bounds.size.x, 0.01),
		snappedf(bounds.size.y, 0.01),
		writer.cell_count,
		writer.shape_count,
		plan.markers.size() + plan.areas.size() + plan.paths.size(),
	]
	return report


static func _on_grid(box: Rect2, cell_size: float) -> Rect2:
	var slack := Vector2.ONE * MapWriter.GRID_TOLERANCE
	var first := (box.position / cell_size + slack).floor()
	var last := (box.end / cell_size - slack).ceil()
	return Rect2(first * cell_size, (last - first) * cell_size) if box.has_area() else Rect2()


static func _check_bounds(bounds: Rect2, cell_size: float) -> String:
	var side := maxf(bounds.size.x, bounds.size.y)
	if not bounds.has_area():
		return "The scene has no tiles, static bodies or places to make a map from."
	if side > DroverArena.MAX_SIDE or side / cell_size > DroverTiles.MAX_SIDE:
		var fault := "The level is %d m or %d cells across, and the limit for each is %d."
		return fault % [side, side / cell_size, DroverTiles.MAX_SIDE]
	return ""


## A server that is watching restarts its world at a change, and must never read half a file.
static func _save(path: String, text: String) -> String:
	if FileAccess.file_exists(path) and FileAccess.get_file_as_string(path) == text:
		return ""
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var draft := path + ".part"
	var file := FileAccess.open(draft, FileAccess.WRITE)
	var error := FileAccess.get_open_error()
	if file:
		var is_written := file.store_string(text)
		file.close()
		error = DirAccess.rename_absolute(draft, path) if is_written else ERR_FILE_CANT_WRITE
		if error:
			DirAccess.remove_absolute(draft)
	return "%s cannot be written: %s." % [path, error_string(error)] if error else ""


class Report:
	## Why nothing was written, or empty.
	var error := ""
	## Each names a node that could not be exported as it is.
	var warnings := PackedStringArray()
	var summary := ""
	## Where a scenario of the map's name would be.
	var scenario_path := ""

	func print_lines() -> void:
		for warning in warnings:
			push_warning("Drover: " + warning)
		if error:
			push_error("Drover: " + error)
		else:
			print("Drover: " + summary)
