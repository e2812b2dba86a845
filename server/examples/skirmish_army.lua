-- Who goes where in skirmish: waves of minions, players' orders, and the troops of a team that has no players.
local shop = require "skirmish_shop"
local teams = require "skirmish_teams"

local army = {}

local LANES = { "north", "south" }
local TROOPS = { "soldier", "archer", "knight" }
local WAVE_MINIONS = 4
local SQUAD_GOLD = 300

drover.saved.savings = drover.saved.savings or { 150, 150 } -- the script's gold, by team
local savings = drover.saved.savings

-- The shortest way from a gate to the other keep is that gate's lane, so a goal is all that a unit needs.
local function send_down_lane(team, lane, kind, count)
  local goal = teams.place(teams.other(team), "keep")
  drover.spawn { kind = kind, count = count, team = team, area = teams.place(team, lane .. "_gate"), goal = goal }
end

-- Returns nil if the tower has fallen.
local function tower_of(team, lane)
  return drover.within({ kind = "tower", area = teams.place(team, lane .. "_tower") })[1]
end

-- Equal waves cancel out. Once a lane's tower has fallen, a knight joins each wave against it, so a lead ends the match.
function army.send_wave(team)
  for _, lane in ipairs(LANES) do
    send_down_lane(team, lane, "minion", WAVE_MINIONS)
    if not tower_of(teams.other(team), lane) then send_down_lane(team, lane, "knight", 1) end
  end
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

-- The script keeps to the fog too: it defends a lane only if that lane's tower sees an enemy.
local function lane_under_attack(team)
  for _, lane in ipairs(LANES) do
    local tower = tower_of(team, lane)
    if tower and drover.agent(tower).state == "attack" then return lane end
  end
end

-- The script saves up for a squad, since troops that arrive one by one die one by one.
function army.play_for(team, income)
  savings[team] = savings[team] + income
  if savings[team] < SQUAD_GOLD then return end
  local lane = lane_under_attack(team) or pick(LANES)
  local kind = pick(TROOPS)
  while savings[team] >= shop.PRICES[kind] do
    savings[team] = savings[team] - shop.PRICES[kind]
    send_down_lane(team, lane, kind, 1)
    kind = pick(TROOPS)
  end
end

return army
