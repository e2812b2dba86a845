extends RefCounted
## What the game wants its player, or its spectator's camera, to do. All is in the server's units.

enum Mode {
	VELOCITY, ## The session keeps the player moving at [member velocity].
	DESTINATION, ## The session runs the player to [member destination].
	STEPS, ## The game gives each step itself.
}

var mode := Mode.VELOCITY
var velocity := Vector2.ZERO
var destination := Vector2.ZERO
## NAN to face the way that the player moves.
var heading := NAN
## Not finite until the game has placed the camera.
var camera_center := Vector2.INF
## 0 leaves the radius to the server.
var camera_radius := 0.0


func forget_destination() -> void:
	if mode == Mode.DESTINATION:
		mode = Mode.VELOCITY
		velocity = Vector2.ZERO
