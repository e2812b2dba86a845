-- Gold in skirmish, and what it buys.
local teams = require "skirmish_teams"

local shop = { MAX_TROOPS = 12, PRICES = { soldier = 40, archer = 50, knight = 110, boots = 80 } }

local BOOTS_SPEED = 1.4

local has_boots = {}

local function add_gold(player, amount)
  drover.set_value { agent = player, name = "gold", value = drover.value(player, "gold") + amount }
end

function shop.pay_team(team, amount)
  for _, player in ipairs(teams.players(team)) do add_gold(player, amount) end
end

function shop.speed_of(player) return has_boots[player] and BOOTS_SPEED or 1 end
function shop.forget(player) has_boots[player] = nil end

-- Returns why the player cannot buy the item, or nil.
local function refusal(player, item)
  local price = shop.PRICES[item]
  if not price then return "The shop does not sell that" end
  if drover.value(player, "health") == 0 then return "Wait until you have recovered" end
  if drover.value(player, "gold") < price then return "You need " .. price .. " gold for that" end
  if item == "boots" then return has_boots[player] and "You have boots already" or nil end
  if #drover.within { owner = player } >= shop.MAX_TROOPS then
    return "You may have only " .. shop.MAX_TROOPS .. " troops"
  end
end

local function deliver(player, item)
  if item == "boots" then
    has_boots[player] = true
    drover.set_speed { agent = player, scale = BOOTS_SPEED }
  else
    local buyer = drover.agent(player)
    local barracks = teams.place(buyer.team, "barracks")
    drover.spawn { kind = item, area = barracks, team = buyer.team, owner = player, goal = buyer.position }
  end
end

function shop.buy(player, item)
  local reason = refusal(player, item)
  if reason then
    drover.say { player = player, text = reason }
    return
  end
  add_gold(player, -shop.PRICES[item])
  deliver(player, item)
end

return shop
