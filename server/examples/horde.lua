-- The rules of horde.toml.
local MONSTERS = { "zombie", "brute" }
local BITE = { zombie = 6, brute = 25 }
local BOUNTY = { zombie = 1, brute = 10 }
local BLAST_RADIUS = 6

-- What is in drover.saved lasts through a checkpoint or a reload.
local saved = drover.saved
saved.to_come = saved.to_come or 0 -- monsters of this wave that have yet to appear
saved.healing = saved.healing or {}
saved.score_keys = saved.score_keys or {} -- where each player's score is kept in the store
local healing, score_keys = saved.healing, saved.score_keys
local resting = false

local function add(agent, name, amount)
  drover.set_value { agent = agent, name = name, value = drover.value(agent, name) + amount }
  return drover.value(agent, name)
end

local function is_alive(player) return drover.value(player, "health") > 0 end

-- Waves

local function start_wave()
  local wave = drover.value("wave") + 1
  drover.set_value { name = "wave", value = wave }
  saved.to_come = (10 + 15 * wave) * math.min(#drover.players(), 8)
  resting = false
  drover.say("Wave " .. wave)
end

local function spawn_some()
  for _ = 1, math.min(saved.to_come, 20) do
    local spot = drover.hidden_spot { area = "streets", radius = 1.2 }
    if not spot then return end
    drover.spawn { kind = saved.to_come % 20 == 0 and "brute" or "zombie", at = spot }
    saved.to_come = saved.to_come - 1
  end
end

local function direct()
  spawn_some()
  local left = saved.to_come + drover.count("zombie") + drover.count("brute")
  drover.set_value { name = "zombies", value = left }
  if left == 0 and not resting and drover.count("player") > 0 then
    resting = true
    drover.after(drover.value("wave") == 0 and 1 or 4, start_wave)
  end
end

-- Weapons

local function hurt(monster, damage, push, player)
  local kind = drover.agent(monster).kind
  if add(monster, "health", -damage) > 0 then
    drover.impulse { agent = monster, impulse = push }
  else
    drover.despawn { agent = monster }
    local score = add(player, "score", BOUNTY[kind])
    if score_keys[player] then drover.store.set(score_keys[player], score) end
  end
end

local function blast(player)
  local center = drover.agent(player).position
  drover.send { name = "ring", at = center, data = { radius = BLAST_RADIUS, color = "#f2a93b" } }
  for _, monster in ipairs(drover.within { center = player, radius = BLAST_RADIUS, kind = MONSTERS }) do
    local place = drover.agent(monster).position
    if not drover.ray({ from = center, toward = place, kind = "player", except = player }).wall then
      hurt(monster, 1, (place - center):unit() * 16, player)
    end
  end
end

local function shoot(player, aim)
  local hit = drover.ray { from = player, toward = aim, range = 28, kind = MONSTERS }
  drover.send { name = "line", at = drover.agent(player).position, data = { to = hit.position } }
  if hit.agent then hurt(hit.agent, 1, hit.direction * 6, player) end
end

function on_action(player, action, aim)
  if not is_alive(player) then return end
  if action == "shoot" then shoot(player, aim) else blast(player) end
end

-- Life and death

local function respawn(player)
  if not drover.agent(player) then return end
  drover.teleport { agent = player, to = "plaza" }
  drover.set_value { agent = player, name = "health", value = 100 }
  drover.say { player = player, text = "Back on your feet" }
  blast(player)
end

function on_state(monster, _, state)
  local player = state == "bite" and drover.nearest { to = monster, kind = "player", radius = 2.5 }
  if not player or not is_alive(player) then return end
  if add(player, "health", -BITE[drover.agent(monster).kind]) > 0 then return end

  local name = drover.agent(player).name
  drover.say((name ~= "" and name or "Player " .. player) .. " has fallen")
  drover.teleport { agent = player, to = "crypt" }
  drover.after(3, function() respawn(player) end)
end

local function heal()
  for player in pairs(healing) do
    if is_alive(player) then add(player, "health", 2) end
  end
end

function on_enter(player) healing[player] = true end
function on_exit(player) healing[player] = nil end

-- A score belongs to the token's subject, or on a server with no tokens, to the name.
function on_join(player, name, claims)
  drover.say { player = player, text = "Hold the town. The plaza heals you." }
  local account = claims and claims.sub or name
  if account == "" or #tostring(account) > 200 then return end
  score_keys[player] = "score:" .. account
  drover.set_value { agent = player, name = "score", value = drover.store.get(score_keys[player]) or 0 }
end

-- When the last player has gone, the next starts afresh.
function on_leave(player)
  healing[player], score_keys[player] = nil, nil
  if drover.count("player") > 0 then return end
  for _, kind in ipairs(MONSTERS) do drover.despawn { kind = kind } end
  drover.set_value { name = "wave", value = 0 }
  saved.to_come = 0
end

function on_start()
  drover.every(0.25, direct)
  drover.every(0.5, heal)
end

-- Timers are not saved, so they are set again.
function on_restore()
  on_start()
  for _, player in ipairs(drover.players()) do
    if not is_alive(player) then drover.after(3, function() respawn(player) end) end
  end
end
