class_name DroverKind
extends RefCounted
## A type of agent, as the server's scenario declares it. Players are of the kind "player".

## How a kind asks to be drawn.
enum Figure { UNSPECIFIED, ARROW, DART, DIAMOND, SQUARE, DISC }

## Its place in [member DroverWorld.kinds].
var index := 0
## As in the scenario's [code][lb]kinds.NAME[rb][/code].
var name := &""
## Of the body, in metres.
var radius := 0.0
## In metres a second.
var max_speed := 0.0
## Under fog, how many metres an agent of this kind sees for its team.
var sight := 0.0
## The scenario's [code]color[/code].
var color := Color.WHITE
## The scenario's [code]shape[/code].
var figure := Figure.UNSPECIFIED
## The names of its states.
var states: Array[StringName] = []
## The colours of the states that have one.
var state_colors: Dictionary[StringName, Color] = {}
## The values that it declares. Each has a [code]name[/code] and an [code]initial[/code], and may
## have a [code]min[/code] and a [code]max[/code].
var values: Array[Dictionary] = []


## Turns the server's 0xRRGGBB into a colour.
static func to_color(rgb: int) -> Color:
	return Color.hex((rgb & 0xffffff) << 8 | 0xff)


## Takes the server's Kind message.
func update(message: Dictionary) -> void:
	name = message.name
	radius = message.radius
	max_speed = message.max_speed
	sight = message.sight
	color = to_color(message.color)
	figure = message.figure
	states.assign(message.states)
	values.assign(message["values"])
	state_colors.clear()
	var looks: Array = message.state_looks
	for i in mini(looks.size(), states.size()):
		var look: Dictionary = looks[i]
		if look.has("color"):
			state_colors[states[i]] = to_color(look.color)
