extends RefCounted
## The agents of one kind, each as an instance of a scene. Instances are hidden and used again.

var nodes: Dictionary[DroverAgent, Node] = {}

var _scene: PackedScene
var _parent: Node
## Puts a node where its agent is.
var _place: Callable
var _spare: Array[Node] = []
## The nodes that asked to stay after their agents exited, with the seconds that each has left.
var _lingering: Dictionary[Node, float] = {}
var _wants_updates := false


func _init(scene: PackedScene, parent: Node, place: Callable) -> void:
	_scene = scene
	_parent = parent
	_place = place


func add(agent: DroverAgent) -> void:
	var node: Node = _spare.pop_back() if _spare else _scene.instantiate()
	nodes[agent] = node
	if not node.get_parent():
		_parent.add_child(node)
		node.tree_exiting.connect(_forget_if_freed.bind(node))
		_wants_updates = node.has_method(&"_drover_update")
	_place.call(node, agent)
	_set_active(node, true)
	if node.has_method(&"_drover_enter"):
		node.call(&"_drover_enter", agent)


func remove(agent: DroverAgent, died: bool) -> void:
	var node: Node = nodes.get(agent)
	if not node:
		return
	nodes.erase(agent)
	var seconds: Variant = null
	if node.has_method(&"_drover_exit"):
		seconds = node.call(&"_drover_exit", agent, died)
	if (seconds is float or seconds is int) and seconds > 0:
		_lingering[node] = seconds
	else:
		_put_away(node)


func restyle(agent: DroverAgent) -> void:
	var node: Node = nodes.get(agent)
	if node and node.has_method(&"_drover_changed"):
		node.call(&"_drover_changed", agent)


func draw(delta: float) -> void:
	for agent: DroverAgent in nodes.keys():
		var node: Node = nodes.get(agent)
		if node:
			_place.call(node, agent)
			if _wants_updates:
				node.call(&"_drover_update", agent)
	for node: Node in _lingering.keys():
		_lingering[node] -= delta
		if _lingering[node] <= 0:
			_lingering.erase(node)
			_put_away(node)


func free_nodes() -> void:
	for node: Node in nodes.values() + _spare + _lingering.keys():
		node.queue_free()


func _put_away(node: Node) -> void:
	_set_active(node, false)
	_spare.append(node)


## A game may free an instance itself.
func _forget_if_freed(node: Node) -> void:
	if node.is_queued_for_deletion():
		_spare.erase(node)
		_lingering.erase(node)
		if nodes.find_key(node):
			nodes.erase(nodes.find_key(node))


## A disabled node's bodies and areas leave the physics world too.
static func _set_active(node: Node, is_active: bool) -> void:
	node.set(&"visible", is_active)
	node.process_mode = Node.PROCESS_MODE_INHERIT if is_active else Node.PROCESS_MODE_DISABLED
