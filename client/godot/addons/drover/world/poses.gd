extends RefCounted
## Where each seat's agent is drawn: a share of the way from one frame to the next.
##
## The columns change with each snapshot, and only [member share] with each picture. So drawing an
## agent costs one interpolation, and an agent that nobody asks about costs nothing.

var share := 0.0
var from_positions := PackedVector2Array()
var to_positions := PackedVector2Array()
var from_headings := PackedFloat32Array()
var to_headings := PackedFloat32Array()
var from_velocities := PackedVector2Array()
var to_velocities := PackedVector2Array()


func get_position(seat: int) -> Vector2:
	return from_positions[seat].lerp(to_positions[seat], share)


func get_heading(seat: int) -> float:
	return lerp_angle(from_headings[seat], to_headings[seat], share)


func get_velocity(seat: int) -> Vector2:
	return from_velocities[seat].lerp(to_velocities[seat], share)


## Holds a seat at one pose, whatever the share.
func pin(seat: int, position: Vector2, heading: float, velocity: Vector2) -> void:
	from_positions[seat] = position
	to_positions[seat] = position
	from_headings[seat] = heading
	to_headings[seat] = heading
	from_velocities[seat] = velocity
	to_velocities[seat] = velocity
