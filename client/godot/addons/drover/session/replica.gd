extends RefCounted
## The recent frames, which compact snapshots are decoded against and acknowledged from.
##
## A WebSocket keeps its messages in order, so a part is either of the newest frame or starts the
## next. Frames may be missing, since the server skips them for a client that is behind.

const CompactDecoder := preload("../wire/compact_decoder.gd")
const Frame := preload("../wire/frame.gd")
const Protocol := preload("../wire/protocol.gd")

const FRAMES_ACKNOWLEDGED := 16

## Why the last part was malformed, or empty.
var error := ""
## Null until the first snapshot.
var newest: Frame

var _decoder: CompactDecoder
var _history: Dictionary[int, Frame] = {}
var _finished: Array[Frame] = []
var _is_newest_finished := true


func _init(tick_rate: int) -> void:
	_decoder = CompactDecoder.new(tick_rate)


## Returns false, and sets [member error], if the part is malformed. The session must then end.
func apply(snapshot: Dictionary, time_s: float, kind_count: int) -> bool:
	var part: int = snapshot.part
	var number: int = snapshot.frame & Protocol.COUNTER_MASK
	if part < 0 or part >= Protocol.MAX_PARTS:
		error = "a snapshot has the part number %d" % part
		return false
	if newest:
		number = newest.number + Protocol.ahead_by(number, newest.number)
		var is_repeat := _is_newest_finished or newest.parts & (1 << part) != 0
		if number < newest.number or (number == newest.number and is_repeat):
			return true
	if not newest or number > newest.number:
		_start_frame(number, snapshot.tick, time_s)
	if not _decoder.decode(snapshot, newest, _history, kind_count):
		error = _decoder.error
		return false
	newest.parts |= 1 << part
	if part == snapshot.last_part:
		_finish_newest()
	return true


## The frames that have had their last part since the last call, oldest first.
func take_finished_frames() -> Array[Frame]:
	var frames := _finished
	_finished = []
	return frames


## The fields of an Ack, but for its epoch.
func acknowledgement() -> Dictionary:
	var parts: Array[int] = []
	for age in FRAMES_ACKNOWLEDGED:
		var frame: Frame = _history.get(newest.number - age)
		parts.append(frame.parts if frame else 0)
	return {"frame": newest.number & Protocol.COUNTER_MASK, "parts": parts}


func _start_frame(number: int, tick: int, time_s: float) -> void:
	_finish_newest()
	var frame := Frame.new()
	frame.number = number
	frame.tick = tick
	frame.time_s = time_s
	if newest:
		frame.copy_seats(newest)
	for old: int in _history.keys():
		if number - old >= Protocol.FRAMES_KEPT:
			_history.erase(old)
	_history[number] = frame
	newest = frame
	_is_newest_finished = false


func _finish_newest() -> void:
	if not _is_newest_finished:
		_finished.append(newest)
		_is_newest_finished = true
