extends Node2D
## Draws the shots and blasts that horde's rules send as the custom events "line" and "ring".

const SECONDS: Dictionary[StringName, float] = {&"line": 0.2, &"ring": 0.5}

@export var client: DroverClient

## From 0 to 1.
var _ages: Dictionary[DroverEvent, float] = {}


func _ready() -> void:
	client.custom_event.connect(_on_custom_event)


func _process(delta: float) -> void:
	for event: DroverEvent in _ages.keys():
		_ages[event] += delta / SECONDS[event.name]
		if _ages[event] >= 1:
			_ages.erase(event)
	queue_redraw()


func _draw() -> void:
	for event in _ages:
		var data: Dictionary = event.data
		var color := Color(str(data.get("color", "#fff3c4")), 1 - _ages[event])
		if event.name == &"line":
			draw_line(event.position_2d, client.units.to_2d(Vector2(data.to.x, data.to.y)), color, 2, true)
		else:
			var radius: float = data.radius * client.pixels_per_meter * sqrt(_ages[event])
			draw_circle(event.position_2d, radius, color, false, 6, true)


func _on_custom_event(event: DroverEvent) -> void:
	if SECONDS.has(event.name):
		_ages[event] = 0
