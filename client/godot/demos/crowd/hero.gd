extends CharacterBody3D
## The person's own character. It only moves itself: the DroverPlayer3D under it does the rest.

const Keys := preload("../keys.gd")

@export var client: DroverClient

@onready var _player: DroverPlayer3D = $DroverPlayer3D


func _physics_process(_delta: float) -> void:
	var direction := Keys.get_direction()
	velocity = Vector3(direction.x, 0, direction.y) * _player.max_speed
	move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_select"):
		client.act(&"shove")
