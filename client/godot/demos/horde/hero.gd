extends "survivor.gd"
## The person's own character. It only moves itself: the DroverPlayer2D under it does the rest.

const Keys := preload("../keys.gd")

@export var client: DroverClient

var _next_shot_ms := 0

@onready var _player: DroverPlayer2D = $DroverPlayer2D


func _physics_process(delta: float) -> void:
	position += Keys.get_direction() * _player.max_speed * delta
	look_at(get_global_mouse_position())
	var is_firing := Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT)
	if is_firing and client.world and Time.get_ticks_msec() >= _next_shot_ms:
		_next_shot_ms = Time.get_ticks_msec() + 1000 / client.world.actions[&"shoot"].rate
		client.act(&"shoot", get_global_mouse_position())


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_RIGHT:
		client.act(&"blast")
