extends CanvasLayer
## Shows the player's and the world's values, the game's messages, and why there is no game.

const MESSAGE_SECONDS := 3.0

@export var client: DroverClient
@export var overlay: DroverDebugOverlay
@export var help := ""
## How to start this demo's server.
@export var server_command := ""

var _message_left_s := 0.0

@onready var _values := _add_label(Control.PRESET_TOP_WIDE, HORIZONTAL_ALIGNMENT_LEFT, 22)
@onready var _message := _add_label(Control.PRESET_HCENTER_WIDE, HORIZONTAL_ALIGNMENT_CENTER, 28)


func _ready() -> void:
	_add_label(Control.PRESET_TOP_WIDE, HORIZONTAL_ALIGNMENT_RIGHT, 15).text = help
	_message.position.y -= 200
	client.message_received.connect(_show_message)


func _process(delta: float) -> void:
	_message_left_s -= delta
	if client.problem:
		_show_message("%s\nTo start the server: %s" % [client.problem.detail, server_command])
	elif client.is_stalled:
		_show_message("The server is not answering")
	_message.modulate.a = clampf(_message_left_s, 0, 1)
	if client.player:
		var values := client.player.values.merged(client.world.values)
		var lines := PackedStringArray(["In view  %d" % client.get_agent_count()])
		for value_name: StringName in values:
			lines.append("%s  %d" % [value_name.capitalize(), values[value_name]])
		_values.text = "\n".join(lines)


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and (event as InputEventKey).keycode == KEY_F3:
		overlay.visible = not overlay.visible


func _show_message(text: String) -> void:
	_message.text = text
	_message_left_s = MESSAGE_SECONDS


func _add_label(preset: Control.LayoutPreset, alignment: HorizontalAlignment, size: int) -> Label:
	var label := Label.new()
	label.horizontal_alignment = alignment
	label.add_theme_font_size_override(&"font_size", size)
	label.add_theme_constant_override(&"outline_size", 6)
	label.add_theme_color_override(&"font_outline_color", Color(0, 0, 0, 0.8))
	add_child(label)
	label.set_anchors_and_offsets_preset(preset, Control.PRESET_MODE_MINSIZE, 14)
	return label
