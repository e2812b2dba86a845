class_name DroverStatistics
extends RefCounted
## Figures about a client's link. The counts run on through reconnections.

const _PONGS_KEPT := 3

## In seconds. It is 0 until the server has answered a ping.
var round_trip := 0.0
## The size of all messages from the server.
var bytes_in := 0
## The size of all messages to the server.
var bytes_out := 0
## Frames received.
var snapshots := 0
## Agents in view that the server's byte budget left out of the last frame.
var deferred := 0
## Times that the server put the player elsewhere than predicted.
var corrections := 0
## Times that an NPC has caught the player.
var catches := 0

var _round_trips: Array[float] = []


## Keeps the least of the last few, since a pong that waited for a long frame says nothing of the
## network.
func add_round_trip(seconds: float) -> void:
	_round_trips = _round_trips.slice(1 - _PONGS_KEPT)
	_round_trips.append(seconds)
	round_trip = _round_trips.min()
