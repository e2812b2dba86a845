-- The rules of crowd.toml: a shove throws back everyone near the player.
local REACH = 7

function on_action(player)
  local center = drover.agent(player).position
  for _, other in ipairs(drover.within { center = player, radius = REACH }) do
    drover.impulse { agent = other, impulse = (drover.agent(other).position - center):unit() * 14 }
  end
end
