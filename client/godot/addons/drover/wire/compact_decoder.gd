extends RefCounted
## Decodes one part of a compact snapshot into a frame, as docs/protocol.md lays it out.
##
## Most of a part is deltas of four short codes. [method _read_deltas] takes all four from one
## 56-bit window by table, since a call for each code would double the time. A delta with a longer
## code, and every other entry, is read code by code.

const Frame := preload("frame.gd")
const Protocol := preload("protocol.gd")

enum Entry { MOVED, TURNED, STILL, SKIP, FRESH, LEFT, AGE, DIED, END }

const MAX_CODE_BITS := 27
const TABLE_BITS := 12
const TABLE_MASK := (1 << TABLE_BITS) - 1
## A table's length for a code that it does not hold. It is more than any four that it does hold.
const TOO_LONG := 4 * TABLE_BITS + 1
## GDScript shifts no negative number, so windows lose their top bit, and travel is given a bias.
const WINDOW_MASK := 0x7fffffffffffffff
const TRAVEL_BIAS := 1 << 40
const TRAVEL_ROUNDING := (TRAVEL_BIAS << 16) + 32768
## Zeros after the part, so that a window may be read anywhere in it.
const PADDING_BYTES := 16

## By order, and then by the next bits: the length of the code there, and its signed value.
static var _code_lengths: Dictionary[int, PackedInt32Array] = {}
static var _code_values: Dictionary[int, PackedInt32Array] = {}
## By the next bits: how many zeros come before a one.
static var _zeros := PackedInt32Array()

## Why the last part was malformed, or empty.
var error := ""

var _tick_rate: int
var _kind_count := 0
var _bytes := PackedByteArray()
var _bit := 0
var _end_bit := 0
var _velocity_order := 0
var _position_order := 0
var _id_bits := 0
var _offset_bits := 0
var _origin := Vector2i.ZERO
var _frame: Frame
var _baseline: Frame
var _age := 0
var _travel_scale := 0
var _seat := 0
var _sum := 0

# The columns of the frame and of the baseline, and the part's tables. A member of this script is
# several times quicker to reach than a member of another object.
var _number := 0
var _tick := 0
var _ids: PackedInt64Array
var _xs: PackedInt32Array
var _ys: PackedInt32Array
var _vxs: PackedInt32Array
var _vys: PackedInt32Array
var _headings: PackedInt32Array
var _identity_sums: PackedInt32Array
var _given_frames: PackedInt64Array
var _given_ticks: PackedInt64Array
var _old_number := 0
var _old_ids: PackedInt64Array
var _old_xs: PackedInt32Array
var _old_ys: PackedInt32Array
var _old_vxs: PackedInt32Array
var _old_vys: PackedInt32Array
var _old_headings: PackedInt32Array
var _old_identity_sums: PackedInt32Array
var _old_given_frames: PackedInt64Array
var _velocity_lengths: PackedInt32Array
var _velocity_values: PackedInt32Array
var _position_lengths: PackedInt32Array
var _position_values: PackedInt32Array


func _init(tick_rate: int) -> void:
	_tick_rate = tick_rate
	if _zeros.is_empty():
		_zeros.resize(1 << TABLE_BITS)
		_zeros[0] = TABLE_BITS
		for bits in range(2, 1 << TABLE_BITS, 2):
			_zeros[bits] = _zeros[bits >> 1] + 1


## Writes the part's states into [param frame]. [param history] has the earlier frames by number.
## Returns false, and sets [member error], if the part is malformed. The frame is then of no use.
func decode(
		snapshot: Dictionary, frame: Frame, history: Dictionary[int, Frame], kind_count: int
) -> bool:
	_start(snapshot, frame, kind_count)
	_velocity_order = _read_bits(3)
	_position_order = _read_bits(3)
	var run_order := _read_bits(3)
	_id_bits = _read_bits(5) + 1
	_offset_bits = _read_bits(5) + 1
	_build_table(_velocity_order)
	_build_table(_position_order)
	_velocity_lengths = _code_lengths[_velocity_order]
	_velocity_values = _code_values[_velocity_order]
	_position_lengths = _code_lengths[_position_order]
	_position_values = _code_values[_position_order]

	while not error:
		var entry := _zeros[_bytes.decode_u32(_bit >> 3) >> (_bit & 7) & TABLE_MASK]
		_bit += entry + 1
		if _bit > _end_bit:
			_fail("runs past its end")
		elif entry == Entry.MOVED:
			_read_deltas(_read_code(run_order) + 1, false)
		elif entry == Entry.TURNED:
			_read_deltas(1, true)
		elif entry == Entry.STILL:
			_keep_baselines(_read_code(0) + 1)
		elif entry == Entry.SKIP:
			_seat = mini(_seat + _read_code(0) + 1, Protocol.SEATS)
		elif entry == Entry.FRESH:
			_read_fresh()
		elif entry == Entry.LEFT or entry == Entry.DIED:
			_empty_seat(Frame.DIED if entry == Entry.DIED else Frame.LEFT)
		elif entry == Entry.AGE:
			_set_age(_read_bits(5), history)
		elif entry == Entry.END:
			if _read_bits(16) != _sum & 0xffff:
				_fail("fails its checksum")
			break
		else:
			_fail("has an unknown entry")
	return not error


func _start(snapshot: Dictionary, frame: Frame, kind_count: int) -> void:
	var compact: PackedByteArray = snapshot.compact
	var player: Vector2 = snapshot.get("player_position", Vector2.ZERO)
	error = ""
	_bytes = compact.duplicate()
	_bytes.resize(compact.size() + PADDING_BYTES)
	_end_bit = 8 * compact.size()
	_origin = Vector2i((player * Protocol.STEPS_PER_METER).floor())
	_frame = frame
	_number = frame.number
	_tick = frame.tick
	_ids = frame.ids
	_xs = frame.xs
	_ys = frame.ys
	_vxs = frame.vxs
	_vys = frame.vys
	_headings = frame.headings
	_identity_sums = frame.identity_sums
	_given_frames = frame.given_frames
	_given_ticks = frame.given_ticks
	_kind_count = kind_count
	_baseline = null
	_bit = 0
	_age = 0
	_seat = 0
	_sum = 0


func _set_age(age: int, history: Dictionary[int, Frame]) -> void:
	if age < 1 or age > Protocol.MAX_BASELINE_AGE:
		_fail("has the age %d" % age)
		return
	_age = age
	_baseline = history.get(_frame.number - age)
	if not _baseline:
		return
	@warning_ignore("integer_division")
	_travel_scale = clampi(_tick - _baseline.tick, 0, 65536) * 262144 / _tick_rate
	_old_number = _baseline.number
	_old_ids = _baseline.ids
	_old_xs = _baseline.xs
	_old_ys = _baseline.ys
	_old_vxs = _baseline.vxs
	_old_vys = _baseline.vys
	_old_headings = _baseline.headings
	_old_identity_sums = _baseline.identity_sums
	_old_given_frames = _baseline.given_frames


func _read_deltas(count: int, has_turn: bool) -> void:
	if not _baseline or _seat + count > _old_ids.size():
		_fail_for_baseline()
		return
	for seat in range(_seat, _seat + count):
		if _old_given_frames[seat] != _old_number:
			_fail_for_baseline()
			return
		var heading := _read_turn(_old_headings[seat]) if has_turn else _old_headings[seat]

		var window := (_bytes.decode_s64(_bit >> 3) & WINDOW_MASK) >> (_bit & 7)
		var code := window & TABLE_MASK
		var dvx := _velocity_values[code]
		var length := _velocity_lengths[code]
		code = window >> length & TABLE_MASK
		var dvy := _velocity_values[code]
		length += _velocity_lengths[code]
		code = window >> (length & 63) & TABLE_MASK
		var dx := _position_values[code]
		length += _position_lengths[code]
		code = window >> (length & 63) & TABLE_MASK
		var dy := _position_values[code]
		length += _position_lengths[code]
		if length < TOO_LONG:
			_bit += length
		else:
			dvx = _signed(_read_code(_velocity_order))
			dvy = _signed(_read_code(_velocity_order))
			dx = _signed(_read_code(_position_order))
			dy = _signed(_read_code(_position_order))
			if error:
				return

		var vx := _old_vxs[seat] + dvx
		var vy := _old_vys[seat] + dvy
		var x := ((2 * vx - dvx) * _travel_scale + TRAVEL_ROUNDING >> 16) - TRAVEL_BIAS
		var y := ((2 * vy - dvy) * _travel_scale + TRAVEL_ROUNDING >> 16) - TRAVEL_BIAS
		x += _old_xs[seat] + dx
		y += _old_ys[seat] + dy
		if _identity_sums[seat] != _old_identity_sums[seat] or _ids[seat] != _old_ids[seat]:
			_seat_agent(seat, _old_ids[seat], _baseline.kinds[seat], _baseline.jumps[seat])
		_xs[seat] = x
		_ys[seat] = y
		_vxs[seat] = vx
		_vys[seat] = vy
		_headings[seat] = heading
		_given_frames[seat] = _number
		_given_ticks[seat] = _tick
		_sum += _old_identity_sums[seat] + 3 * x + 5 * y + 7 * vx + 11 * vy + 13 * heading
	_seat += count


func _read_turn(from: int) -> int:
	if from == Protocol.HEADING_STEPS:
		return _read_bits(7)
	var turn := _signed(_read_code(1))
	return Protocol.HEADING_STEPS if turn == 0 else (from + turn) & (Protocol.HEADING_STEPS - 1)


func _keep_baselines(count: int) -> void:
	if not _baseline or _seat + count > _old_ids.size():
		_fail_for_baseline()
		return
	for seat in range(_seat, _seat + count):
		if _old_given_frames[seat] != _old_number:
			_fail_for_baseline()
			return
		if _identity_sums[seat] != _old_identity_sums[seat] or _ids[seat] != _old_ids[seat]:
			_seat_agent(seat, _old_ids[seat], _baseline.kinds[seat], _baseline.jumps[seat])
		_give(_old_xs[seat], _old_ys[seat], _old_vxs[seat], _old_vys[seat], _old_headings[seat])


func _read_fresh() -> void:
	var id := _read_bits(_id_bits)
	var heading := _read_bits(7) if _read_bits(1) == 1 else Protocol.HEADING_STEPS
	var jumps := _read_bits(2)
	var kind := _read_code(1)
	var x := _origin.x + _signed(_read_bits(_offset_bits))
	var y := _origin.y + _signed(_read_bits(_offset_bits))
	var vx := _signed(_read_code(6))
	var vy := _signed(_read_code(6))
	if id == 0 or kind >= _kind_count:
		_fail("has an agent of id %d and kind %d" % [id, kind])
	elif _reserve_seat():
		_seat_agent(_seat, id, kind, jumps)
		_give(x, y, vx, vy, heading)


func _empty_seat(why: int) -> void:
	if not _reserve_seat():
		return
	if _frame.ids[_seat] > 0:
		_frame.ids[_seat] = why
		_frame.given_frames[_seat] = -1
		_frame.reseated.append(_seat)
	_seat += 1


func _reserve_seat() -> bool:
	if _seat >= Protocol.SEATS:
		_fail("runs past the last seat")
	elif _seat >= _frame.ids.size():
		_frame.reserve((_seat | 63) + 1)
	return not error


func _seat_agent(seat: int, id: int, kind: int, jumps: int) -> void:
	_frame.ids[seat] = id
	_frame.kinds[seat] = kind
	_frame.jumps[seat] = jumps
	_frame.identity_sums[seat] = (id + 17 * jumps + 19 * kind) & 0xffff
	_frame.reseated.append(seat)


func _give(x: int, y: int, vx: int, vy: int, heading: int) -> void:
	_xs[_seat] = x
	_ys[_seat] = y
	_vxs[_seat] = vx
	_vys[_seat] = vy
	_headings[_seat] = heading
	_given_frames[_seat] = _number
	_given_ticks[_seat] = _tick
	_sum += _identity_sums[_seat] + 3 * x + 5 * y + 7 * vx + 11 * vy + 13 * heading
	_seat += 1


## Up to 32 bits. Past the end it gives 0, and leaves the cursor where it is.
func _read_bits(count: int) -> int:
	if _bit + count > _end_bit:
		_fail("runs past its end")
		return 0
	var window := (_bytes.decode_s64(_bit >> 3) & WINDOW_MASK) >> (_bit & 7)
	_bit += count
	return window & ((1 << count) - 1)


## An Exp-Golomb code.
func _read_code(order: int) -> int:
	var window := (_bytes.decode_s64(_bit >> 3) & WINDOW_MASK) >> (_bit & 7)
	var zeros := _zeros[window & TABLE_MASK]
	if zeros == TABLE_BITS:
		while zeros <= MAX_CODE_BITS and window >> zeros & 1 == 0:
			zeros += 1
	var bits := zeros + order
	if _bit + zeros + 1 + bits > _end_bit or bits > MAX_CODE_BITS:
		var is_cut := bits <= MAX_CODE_BITS or _bit + zeros > _end_bit
		_fail("runs past its end" if is_cut else "has a code that is too long")
		return 0
	_bit += zeros + 1 + bits
	return (window >> (zeros + 1) & ((1 << bits) - 1)) + (1 << bits) - (1 << order)


func _fail_for_baseline() -> void:
	_fail("names a baseline of age %d that never existed" % _age)


func _fail(fault: String) -> void:
	if not error:
		error = "a compact snapshot " + fault


static func _signed(value: int) -> int:
	return (value >> 1) ^ -(value & 1)


static func _build_table(order: int) -> void:
	if _code_lengths.has(order):
		return
	var lengths := PackedInt32Array()
	var values := PackedInt32Array()
	lengths.resize(1 << TABLE_BITS)
	lengths.fill(TOO_LONG)
	values.resize(1 << TABLE_BITS)
	var zeros := 0
	while 2 * zeros + 1 + order <= TABLE_BITS:
		var length := 2 * zeros + 1 + order
		for rest in 1 << (zeros + order):
			var value := _signed(rest + (1 << (zeros + order)) - (1 << order))
			for bits in range((2 * rest + 1) << zeros, 1 << TABLE_BITS, 1 << length):
				lengths[bits] = length
				values[bits] = value
		zeros += 1
	_code_lengths[order] = lengths
	_code_values[order] = values
