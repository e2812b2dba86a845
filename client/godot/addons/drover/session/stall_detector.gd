extends RefCounted
## Notices that the server has stopped taking inputs, whichever direction of the link has failed.

## The first input gets this much longer, since the round trip is not known yet.
const FIRST_GRACE_S := 1.5

## When a message last made the round trip. A server whose world is slow still answers pings.
var answered_s: float

var _patience_s: float
var _progressed_s: float
var _waiting_since_s := INF


## Starts at a Welcome.
func _init(snapshot_rate: int, now_s: float) -> void:
	_patience_s = maxf(1, 1.5 / snapshot_rate)
	_progressed_s = now_s + FIRST_GRACE_S
	answered_s = now_s


func on_input_sent(now_s: float) -> void:
	_waiting_since_s = minf(_waiting_since_s, now_s)


## A snapshot has acknowledged another input.
func on_progress(now_s: float, has_more_pending: bool) -> void:
	_progressed_s = now_s
	answered_s = now_s
	_waiting_since_s = now_s if has_more_pending else INF


func is_stalled(now_s: float) -> bool:
	return now_s - _patience_s > maxf(_progressed_s, _waiting_since_s)
