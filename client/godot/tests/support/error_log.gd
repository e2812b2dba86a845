extends Logger
## Keeps the errors and warnings that Godot prints.

var _lines := PackedStringArray()
var _mutex := Mutex.new()


func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_script_backtraces: Array[ScriptBacktrace],
) -> void:
	_mutex.lock()
	_lines.append(rationale if rationale else code)
	_mutex.unlock()


## Returns what has been printed since the last call.
func take() -> PackedStringArray:
	_mutex.lock()
	var lines := _lines
	_lines = PackedStringArray()
	_mutex.unlock()
	return lines
