extends RefCounted
## The keys that both demos read.


## From W, A, S and D, or the arrows.
static func get_direction() -> Vector2:
	var letters := Vector2(_axis(KEY_A, KEY_D), _axis(KEY_W, KEY_S))
	return (letters + Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")).limit_length()


static func _axis(negative: Key, positive: Key) -> int:
	return int(Input.is_physical_key_pressed(positive)) - int(Input.is_physical_key_pressed(negative))
