extends RefCounted
## The admin's commands that await their replies.

var _last_id := 0
var _waiting: Dictionary[int, Waiter] = {}


## A reply for a command that the server never answered.
static func failure(error: String) -> Dictionary:
	return {"id": 0, "tick": 0, "error": error, "agent": 0, "result": "", "obstacle": 0}


func next_id() -> int:
	_last_id += 1
	return _last_id


## Returns a signal that is emitted once, with the reply.
func expect(id: int) -> Signal:
	_waiting[id] = Waiter.new()
	return _waiting[id].replied


func settle(reply: Dictionary) -> void:
	var waiter: Waiter = _waiting.get(reply.id)
	if waiter:
		_waiting.erase(reply.id)
		waiter.replied.emit(reply)


func fail_all(error: String) -> void:
	for id: int in _waiting.keys():
		settle(failure(error).merged({"id": id}, true))


class Waiter:
	@warning_ignore("unused_signal")
	signal replied(reply: Dictionary)
