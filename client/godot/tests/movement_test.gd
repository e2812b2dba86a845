extends "support/test_case.gd"
## The movement rule against tests/vectors/movement.txt, which the server's rule passes too.

const Movement := preload("res://addons/drover/world/movement.gd")


func test_walks_end_where_the_shared_vectors_say() -> void:
	var message := {}
	var settings := {"tolerance": 0.0, "time": 0.0, "radius": 0.5}
	var walks := 0
	for line in repository_file("tests/vectors/movement.txt").split("\n"):
		var words := line.get_slice("#", 0).split(" ", false)
		var numbers := " ".join(words.slice(1)).split_floats(" ")
		match words[0] if words else "":
			"":
				pass
			"tolerance", "time", "radius":
				settings[words[0]] = numbers[0]
			"arena":
				message = {"size": _points(numbers)[0], "wraps": words[3] == "wrapping", "obstacles": []}
				settings.merge({"time": 0.0, "radius": 0.5}, true)
			"map":
				message.tiles = _tiles(numbers[0], words.slice(2))
			"walk":
				var arena := DroverArena.new(message)
				var ends := _points(numbers)
				arena.set_time(settings.time)
				var end := Movement.new(arena).walk(ends[0], settings.radius, ends[1], numbers[4])
				var miss := end.distance_to(Vector2(numbers[5], numbers[6]))
				check(miss <= settings.tolerance, "%s ends at %s" % [line, end])
				walks += 1
			_:
				message.obstacles += [_obstacle(words, numbers)]
	check(walks >= 70)


func test_searches_find_what_a_scan_of_every_obstacle_finds() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var circles := []
	for i in 300:
		var center := Vector2(random.randf(), random.randf()) * 400
		circles.append({"circle": {"center": center, "radius": 100.0 if i % 50 == 0 else 3.0}})
	var arena := DroverArena.new({"size": Vector2(400, 400), "obstacles": circles.slice(0, 200)})
	var added := range(100).map(func(i: int) -> Dictionary: return {"index": i, "obstacle": circles[200 + i]})
	check(arena.change_obstacles({"removed": range(0, 200, 3), "added": added}))
	check_equal(arena.obstacles.size(), 233)
	var place := Vector2(200, 200)
	for i in 500:
		place = (place + Vector2.from_angle(random.randf() * TAU) * random.randf() * 6).clampf(20, 380)
		var area := Rect2(place, Vector2.ONE * random.randf() * 15)
		var is_near := func(obstacle: DroverObstacle) -> bool: return obstacle.bounds.intersects(area, true)
		check_equal(arena.get_fixed_walls(area).size(), arena.obstacles.filter(is_near).size())
	check(not arena.change_obstacles({"removed": [233], "added": []}))


func _points(numbers: PackedFloat64Array) -> PackedVector2Array:
	var points := PackedVector2Array()
	for i in range(0, numbers.size() - 1, 2):
		points.append(Vector2(numbers[i], numbers[i + 1]))
	return points


func _obstacle(words: PackedStringArray, numbers: PackedFloat64Array) -> Dictionary:
	if words[0] == "circle":
		return {"circle": {"center": _points(numbers)[0], "radius": numbers[2]}}
	if words[0] != "track":
		check(words[0] in ["polygon", "wall"], "the vectors have the unknown word " + words[0])
		return {words[0]: {"points": _points(numbers)}}
	var track := {"loop": words[1] == "loop", "speed": numbers[2], "start": numbers[3]}
	track.points = Array(_points(numbers.slice(4)))
	return {"circle": {"radius": numbers[1], "track": track}}


func _tiles(cell_size: float, rows: PackedStringArray) -> Dictionary:
	var runs: Array[int] = []
	for cell in "".join(rows):
		runs.append_array([1, DroverTiles.BLOCKED if cell == "X" else DroverTiles.ORDINARY])
	return {"width": rows[0].length(), "height": rows.size(), "cell_size": cell_size, "runs": runs}
