extends Node2D
## A player, seen from above.

@export var color := Color("9fb4d0")


func _draw() -> void:
	draw_circle(Vector2.ZERO, 17, Color(0, 0, 0, 0.3), true, -1, true)
	draw_line(Vector2(2, 6), Vector2(27, 3), Color("d8dee9"), 5, true)
	for side: int in [-1, 1]:
		draw_circle(Vector2(-1, 8 * side), 7.5, color.darkened(0.2), true, -1, true)
	draw_circle(Vector2.ZERO, 10, color, true, -1, true)
	draw_circle(Vector2(2, 0), 6.5, Color("f0d2b4"), true, -1, true)
