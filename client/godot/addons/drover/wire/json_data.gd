extends RefCounted
## The JSON that actions and events carry.


## Whole numbers come out as [int], since Godot's parser gives floats, which match no integer key.
## Returns null for text that is empty or is not JSON.
static func parse(text: String) -> Variant:
	var json := JSON.new()
	return _with_integers(json.data) if text and json.parse(text) == OK else null


## A [Vector2] is written as the rules write a point. Returns no text for null.
static func stringify(data: Variant) -> String:
	return "" if data == null else JSON.stringify(_with_points(data), "", false)


static func _with_integers(value: Variant) -> Variant:
	if value is float and value == floorf(value) and absf(value) <= 1 << 53:
		return int(value)
	return _map(value, _with_integers)


static func _with_points(value: Variant) -> Variant:
	if value is Vector2 or value is Vector2i:
		return {"x": value[0], "y": value[1]}
	return _map(value, _with_points)


## Converts each element of an array or a dictionary. Returns any other value as it is.
static func _map(value: Variant, convert_element: Callable) -> Variant:
	if typeof(value) >= TYPE_ARRAY:
		return Array(value).map(convert_element)
	if value is not Dictionary:
		return value
	var converted := {}
	for key: Variant in value:
		converted[key] = convert_element.call(value[key])
	return converted
