extends RefCounted
## Encodes dictionaries as protobuf messages. It takes the forms that message_reader.gd gives.

const Schema := preload("schema.gd")
const Reader := preload("message_reader.gd")

const MAX_DEPTH := 64
## By the schema's type.
const EXPECTED: Array[String] = [
	"true or false", "a whole number of 0 or more", "a whole number of 0 or more", "a whole number",
	"a number", "a number", "a string", "a PackedByteArray", "a Vector2", "a dictionary",
]

## Why the last [method write] failed, naming the field, or empty.
var error := ""

var _path: Array[String] = []
## For each message type, its fields' numbers by name.
var _numbers: Dictionary[String, Dictionary] = {}


## Returns no bytes, and sets [member error], if the dictionary does not fit the type.
func write(type: String, message: Dictionary) -> PackedByteArray:
	error = ""
	var bytes := _write_message(type, message)
	return PackedByteArray() if error else bytes


func _write_message(type: String, message: Dictionary) -> PackedByteArray:
	var bytes := PackedByteArray()
	var numbers := _numbers_of(type)
	if _path.size() > MAX_DEPTH:
		_fail("is nested too deeply")
	for key: Variant in message:
		if error:
			break
		if not numbers.has(key):
			_fail('has no field "%s"; it has %s' % [key, ", ".join(numbers.keys())])
			break
		_path.append(str(key))
		_write_field(bytes, numbers[key], Schema.MESSAGES[type][numbers[key]], message[key])
		_path.pop_back()
	return bytes


func _write_field(bytes: PackedByteArray, number: int, field: Array, value: Variant) -> void:
	if field[2] == Schema.MAP:
		for key: Variant in value:
			_write_value(bytes, number, field, {"key": str(key), "value": value[key]})
	elif field[2] != Schema.REPEATED:
		_write_value(bytes, number, field, value)
	elif typeof(value) < TYPE_ARRAY:
		_fail("must be an array, and is %s" % var_to_str(value))
	elif field[1] == Schema.VARINT:
		var packed := PackedByteArray()
		for element: Variant in value:
			# A list of masks may use all 64 bits, which makes an int negative.
			if element is int or _check(Schema.VARINT, element):
				_write_varint(packed, element)
		_write_varint(bytes, number << 3 | Reader.Wire.SIZED)
		_write_sized(bytes, packed)
	else:
		for element: Variant in value:
			_write_value(bytes, number, field, element)


func _write_value(bytes: PackedByteArray, number: int, field: Array, value: Variant) -> void:
	var type: int = field[1]
	if type == Schema.MESSAGE:
		value = _wrap(field[3], value)
	if not _check(type, value):
		return
	_write_varint(bytes, number << 3 | Reader.WIRE_TYPES[type])
	match type:
		Schema.BOOL, Schema.VARINT:
			_write_varint(bytes, int(value))
		Schema.FIXED32:
			bytes.append_array(PackedInt32Array([value]).to_byte_array())
		Schema.FIXED64:
			bytes.append_array(PackedInt64Array([value]).to_byte_array())
		Schema.FLOAT:
			bytes.append_array(PackedFloat32Array([value]).to_byte_array())
		Schema.DOUBLE:
			bytes.append_array(PackedFloat64Array([value]).to_byte_array())
		Schema.STRING:
			_write_sized(bytes, str(value).to_utf8_buffer())
		Schema.BYTES:
			_write_sized(bytes, value)
		Schema.VEC2:
			var point: Vector2 = value
			bytes.append_array([10, Reader.VEC2_X_TAG, 0, 0, 0, 0, Reader.VEC2_Y_TAG, 0, 0, 0, 0])
			bytes.encode_float(bytes.size() - 9, point.x)
			bytes.encode_float(bytes.size() - 4, point.y)
		Schema.MESSAGE:
			_write_sized(bytes, _write_message(field[3], value))


func _check(type: int, value: Variant) -> bool:
	var fits := false
	match type:
		Schema.BOOL:
			fits = value is bool
		Schema.VARINT, Schema.FIXED32:
			fits = (value is int or (value is float and value == floorf(value))) and value >= 0
		Schema.FIXED64:
			fits = value is int
		Schema.FLOAT, Schema.DOUBLE:
			fits = value is float or value is int
		Schema.STRING:
			fits = value is String or value is StringName
		Schema.BYTES:
			fits = value is PackedByteArray
		Schema.VEC2:
			fits = value is Vector2 or value is Vector2i
		Schema.MESSAGE:
			fits = value is Dictionary
	if not fits:
		_fail("must be %s, and is %s" % [EXPECTED[type], var_to_str(value)])
	return fits


## Puts a plain value in protobuf's wrappers of JSON, in the form that a scenario's keys take.
func _wrap(type: String, value: Variant) -> Variant:
	if type == "Struct" and value is Dictionary:
		return {"fields": value}
	if type != "Value":
		return value
	match typeof(value):
		TYPE_NIL:
			return {"null_value": 0}
		TYPE_BOOL:
			return {"bool_value": value}
		TYPE_INT, TYPE_FLOAT:
			return {"number_value": value}
		TYPE_STRING, TYPE_STRING_NAME:
			return {"string_value": value}
		TYPE_DICTIONARY:
			return {"struct_value": value}
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return _wrap(type, [value[0], value[1]])
		TYPE_RECT2, TYPE_RECT2I:
			var box: Rect2 = value
			return _wrap(type, [box.position.x, box.position.y, box.size.x, box.size.y])
		TYPE_COLOR:
			var color: Color = value
			return _wrap(type, "#" + color.to_html(false))
	if typeof(value) < TYPE_ARRAY:
		_fail("cannot hold a %s" % type_string(typeof(value)))
	return {"list_value": {"values": value}}


func _numbers_of(type: String) -> Dictionary:
	if not _numbers.has(type):
		_numbers[type] = {}
		for number: int in Schema.MESSAGES[type]:
			_numbers[type][Schema.MESSAGES[type][number][0]] = number
	return _numbers[type]


func _fail(fault: String) -> void:
	if not error:
		error = "%s %s" % [".".join(_path) if _path else "the message", fault]


static func _write_sized(bytes: PackedByteArray, content: PackedByteArray) -> void:
	_write_varint(bytes, content.size())
	bytes.append_array(content)


static func _write_varint(bytes: PackedByteArray, value: int) -> void:
	if value < 0:
		# The top bit of an unsigned number. GDScript shifts no negative number.
		bytes.append(value & 127 | 128)
		value = (value & 0x7fffffffffffffff) >> 7 | 1 << 56
	while value > 127:
		bytes.append(value & 127 | 128)
		value >>= 7
	bytes.append(value)
