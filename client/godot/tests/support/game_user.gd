extends SceneTree
## Plays the manual's game until the player is caught. package_test.gd puts it in a new project.


func _initialize() -> void:
	var game := (load("res://main.tscn") as PackedScene).instantiate()
	var client: DroverClient = game.get_node(^"DroverClient")
	var player: Node2D = game.get_node(^"Player")
	client.address = OS.get_environment("DROVER_TEST_STEP")
	root.add_child(game)
	await client.joined
	print("Started at ", player.position.round())
	Input.action_press(&"ui_left")
	while not is_equal_approx(snappedf(player.position.x, 0.1), -169.6) or client.statistics.catches == 0:
		await process_frame
	print("Stopped by the wall")
	quit()
