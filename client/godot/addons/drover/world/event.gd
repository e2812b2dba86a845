class_name DroverEvent
extends RefCounted
## A custom event from the game's rules, or a catch.

const JsonData := preload("../wire/json_data.gd")

## What the rules gave [code]drover.send[/code], or for a catch the name of the NPC's kind. It is
## empty for a catch by an NPC that fog hides.
var name := &""
## The event's JSON, with whole numbers as [int], or null. For a catch it has the NPC's
## [code]agent_id[/code], and in [code]untold[/code] the catches that a rate limit left out.
var data: Variant
## The world's tick when it happened.
var tick := 0
## Whether it has a position. A custom event has one if the rules gave [code]at[/code].
var has_position := false
## In the server's metres.
var position := Vector2.ZERO
## Where it happened in a 2D scene.
var position_2d := Vector2.ZERO
## Where it happened in a 3D scene, at a height of 0.
var position_3d := Vector3.ZERO


## Reads an Event that has a Custom.
static func from_custom(message: Dictionary, units: DroverUnits) -> DroverEvent:
	var custom: Dictionary = message.custom
	var event := DroverEvent.new()
	event.tick = message.tick
	event.name = custom.name
	event.data = JsonData.parse(custom.data)
	if custom.has("at"):
		event._place_at(custom.at, units)
	return event


## Reads an Event that has a Contact.
static func from_contact(
		message: Dictionary, world: DroverWorld, units: DroverUnits
) -> DroverEvent:
	var contact: Dictionary = message.contact
	var event := DroverEvent.new()
	event.tick = message.tick
	if contact.agent_id != 0 and contact.kind < world.kinds.size():
		event.name = world.kinds[contact.kind].name
	event.data = {"agent_id": contact.agent_id, "untold": contact.untold}
	event._place_at(contact.get("position", Vector2.ZERO), units)
	return event


func _place_at(point: Vector2, units: DroverUnits) -> void:
	has_position = true
	position = point
	position_2d = units.to_2d(point)
	position_3d = units.to_3d(point)
