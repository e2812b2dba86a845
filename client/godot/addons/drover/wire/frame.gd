extends RefCounted
## Every seat's state as of one frame, in the wire's steps, with a column for each field.
##
## A frame starts as a copy of the one before, so it also holds the seats that it does not mention.

const Self := preload("frame.gd")

## The values of [member ids] for an empty seat.
const LEFT := 0
const DIED := -1

## The wire's number, counted on past 2^32.
var number := 0
var tick := 0
## On the server's clock.
var time_s := 0.0
## A bit for each part that has been applied.
var parts := 0
## The seats that this frame has emptied or filled afresh. Any other seat has the agent that it had,
## and that agent has not jumped.
var reseated := PackedInt32Array()

var ids := PackedInt64Array()
var kinds := PackedInt32Array()
var xs := PackedInt32Array()
var ys := PackedInt32Array()
var vxs := PackedInt32Array()
var vys := PackedInt32Array()
var headings := PackedInt32Array()
var jumps := PackedInt32Array()
## What `id`, `kind` and `jumps` add to a part's checksum.
var identity_sums := PackedInt32Array()
## The number of the last frame that gave the seat a state, or -1 if the seat is empty.
var given_frames := PackedInt64Array()
var given_ticks := PackedInt64Array()


func copy_seats(from: Self) -> void:
	ids = from.ids.duplicate()
	kinds = from.kinds.duplicate()
	xs = from.xs.duplicate()
	ys = from.ys.duplicate()
	vxs = from.vxs.duplicate()
	vys = from.vys.duplicate()
	headings = from.headings.duplicate()
	jumps = from.jumps.duplicate()
	identity_sums = from.identity_sums.duplicate()
	given_frames = from.given_frames.duplicate()
	given_ticks = from.given_ticks.duplicate()


## Adds empty seats until there are at least [param count].
func reserve(count: int) -> void:
	var old_count := ids.size()
	if count <= old_count:
		return
	for column: PackedInt32Array in [kinds, xs, ys, vxs, vys, headings, jumps, identity_sums]:
		column.resize(count)
	for column: PackedInt64Array in [ids, given_frames, given_ticks]:
		column.resize(count)
	for seat in range(old_count, count):
		given_frames[seat] = -1
