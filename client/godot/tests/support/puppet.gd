extends Node2D
## A scene's root that notes what a crowd tells it.

var calls: Array[String] = []
var speed := 0.0


func _drover_enter(agent: DroverAgent) -> void:
	calls.append("enter %d" % agent.id)


func _drover_update(agent: DroverAgent) -> void:
	speed = agent.speed


func _drover_changed(agent: DroverAgent) -> void:
	calls.append("%s %d" % [agent.state, agent.values[&"health"]])


func _drover_exit(agent: DroverAgent, died: bool) -> float:
	calls.append("%s %d" % ["died" if died else "left", agent.id])
	return 0.5
