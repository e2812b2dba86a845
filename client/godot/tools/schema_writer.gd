extends RefCounted
## Turns Drover's .proto files into the text of the addon's schema.gd.

const TARGET := "res://addons/drover/wire/schema.gd"
const SCALARS := {
	"bool": "BOOL",
	"uint32": "VARINT",
	"uint64": "VARINT",
	"fixed32": "FIXED32",
	"fixed64": "FIXED64",
	"float": "FLOAT",
	"double": "DOUBLE",
	"string": "STRING",
	"bytes": "BYTES",
	"Vec2": "VEC2",
}
## What Drover uses of google/protobuf/struct.proto.
const WELL_KNOWN := """
message Struct { map<string, Value> fields = 1; }
message ListValue { repeated Value values = 1; }
message Value { oneof kind {
	uint32 null_value = 1; double number_value = 2; string string_value = 3; bool bool_value = 4;
	Struct struct_value = 5; ListValue list_value = 6;
} }
"""
const HEAD := """extends RefCounted
## Drover's messages. `./dev godot schema` writes this file from proto/drover/v1.
##
## Each message maps a field's number to its name, its type, its rule and, if the type is MESSAGE,
## the name of that message. A map is a list of entries, as on the wire.

enum { BOOL, VARINT, FIXED32, FIXED64, FLOAT, DOUBLE, STRING, BYTES, VEC2, MESSAGE }
## A PLAIN field that is absent reads as zero. An OPTIONAL one is left out of the dictionary.
enum { PLAIN, OPTIONAL, REPEATED, MAP }

const MESSAGES: Dictionary[String, Dictionary] = {
"""
const TOKEN := (
	r"(?<block>message|enum|oneof) (?<title>\w+) \{|(?<end>\})|"
	+ r"(?:(?<rule>optional|repeated) )?(?:map<string, (?<mapped>\w+)>|(?<type>\w+)) "
	+ r"(?<name>\w+) = (?<number>\d+);"
)


static func write(proto_folder: String) -> String:
	var source := WELL_KNOWN
	for file in _files_of_a_session(proto_folder):
		source += FileAccess.get_file_as_string(proto_folder.path_join(file))
	source = RegEx.create_from_string(r"//.*|google\.protobuf\.").sub(source, "", true)

	var messages: Dictionary[String, String] = {}
	var blocks: Array[RegExMatch] = []
	for token in RegEx.create_from_string(TOKEN).search_all(source):
		if token.get_string("block"):
			blocks.append(token)
			if token.get_string("block") == "message":
				messages[token.get_string("title")] = ""
		elif token.get_string("end"):
			blocks.pop_back()
		else:
			var in_oneof := blocks[-1].get_string("block") == "oneof"
			var message := blocks[-2 if in_oneof else -1].get_string("title")
			messages[message] += _field(token, in_oneof, source, messages)

	var text := HEAD
	for message in messages:
		var fields := "\n%s\t" % messages[message] if messages[message] else ""
		text += '\t"%s": {%s},\n' % [message, fields]
	return text + "}\n"


## messages.proto and all that it imports, by name.
static func _files_of_a_session(proto_folder: String) -> PackedStringArray:
	var import_line := RegEx.create_from_string(r'import "drover/v1/(.+)";')
	var files := PackedStringArray()
	var pending: Array[String] = ["messages.proto"]
	while pending:
		var file: String = pending.pop_back()
		if not files.has(file):
			files.append(file)
			for found in import_line.search_all(FileAccess.get_file_as_string(proto_folder.path_join(file))):
				pending.append(found.get_string(1))
	files.sort()
	return files


## Adds the type of a map's entries to [param messages].
static func _field(
		token: RegExMatch, in_oneof: bool, source: String, messages: Dictionary[String, String]
) -> String:
	var type := token.get_string("type")
	var rule := "OPTIONAL" if in_oneof else token.get_string("rule").to_upper()
	var mapped := token.get_string("mapped")
	if mapped:
		type = mapped.to_pascal_case() + "Entry"
		rule = "MAP"
		messages[type] = _line(1, "key", "string", "") + _line(2, "value", mapped, "")
	elif source.contains("enum %s {" % type):
		type = "uint32"
	elif not SCALARS.has(type) and not source.contains("message %s {" % type):
		push_error('The addon cannot read the type "%s" of "%s".' % [type, token.get_string()])
	return _line(token.get_string("number").to_int(), token.get_string("name"), type, rule)


static func _line(number: int, field: String, type: String, rule: String) -> String:
	if not SCALARS.has(type):
		return '\t\t%d: ["%s", MESSAGE, %s, "%s"],\n' % [
			number, field, rule if rule else "OPTIONAL", type
		]
	if not rule:
		rule = "OPTIONAL" if type == "Vec2" else "PLAIN"
	return '\t\t%d: ["%s", %s, %s],\n' % [number, field, SCALARS[type], rule]
