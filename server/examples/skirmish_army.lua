-- Who goes where in skirmish: waves of minions, players' orders, and the troops of a team that has no players.
local shop = require "skirmish_shop"
local teams = require "skirmish_teams"

local army = {}

local GATES = { "north_gate", "south_gate" }
local TROOPS = { "soldier", "archer", "knight" }
local SQUAD_GOLD = 250

local savings = { 0, 0 } -- the script's gold, by team

-- The shortest way from a gate to the other keep is that gate's lane, so a goal is all that a unit needs.
local function send_down_lane(team, gate, kind, count)
  local goal = teams.place(teams.other(team), "keep")
  drover.spawn { kind = kind, count = count, team = team, area = teams.place(team, gate), goal = goal }
end

-- Waves grow by a minion a minute, so that towers cannot hold out for ever.
function army.send_wave(team)
  local count = 3 + math.floor(drover.time() / 60)
  for _, gate in ipairs(GATES) do send_down_lane(team, gate, "minion", count) end
end

-- A client may send anything, so this keeps only the ids of living units that the player owns.
local function owned_among(player, units)
  local is_wanted, owned = {}, {}
  for _, unit in ipairs(units) do is_wanted[unit] = true end
  for _, unit in ipairs(drover.within { owner = player }) do
    if is_wanted[unit] then table.insert(owned, unit) end
  end
  return owned
end

function army.order(player, units, goal)
  local owned = type(units) == "table" and owned_among(player, units) or {}
  if #owned == 0 then return end
  drover.set_goal { agents = owned, goal = goal }
  drover.set_state { agents = owned, state = "obey" }
  drover.send { name = "ring", player = player, at = goal, data = { radius = 1.5, color = "#5ad18a" } }
end

function army.disband(player)
  for _, unit in ipairs(drover.within { owner = player }) do drover.despawn { agent = unit } end
end

local function pick(list) return list[math.random(#list)] end

-- The script saves up for a squad, since troops that arrive one by one die one by one.
function army.play_for(team, income)
  savings[team] = savings[team] + income
  if savings[team] < SQUAD_GOLD then return end
  local gate = pick(GATES)
  local kind = pick(TROOPS)
  while savings[team] >= shop.PRICES[kind] do
    savings[team] = savings[team] - shop.PRICES[kind]
    send_down_lane(team, gate, kind, 1)
    kind = pick(TROOPS)
  end
end

return army
