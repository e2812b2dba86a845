-- The script of state-1.db, which was saved at tick 200 after an admin had set the crate's radius to 2.
function on_start()
  drover.define_kind { name = "chest", like = "crate" }
  drover.spawn { kind = "chest", at = { 80, 20 }, team = 3 }
  drover.set_door { name = "gate", open = true }
  drover.set_value { name = "day", value = 7 }
  drover.set_value { agent = 2, name = "health", value = 4 }
  drover.set_speed { agent = 1, scale = 0.5 }
  drover.set_target { agent = 4, target = 3 }
  drover.saved.notes = { [5] = "five", at = drover.vec(1, 2.5), best = math.huge }
  drover.store.set("account:é", { gold = 12, bag = { "rope", "lamp" } })
end

local is_whole = false

function on_restore()
  local walker, hunter, chest = drover.agent(1), drover.agent(2), drover.agent(4)
  local notes, account = drover.saved.notes, drover.store.get("account:é")
  assert(drover.tick() == 200 and drover.value("day") == 7)
  assert(walker.speed_scale == 0.5 and math.abs(walker.position.x - 20) < 1 and walker.velocity.x > 0.9)
  assert(hunter.state == "hunt" and hunter.values.health == 4 and hunter.goal == drover.vec(25, 30))
  assert(chest.kind == "chest" and chest.team == 3 and chest.target == 3 and drover.agent(3).radius == 2)
  assert(not drover.ray({ from = { 55, 50 }, toward = { 65, 50 } }).wall)
  assert(notes[5] == "five" and notes.at:length() > 2.6 and notes.best == math.huge)
  assert(account.gold == 12 and account.bag[2] == "lamp")
  is_whole = drover.spawn { kind = "crate" } == 5
end

function on_call() return is_whole end
