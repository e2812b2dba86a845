@tool
extends DroverClient
## A client that takes its address from DROVER_ADDRESS, if that is set, as `./dev godot demo` does.


func _init() -> void:
	if not Engine.is_editor_hint() and OS.has_environment("DROVER_ADDRESS"):
		address = OS.get_environment("DROVER_ADDRESS")
