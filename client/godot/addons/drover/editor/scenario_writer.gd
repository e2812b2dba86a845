@tool
extends RefCounted
## Writes a first scenario for an exported map, in which some NPCs chase the players.

const LevelPlan := preload("level_plan.gd")

const TEMPLATE := """# This file is yours to edit: an export writes only the map.

[world]
map = {map}
cell_size = {cell_size}

[player]
radius = 0.4
max_speed = 8
{spawn}
[kinds.chaser]
radius = 0.35
max_speed = 3
avoidance = true
color = "#e8554e"
shape = "arrow"
behaviors = [{ type = "navigate", target = "player" }]

[[spawns]]
kind = "chaser"
count = 20
"""


static func write(plan: LevelPlan, map_file: String, cell_size: float) -> String:
	var spawn := "spawn = %s\n" % JSON.stringify(plan.player_marker) if plan.player_marker else ""
	var fields := {"map": JSON.stringify(map_file), "cell_size": cell_size, "spawn": spawn}
	var text := TEMPLATE.format(fields)
	for title in plan.areas:
		text += "\n[zones.{0}]\narea = {0}\n".format([JSON.stringify(title)])
	return text
