-- The rules of skirmish.toml. This file has the handlers and the match's clock, and the modules have the rest.
local army = require "skirmish_army"
local combat = require "skirmish_combat"
local shop = require "skirmish_shop"
local teams = require "skirmish_teams"

local INCOME = 5 -- gold a second, for each player
local SCRIPT_INCOME = 6 -- for a team with no players, which earns no bounties
local WAVE_SECONDS = 15
local RESTART_SECONDS = 8

local saved = drover.saved -- lasts through a checkpoint or a reload

-- The match

-- The health of a team's buildings, or 0 if its keep has fallen.
local function score_of(team)
  if #drover.within { kind = "keep", team = team } == 0 then return 0 end
  local score = 0
  for _, building in ipairs(drover.within { kind = { "keep", "tower" }, team = team }) do
    score = score + drover.value(building, "health")
  end
  return score
end

local function finish()
  if saved.is_over then return end
  saved.is_over = true
  local blue, red = score_of(teams.BLUE), score_of(teams.RED)
  local winner = blue ~= red and teams.NAMES[blue > red and teams.BLUE or teams.RED] or nil
  drover.say((winner and winner .. " wins" or "A draw") .. ". The next match starts in " .. RESTART_SECONDS .. " seconds.")
  drover.emit("result", { winner = winner, seconds = math.floor(drover.time()) })
  drover.after(RESTART_SECONDS, drover.restart)
end

local function each_second()
  if saved.is_over then return end
  for _, team in ipairs(teams.ALL) do
    if #teams.players(team) > 0 then shop.pay_team(team, INCOME) else army.play_for(team, SCRIPT_INCOME) end
  end
  combat.heal_players()
  drover.set_value { name = "seconds_left", value = drover.value("seconds_left") - 1 }
  if drover.value("seconds_left") <= 0 then finish() end
end

local function send_waves()
  for _, team in ipairs(teams.ALL) do army.send_wave(team) end
end

local function set_timers()
  drover.every(WAVE_SECONDS, send_waves)
  drover.every(1, each_second)
end

function on_start()
  send_waves()
  set_timers()
end

function on_restore()
  set_timers()
  combat.resume_recoveries()
  if saved.is_over then drover.after(RESTART_SECONDS, drover.restart) end
end

-- Players

function on_join(player)
  local team = teams.smaller()
  drover.set_team { agent = player, team = team }
  drover.teleport { agent = player, to = teams.place(team, "camp") }
  local name, enemy = teams.NAMES[team], teams.NAMES[teams.other(team)]
  drover.say { player = player, text = "You are " .. name .. ". Buy troops, and destroy " .. enemy .. "'s keep." }
  drover.say { player = player, text = "Prices: " .. shop.price_list() }
end

function on_leave(player)
  army.disband(player)
  shop.forget(player)
end

function on_action(player, action, aim, data)
  -- The server checks only that the data is JSON, so each module checks the field that it is given.
  local fields = type(data) == "table" and data or {}
  if action == "chat" then teams.chat(player, fields.text) end
  if saved.is_over then return end
  if action == "shoot" then combat.shoot(player, aim) end
  if action == "order" then army.order(player, fields.units, aim) end
  if action == "buy" then shop.buy(player, fields.choice) end
end

-- Combat

function on_state(unit, _, state)
  if state == "attack" and not saved.is_over then combat.attack(unit) end
end

function on_touch(projectile, victim) combat.hit(projectile, victim) end

function on_despawn(_, kind)
  if kind == "keep" then finish() end
end
