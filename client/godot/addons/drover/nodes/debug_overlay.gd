@tool
@icon("../icons/debug_overlay.svg")
class_name DroverDebugOverlay
extends CanvasLayer
## Shows the server's walls over a 2D or 3D scene, with the round trip and the bandwidth.
##
## If the lines do not lie on your level's walls, the server has another map. Hide the overlay with
## [member CanvasLayer.visible].

const Capsule := preload("../world/capsule.gd")

const _FIGURES := (
		"%s   round trip %.0f ms   in %.1f kB/s   out %.1f kB/s   "
		+ "%d agents   %d deferred   %d corrections"
)
const _CIRCLE_SIDES := 24
## The walls are listed again when the player has gone this many metres.
const _REFRESH_METERS := 8.0
const _MARGIN_PIXELS := 12

## If empty, the first client in the scene tree. Set it before the overlay is ready.
@export var client: DroverClient
## Whether to draw the walls, and the player's disc.
@export var show_walls := true
## Whether to show the state, the round trip, the bandwidth and the counts.
@export var show_figures := true
## Of the lines.
@export var color := Color("ff4fd8")
## How far from the player the walls are drawn.
@export_range(8, 512, 1, "suffix:m") var reach := 64.0
## The height of the lines in a 3D scene.
@export_range(-100, 100, 0.01, "or_greater", "or_less", "suffix:m") var height := 0.0

var _canvas: Node2D
var _label: Label
var _fixed_lines := PackedVector2Array()
var _listed_at := Vector2.INF
var _sampled_ms := 0
## The bytes in and out at the last sample, and in each second since the one before.
var _sampled_bytes := Vector2i.ZERO
var _rates := Vector2.ZERO


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	client = DroverClient.find_for(self, client)
	if not client:
		return
	_canvas = Node2D.new()
	_canvas.draw.connect(_draw_walls)
	add_child(_canvas, false, INTERNAL_MODE_BACK)
	_label = Label.new()
	_label.add_theme_constant_override(&"outline_size", 6)
	_label.add_theme_color_override(&"font_outline_color", Color.BLACK)
	add_child(_label, false, INTERNAL_MODE_BACK)
	_label.grow_vertical = Control.GROW_DIRECTION_BEGIN
	_label.set_anchors_and_offsets_preset(
			Control.PRESET_BOTTOM_LEFT, Control.PRESET_MODE_MINSIZE, _MARGIN_PIXELS
	)
	client.updated.connect(_on_client_updated)
	client.joined.connect(_on_joined.unbind(1))
	if client.world:
		_on_joined()


## Returns the ends of each line that the overlay draws, in pairs, in the server's metres.
func get_lines() -> PackedVector2Array:
	if not client.world:
		return []
	var focus := client.get_player_position()
	var area := Rect2(focus, Vector2.ZERO).grow(reach)
	if focus.distance_to(_listed_at) > _REFRESH_METERS:
		_listed_at = focus
		_fixed_lines = _trace(client.world.arena.get_fixed_walls(area))
	var moving := client.world.arena.get_moving_walls(area)
	if client.has_player():
		moving.append(Capsule.new(focus, focus, client.world.kinds[0].radius))
	return _fixed_lines + _trace(moving)


## Returns the text that the overlay shows.
func get_figures() -> String:
	if client.state != DroverClient.State.PLAYING:
		var state: String = DroverClient.State.find_key(client.state)
		return state.capitalize() + (": %s" % client.problem if client.problem else "")
	var statistics := client.statistics
	return _FIGURES % [
		"Stalled" if client.is_stalled else "Playing",
		statistics.round_trip * 1000,
		_rates.x / 1000,
		_rates.y / 1000,
		client.get_agent_count(),
		statistics.deferred,
		statistics.corrections,
	]


func _on_joined() -> void:
	client.world.arena.changed.connect(_forget_walls)
	_forget_walls()


func _forget_walls() -> void:
	_listed_at = Vector2.INF


func _on_client_updated() -> void:
	var elapsed_ms := Time.get_ticks_msec() - _sampled_ms
	if elapsed_ms >= 1000:
		var bytes := Vector2i(client.statistics.bytes_in, client.statistics.bytes_out)
		_rates = Vector2(bytes - _sampled_bytes) * 1000 / elapsed_ms
		_sampled_bytes = bytes
		_sampled_ms += elapsed_ms
	if visible:
		_label.text = get_figures() if show_figures else ""
		_canvas.queue_redraw()


func _draw_walls() -> void:
	if not show_walls or not is_instance_valid(client):
		return
	var camera := get_viewport().get_camera_3d()
	var to_screen := get_viewport().canvas_transform * client.units.get_transform_2d()
	var lines := _project(get_lines(), camera) if camera else to_screen * get_lines()
	if lines:
		_canvas.draw_multiline(lines, color, 2)


## Cuts off what is behind the camera.
func _project(lines: PackedVector2Array, camera: Camera3D) -> PackedVector2Array:
	var forward := -camera.global_basis.z.normalized()
	var near := Plane(forward, camera.global_position + forward * 2 * camera.near)
	var projected := PackedVector2Array()
	for i in range(0, lines.size(), 2):
		var from := client.units.to_3d(lines[i], height)
		var to := client.units.to_3d(lines[i + 1], height)
		var crossing: Variant = near.intersects_segment(from, to)
		if crossing != null or near.is_point_over(from):
			for end: Vector3 in [from, to]:
				var seen: Vector3 = end if crossing == null or near.is_point_over(end) else crossing
				projected.append(camera.unproject_position(seen))
	return projected


static func _trace(walls: Array[Capsule]) -> PackedVector2Array:
	var lines := PackedVector2Array()
	for wall in walls:
		if wall.radius == 0:
			lines.append_array([wall.a, wall.b])
			continue
		for i in _CIRCLE_SIDES:
			for corner: int in [i, i + 1]:
				var way := Vector2.from_angle(TAU * corner / _CIRCLE_SIDES)
				lines.append(wall.a + way * wall.radius)
	return lines
