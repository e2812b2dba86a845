extends SceneTree
## Rewrites the addon's schema.gd. Run it with `./dev godot schema`.

const SchemaWriter := preload("schema_writer.gd")


func _initialize() -> void:
	var folder := ProjectSettings.globalize_path("res://").path_join("../../proto/drover/v1")
	FileAccess.open(SchemaWriter.TARGET, FileAccess.WRITE).store_string(SchemaWriter.write(folder))
	quit()
