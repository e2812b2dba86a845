extends Node2D
## A zombie or a brute. The crowd calls the `_drover_` methods.

const FADE_SECONDS := 0.6

var _agent: DroverAgent
var _stride := 0.0
var _fade: Tween


func _draw() -> void:
	if not _agent:
		return
	var radius := _agent.kind.radius * 32
	var color: Color = _agent.kind.state_colors.get(_agent.state, _agent.kind.color)
	var reach := 1.9 if _agent.state == &"bite" else 1.35
	for side: int in [-1, 1]:
		var hand := Vector2(reach + 0.25 * side * sin(_stride), 0.55 * side) * radius
		draw_line(Vector2(0, 0.7 * side * radius), hand, color.darkened(0.35), 0.4 * radius)
	draw_circle(Vector2.ZERO, radius, color.darkened(0.2))
	draw_circle(Vector2(0.25 * radius, 0), 0.55 * radius, color.lightened(0.15))

	var full: float = _agent.kind.values[0].max
	var share: float = _agent.values.get(&"health", full) / full
	if share < 1:
		draw_set_transform(Vector2.ZERO, -global_rotation)
		draw_rect(Rect2(-radius, -radius - 9, 2 * radius, 4), Color(0, 0, 0, 0.7))
		draw_rect(Rect2(-radius, -radius - 9, 2 * radius * share, 4), Color("5ad18a"))


func _drover_enter(agent: DroverAgent) -> void:
	_agent = agent
	_stride = agent.id
	if _fade:
		_fade.kill()
	modulate = Color.WHITE


func _drover_update(agent: DroverAgent) -> void:
	_stride += agent.speed * 3 * get_process_delta_time()
	queue_redraw()


func _drover_exit(_exited: DroverAgent, died: bool) -> float:
	if not died:
		return 0
	_fade = create_tween()
	_fade.tween_property(self, ^"modulate", Color(0.6, 0, 0, 0), FADE_SECONDS)
	return FADE_SECONDS
