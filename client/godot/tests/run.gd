extends SceneTree
## Runs every `test_` method of every tests/*_test.gd, or those that the arguments name.

const ErrorLog := preload("support/error_log.gd")
const TestCase := preload("support/test_case.gd")

var _errors := ErrorLog.new()


func _initialize() -> void:
	Engine.max_fps = 60
	OS.add_logger(_errors)
	await process_frame
	var passed := 0
	var failed := PackedStringArray()
	for file in DirAccess.get_files_at("res://tests"):
		if not file.ends_with("_test.gd"):
			continue
		var script: GDScript = load("res://tests/" + file)
		if not script.can_instantiate():
			failed.append(file)
		for method in script.get_script_method_list():
			var title := "%s.%s" % [file.get_basename(), method.name]
			if not str(method.name).begins_with("test_") or not _is_chosen(title):
				continue
			if await _run(script, method.name, title):
				passed += 1
			else:
				failed.append(title)
	print("%d tests passed, %d failed %s" % [passed, failed.size(), " ".join(failed)])
	OS.remove_logger(_errors)
	quit(0 if passed > 0 and failed.is_empty() else 1)


func _is_chosen(title: String) -> bool:
	var words := Array(OS.get_cmdline_user_args())
	return words.is_empty() or words.any(title.contains)


func _run(script: GDScript, method: String, title: String) -> bool:
	var started_ms := Time.get_ticks_msec()
	var test: TestCase = script.new()
	test.errors = _errors
	_errors.take()
	root.add_child(test)
	await test.call(method)
	var faults := test.faults
	if test.checks == 0:
		faults.append("it checked nothing")
	await process_frame # The test may have been woken by a signal of a node that is about to be freed.
	test.free()
	faults.append_array(_errors.take())
	print("%s %s (%d ms)" % ["FAILED" if faults else "ok", title, Time.get_ticks_msec() - started_ms])
	for fault in faults:
		print("    " + fault)
	return faults.is_empty()
