@tool
extends DroverCrowd3D
## Gives every kind of the demo the same small figure, which person.gdshader walks.

const KINDS: Array[StringName] = [&"clockwise", &"counterclockwise", &"stroller", &"fan", &"player"]


func _ready() -> void:
	if not Engine.is_editor_hint():
		var person := _make_person()
		for kind in KINDS:
			meshes[kind] = person
	super()


static func _make_person() -> Mesh:
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	_add_box(tool, Vector3(0.24, 0.26, 0.24), Vector3(0, 1.55, 0))
	_add_box(tool, Vector3(0.5, 0.62, 0.26), Vector3(0, 1.08, 0))
	for side: int in [-1, 1]:
		_add_box(tool, Vector3(0.17, 0.75, 0.18), Vector3(0.11 * side, 0.375, 0))
	var material := ShaderMaterial.new()
	material.shader = preload("person.gdshader")
	tool.set_material(material)
	return tool.commit()


static func _add_box(tool: SurfaceTool, size: Vector3, center: Vector3) -> void:
	var box := BoxMesh.new()
	box.size = size
	tool.append_from(box, 0, Transform3D(Basis(), center))
