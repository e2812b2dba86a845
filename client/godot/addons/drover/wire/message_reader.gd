extends RefCounted
## Decodes protobuf messages into dictionaries, by the names in the .proto files.
##
## A Vec2 becomes a [Vector2], an enum an [int], and a Struct a plain [Dictionary]. Fields that the
## schema lacks are skipped.

const Schema := preload("schema.gd")

enum Wire { VARINT = 0, FIXED64 = 1, SIZED = 2, FIXED32 = 5 }

const MAX_DEPTH := 64
## By the schema's type.
const WIRE_TYPES: Array[Wire] = [
	Wire.VARINT, Wire.VARINT, Wire.FIXED32, Wire.FIXED64, Wire.FIXED32, Wire.FIXED64,
	Wire.SIZED, Wire.SIZED, Wire.SIZED, Wire.SIZED,
]
const VEC2_X_TAG := 1 << 3 | Wire.FIXED32
const VEC2_Y_TAG := 2 << 3 | Wire.FIXED32

## Why the last [method read] failed, or empty.
var error := ""

var _bytes := PackedByteArray()
var _at := 0
var _depth := 0
var _blanks: Dictionary[String, Dictionary] = {}


## Returns an empty dictionary, and sets [member error], if the bytes are no such message.
func read(type: String, bytes: PackedByteArray) -> Dictionary:
	error = ""
	_bytes = bytes
	_at = 0
	_depth = 0
	var message := _read_message(type, bytes.size())
	_bytes = PackedByteArray()
	return {} if error else message


func _read_message(type: String, end: int) -> Dictionary:
	var fields := Schema.MESSAGES[type]
	var message := _blank(type)
	_depth += 1
	if _depth > MAX_DEPTH:
		error = "messages are nested too deeply"
	while _at < end and not error:
		var tag := _read_varint(end)
		var wire := tag & 7
		var number := (tag & 0xffffffff) >> 3
		if fields.has(number):
			_read_field(message, fields[number], wire, end)
		else:
			_at = _end_of_value(wire, end)
	_depth -= 1
	return message


func _read_field(message: Dictionary, field: Array, wire: int, end: int) -> void:
	var field_name: String = field[0]
	var type: int = field[1]
	var rule: int = field[2]
	if wire != WIRE_TYPES[type]:
		if wire == Wire.SIZED and rule == Schema.REPEATED:
			_read_packed(message[field_name], field, _end_of_value(wire, end))
		else:
			error = 'the field "%s" has the wrong wire type' % field_name
		return
	var value: Variant = _read_value(field, end)
	if error:
		return
	if rule == Schema.REPEATED:
		var list: Array = message[field_name]
		list.append(value)
	elif rule == Schema.MAP:
		var entry: Dictionary = value
		message[field_name][entry.key] = entry.get("value")
	else:
		message[field_name] = value


func _read_packed(list: Array, field: Array, end: int) -> void:
	if field[1] != Schema.VARINT:
		while _at < end and not error:
			list.append(_read_value(field, end))
		return
	# A map's runs may be millions of small numbers.
	while _at < end and not error:
		var byte := _bytes[_at]
		if byte < 128:
			list.append(byte)
			_at += 1
		else:
			list.append(_read_varint(end))


func _read_value(field: Array, end: int) -> Variant:
	var type: int = field[1]
	if type == Schema.VARINT:
		return _read_varint(end)
	if type == Schema.BOOL:
		return _read_varint(end) != 0
	var value_end := _end_of_value(WIRE_TYPES[type], end)
	if error:
		return null
	if type == Schema.VEC2:
		return _read_vec2(value_end)
	if type == Schema.MESSAGE:
		return _unwrap(field[3], _read_message(field[3], value_end))
	var start := _at
	_at = value_end
	match type:
		Schema.FLOAT:
			return _bytes.decode_float(start)
		Schema.DOUBLE:
			return _bytes.decode_double(start)
		Schema.FIXED32:
			return _bytes.decode_u32(start)
		Schema.FIXED64:
			return _bytes.decode_s64(start)
		Schema.STRING:
			return _bytes.slice(start, value_end).get_string_from_utf8()
	return _bytes.slice(start, value_end)


func _read_vec2(end: int) -> Vector2:
	if end - _at == 10 and _bytes[_at] == VEC2_X_TAG and _bytes[_at + 5] == VEC2_Y_TAG:
		_at = end
		return Vector2(_bytes.decode_float(end - 9), _bytes.decode_float(end - 4))
	var point := _read_message("Vec2", end)
	return Vector2(point.x, point.y)


## Returns where the value at the cursor ends. Moves the cursor past a length, if the value has one.
func _end_of_value(wire: int, end: int) -> int:
	var size := 0
	match wire:
		Wire.SIZED:
			size = _read_varint(end)
		Wire.FIXED32:
			size = 4
		Wire.FIXED64:
			size = 8
		Wire.VARINT:
			_read_varint(end)
		_:
			error = "a field has the unknown wire type %d" % wire
	if size < 0 or size > end - _at:
		error = "a field runs past the end of its message"
		return end
	return _at + size


func _read_varint(end: int) -> int:
	var value := 0
	var shift := 0
	while _at < end and shift < 64:
		var byte := _bytes[_at]
		_at += 1
		value |= (byte & 127) << shift
		if byte < 128:
			return value
		shift += 7
	error = "a number runs past the end of its message"
	return 0


func _blank(type: String) -> Dictionary:
	if not _blanks.has(type):
		var zeros: Array = [false, 0, 0, 0, 0.0, 0.0, "", PackedByteArray()]
		var blank := {}
		for field: Array in Schema.MESSAGES[type].values():
			match field[2]:
				Schema.PLAIN:
					blank[field[0]] = zeros[field[1]]
				Schema.REPEATED:
					blank[field[0]] = []
				Schema.MAP:
					blank[field[0]] = {}
		_blanks[type] = blank
	return _blanks[type].duplicate(true)


## Turns protobuf's wrappers of JSON into plain values.
static func _unwrap(type: String, message: Dictionary) -> Variant:
	match type:
		"Struct":
			return message["fields"]
		"ListValue":
			return message["values"]
		"Value":
			return null if message.is_empty() or message.has("null_value") else message.values()[0]
	return message
