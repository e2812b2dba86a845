// A game's Lua rules: their events, queries, timers and limits.
#include <gmock/gmock.h>

#include "tests/server/rules/script_fixture.h"
#include "tests/support/matchers.h"

namespace drover {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kRange = R"(
  rules = "game.lua"
  world = { size = [100, 100], tick_rate = 20, rules_memory = 4, rules_budget = 200000, values.wave = 0 }
  player = { spawn = [50, 50], view_radius = 20 }
  actions.shoot.rate = 2
  kinds.deer.values.health = 3
  kinds.wolf = { behaviors = [{ type = "seek", target = "player" }] }
  obstacles = [{ wall = [[70, 0], [70, 60]] }]
  zones.den.area = [0, 0, 10, 10])";

class Script : public ScriptFixture {
 protected:
  Script() : ScriptFixture(kRange) {}
};

TEST_F(Script, PairsHonoursTheMetamethod) {
  EXPECT_EQ(outcome("local t = setmetatable({}, { __pairs = function() return ipairs({ 'a', 'b' }) end })\n"
                    "for key, value in pairs(t) do print(key .. value) end"),
            "1a|2b");
}

TEST_F(Script, ANoBreakSpaceIsKeptInAStringAndIgnoredElsewhere) {
  EXPECT_EQ(outcome("-- don't\n\u00a0print(\u00a0'\\'\u00a0!' .. [=[]]\u00a0]=]\u00a0)"), "'\u00a0!]]\u00a0");
}

TEST_F(Script, LongTextIsCutBetweenCharacters) {
  for (const char* body : {"error('a' .. ('é'):rep(2000))", "error(('é'):rep(2000))", "print('a' .. ('é'):rep(2000))",
                           "print(('é'):rep(2000))"})
    EXPECT_THAT(outcome(body), testing::EndsWith("éé")) << body;
}

TEST_F(Script, HandlersHearOfEachEventInOrder) {
  start(R"(
    function on_start() drover.spawn { kind = "wolf", count = 2, at = { 47, 50 } } end
    function on_spawn(id, kind) print("spawn", id, kind) end
    function on_join(id, name) print("join", id, name) end
    function on_contact(player, id) print("contact", player, id); drover.despawn { kind = "wolf" } end
    function on_despawn(id, kind) print("despawn", id, kind); drover.teleport { agent = 3, to = { 5, 5 } } end
    function on_enter(id, zone) print("enter", id, zone); drover.teleport { agent = id, to = drover.vec(20, 20) } end
    function on_exit(id, zone) print("exit", id, zone); drover.despawn { agent = id } end
    function on_leave(id) print("leave", id) end)");
  match->world().apply(Join{"Ann"});
  EXPECT_THAT(lines(60), ElementsAre("spawn 1 wolf", "spawn 2 wolf", "join 3 Ann", "contact 3 1", "despawn 1 wolf",
                                     "despawn 2 wolf", "enter 3 den", "exit 3 den", "leave 3"));
}

TEST_F(Script, HearsOfArrivingBeingStuckAndStates) {
  start(R"(
    function on_start()
      drover.define_kind { name = "walker", settings = { behaviors = { { type = "navigate", target = "goal" } },
        states = { a = { transitions = { { when = "arrives", to = "b" } } }, b = {} } } }
      drover.add_obstacle { polygon = { { 80, 80 }, { 90, 80 }, { 90, 90 }, { 80, 90 } } }
      drover.add_behavior { kind = "deer", settings = { type = "seek", target = { 90, 30 } } }
      drover.spawn { kind = "walker", at = { 20, 20 }, goal = { 22, 20 } }
      drover.spawn { kind = "walker", at = { 60, 85 }, goal = { 85, 85 } }
      drover.spawn { kind = "deer", at = { 68, 30 } }
    end
    function on_arrive(id) print("arrive", id) end
    function on_stuck(id, place) print("stuck", id, math.floor(place.x)) end
    function on_unreachable(id, place) print("unreachable", id, place) end
    function on_state(id, from, to) print("state", id, from, to) end)");
  EXPECT_THAT(lines(100), testing::IsSupersetOf({"unreachable 2 [85, 85]", "state 1 a b", "arrive 1", "stuck 3 69"}));
}

TEST_F(Script, TimersKeepTheWorldsTime) {
  start(R"(
    drover.after(0.25, function() print("once", drover.tick()) end)
    local timer
    timer = drover.every(0.5, function() print(drover.time()); if drover.time() >= 1 then drover.cancel(timer) end end)
    function on_tick(tick) if tick == 30 then print("tick", tick) end end)");
  EXPECT_THAT(lines(60), ElementsAre("once 5", "0.5", "1.0", "tick 30"));
}

TEST_F(Script, QueriesFindByAreaDistanceAndRay) {
  const std::string herd =
      R"(for _, x in ipairs { 30, 40, 45, 80 } do drover.spawn { kind = "deer", at = { x, 30 } } end )";
  EXPECT_EQ(outcome(herd + "print(table.unpack(drover.within { center = { 41, 30 }, radius = 5 }))"), "2 3");
  EXPECT_EQ(
      outcome(herd +
              "print(#drover.within { area = { 0, 0, 42, 99 }, kind = 'deer' }, #drover.within { kind = 'wolf' })"),
      "2 0");
  EXPECT_EQ(outcome(herd + "print(drover.nearest { to = 4 }) print(drover.nearest { to = 4, radius = 30 })"),
            "3 35.0|nil");
  EXPECT_EQ(
      outcome(herd +
              "local hit = drover.ray { from = 1, toward = { 99, 30 } } print(hit.agent, hit.position, hit.wall)"),
      "2 [39.5, 30] false");
  EXPECT_EQ(outcome(herd + "local hit = drover.ray { from = 3, toward = { 99, 30 } } print(hit.agent, "
                           "math.floor(hit.distance + 0.5), hit.wall)"),
            "nil 25 true");
  EXPECT_EQ(outcome(herd + "drover.nearest { to = 1 } drover.teleport { agent = 4, to = { 31, 30 } } drover.despawn { "
                           "agent = 2 } print(table.unpack(drover.within { center = 1, radius = 20 }))"),
            "3 4");
  EXPECT_EQ(outcome(herd + "print(drover.agent(2).values.health, drover.value(2, 'health'), drover.value('wave'), "
                           "drover.count('deer'), drover.agent(9))"),
            "3 3 0 4 nil");
}

TEST_F(Script, AHiddenSpotIsFreeAndOutOfEveryPlayersSight) {
  start(R"(function on_join()
    for _ = 1, 200 do drover.spawn { kind = "deer", at = drover.hidden_spot { radius = 0.5 } } end
    print(drover.hidden_spot { area = { 45, 45, 10, 10 } }, drover.hidden_spot { area = { 60, 45, 12, 10 }, behind_walls = true }.x > 70)
  end)");
  match->world().apply(Join{});
  EXPECT_THAT(lines(1), ElementsAre("nil true"));
  for (AgentId id = 2; id <= 201; ++id) {
    const Vec2 place = match->world().find(id).value().position;
    EXPECT_GT(distance(place, {50, 50}), 22);
    EXPECT_THAT(find_within(match->world().spatial_query(), Box::around(place, 1), place, 0.99F, {.except = id}),
                IsEmpty());
  }
}

TEST_F(Script, ABadArgumentIsNamedWithItsLineAndNothingIsHalfApplied) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"drover.spawn { kind = 'dear' }", R"(spawn.kind names an unknown kind, "dear"; did you mean "deer"?)"},
      {"drover.spawn { kind = 'deer', at = print }", "spawn.at cannot be a function"},
      {"drover.spawn('deer')", "spawn must be a table"},
      {"drover.despawn { agent = 7 }", "despawn.agent is 7, and no living agent has that id"},
      {"drover.set_value { name = 'waves', value = 1 }", R"(set_value.name names an unknown value, "waves")"},
      {"drover.set_value { name = 'wave', value = 0/0 }", "set_value.value must be finite"},
      {"drover.ray { from = { 0/0, 1 }, toward = { 1, 1 } }", "ray.from must have numbers"},
      {"drover.spwan {}", R"(drover has no "spwan"; did you mean "spawn"?)"},
      {"drover.say('\\xff')", "say is not valid UTF-8"},
      {"local t = {} t.at = t drover.spawn(t)", "is nested too deeply"},
      {"table.sort({ 1, 'a' })", "attempt to compare"},
      {"error({})", "raised a table"}};
  for (const auto& [body, words] : cases) {
    EXPECT_THAT(outcome(body), testing::AllOf(testing::StartsWith("game.lua:2: "), HasSubstr(words)));
    EXPECT_EQ(match->world().hash(), match_from(kRange, "")->world().hash()) << body;
  }
}

TEST_F(Script, OneThatCannotLoadIsRefusedWithItsLine) {
  for (const auto& one : {std::pair{"\nfunction (", "game.lua:2: "},
                          {"\n\nwhile true do end", "game.lua:3: ran past its budget"},
                          {"drover.spawn { kind = 'deer' }", "cannot be called before on_start"},
                          {"\x1bLua", "binary chunk"}})
    EXPECT_THAT([&] { start(one.first); }, testing::ThrowsMessage<ScenarioError>(HasSubstr(one.second)));
  start("function on_joined() end");
  EXPECT_THAT(lines(), ElementsAre(HasSubstr(R"(no event calls "on_joined"; did you mean "on_join"?)")));
}

TEST_F(Script, HasNoWayOut) {
  EXPECT_EQ(outcome("print(io, os, package, load, loadfile, dofile, debug, coroutine, collectgarbage, xpcall, "
                    "string.dump, ('').gsub, table.move)"),
            "nil nil nil nil nil nil nil nil nil nil nil nil nil");
}

TEST_F(Script, CannotOutrunItsBudgetOrItsMemory) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"while true do end", "ran past its budget of 200000"},
      {"while true do pcall(function() while true do end end) end", "budget"},
      {"local x <close> = setmetatable({}, { __close = function() while true do end end }) while true do end",
       "budget"},
      {"local function f() return 1 + f() end f()", ""},
      {"table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)", "budget"},
      {"table.concat({}, '', 1, 1 << 60)", "budget"},
      {"string.rep('', 1 << 60)", "limit of 65536"},
      {"local s = 'x' while true do s = s .. s end", "longer than the limit"},
      {"string.find(('a'):rep(999), ('a*'):rep(99) .. 'b')", "no patterns"},
      {"setmetatable({}, { __gc = print })", "cannot have __gc"},
      {"local t, s = {}, ('x'):rep(60):rep(999) for i = 1, 1e9 do t[i] = s .. i end", "4 MiB of memory"},
      {"drover.spawn { kind = 'deer', count = 5000 } for i = 1, 40 do drover.set_goal { kind = 'deer' } end", "budget"},
      {"while true do drover.say('hi') end", "budget"}};
  for (const auto& [body, words] : cases) {
    EXPECT_THAT(outcome(body), testing::AllOf(HasSubstr("game.lua:2: "), HasSubstr(words))) << body;
    EXPECT_THAT(lines(2), IsEmpty());
    EXPECT_EQ(match->world().tick(), 2);
  }
}

TEST_F(Script, AHandlerThatKeepsOverrunningRestsAndTheOthersGoOn) {
  start(
      "function on_tick() while true do end end\ndrover.every(1, function() drover.set_value { name = 'wave', value = "
      "drover.time() } end)");
  EXPECT_THAT(lines(80), ElementsAre(HasSubstr("game.lua:1: ran past"), HasSubstr("on_tick keeps overrunning")));
  EXPECT_THAT(match->world().values(), ElementsAre(4));
}

TEST_F(Script, EventsThatCauseEventsComeToAnEnd) {
  start("function on_spawn() drover.spawn { kind = 'deer' } end\non_start = on_spawn");
  EXPECT_THAT(lines(5), ElementsAre(HasSubstr("more than 16 deep")));
  EXPECT_EQ(match->world().agent_count(), 18);
}

TEST_F(Script, EventsBeyondOneTicksBudgetWaitAndAreNotLost) {
  start(R"(local seen = 0
    function on_start() drover.spawn { kind = "deer", count = 3000 } end
    function on_spawn() for _ = 1, 1000 do end seen = seen + 1 drover.set_value { name = "wave", value = seen } end)");
  EXPECT_LT(match->world().values()[0], 3000);
  EXPECT_THAT(lines(10), IsEmpty());
  EXPECT_EQ(match->world().values()[0], 3000);
}

TEST_F(Script, NothingDependsOnAddressesOrTheProcess) {
  EXPECT_EQ(outcome("local s = '' for k in pairs { z = 1, [2] = 1, a = 1, [-1.5] = 1, m = 1, [true] = 1 } do s = s .. "
                    "tostring(k) .. ' ' end print(s, next { b = 1, a = 2 })"),
            "true -1.5 2 a m z  a 2");
  EXPECT_EQ(outcome("print({}, print, ('%s'):format({}))"), "table function table");
  EXPECT_THAT(outcome("pairs { [{}] = 1 }"), HasSubstr("no fixed order"));
  // Pinned from another process, since two runs in this one would agree even if the seed came from the process.
  EXPECT_EQ(outcome("print(math.random(1 << 40), math.random())"), "865412343409 0.15361443886597");
  EXPECT_EQ(outcome("local t = { 'bb', 'c', 'aa', 'a', 'dd' } table.sort(t, function(a, b) return #a < #b end) "
                    "table.insert(t, 2, 'x') table.insert(t, 'y')"
                    " print(table.remove(t, 1), table.remove(t), table.concat(t, ','))"),
            "c y x,a,bb,aa,dd");
}

constexpr const char* kShooting = R"(
  function on_join() drover.spawn { kind = "deer", at = { 40, 40 }, velocity = { 5, 0 } } end
  function on_action(player, action, aim)
    local seen = drover.ray { from = player, toward = aim, range = 30 }.agent
    drover.after(0, function()
      local present = drover.ray { from = player, toward = aim, range = 30 }.agent
      drover.say { player = player, text = (seen and "hit" or "miss") .. (present and " hit" or " miss") }
    end)
  end)";

/// Aims at the deer where it is drawn, and says whether that hit with the rewind and without.
std::string shoot_with_latency(double one_way_ms) {
  std::string range = kRange;
  range.replace(range.find("tick_rate = 20"), 14, "tick_rate = 60");
  Rig rig(range, {.script = kShooting});
  Peer& peer = rig.connect({}, {.latency_ms = one_way_ms});
  rig.run(2.5 + one_way_ms * 0.001);
  std::vector<AgentView> drawn;
  peer.session.agents_to_draw(rig.now(), drawn);
  peer.session.act("shoot", std::ranges::find(drawn, 2, &AgentView::id)->position, rig.now());
  rig.run(1.5);
  return peer.events.empty() ? "" : peer.events.back().message().text();
}

TEST(Actions, AShotAt150MsRoundTripHitsWhatWasOnTheScreenAndWouldMissWithoutTheRewind) {
  EXPECT_EQ(shoot_with_latency(75), "hit miss");
}

TEST(Actions, TheRewindGoesNoFurtherThan250Ms) { EXPECT_EQ(shoot_with_latency(250), "miss miss"); }

TEST(Actions, AreHeldToTheirRate) {
  Rig rig(kRange,
          {.script = "function on_action() drover.set_value { name = 'wave', value = drover.value('wave') + 1 } end"});
  Peer& peer = rig.connect();
  rig.run(0.5);
  rig.run(10, [&] {
    peer.session.act("shoot", {}, rig.now());
    peer.session.act("fly", {}, rig.now());
  });
  EXPECT_NEAR(rig.world().values()[0], 21, 1);
}

TEST(Horde, WavesComeUnseenAndHurtAndPlayersKillDieAndRespawn) {
  Rig rig("world.size = [9, 9]");
  ASSERT_EQ(rig.command(R"({"load_scenario":{"name":"horde"}})").error(), "");
  Peer& peer = rig.connect({.name = "Ann"});
  const auto has_heard = [&](const std::string& text) {
    return std::ranges::any_of(peer.events, [&](const v1::Event& event) { return event.message().text() == text; });
  };
  rig.run(2.5);
  EXPECT_EQ(rig.world().agent_count(), 26);
  EXPECT_EQ(peer.ids_in_view().size(), 1);
  for (int second = 0; second < 90 && !has_heard("Back on your feet"); ++second) rig.run(1);
  EXPECT_TRUE(has_heard("Ann has fallen") && has_heard("Back on your feet"));

  std::vector<AgentView> drawn;
  for (int second = 0; second < 120 && !has_heard("Wave 2"); ++second) {
    rig.run(1, [&] {
      peer.session.agents_to_draw(rig.now(), drawn);
      const Vec2 own = rig.world().find(peer.id()).value().position;
      const auto gap = [&](const AgentView& agent) {
        return agent.kind == 0 ? kUnlimited : distance(agent.position, own);
      };
      if (!drawn.empty()) peer.session.act("shoot", std::ranges::min_element(drawn, {}, gap)->position, rig.now());
    });
  }
  EXPECT_TRUE(has_heard("Wave 2"));
  EXPECT_EQ(peer.epoch().world_details.details_of(peer.id())->values.at(1), 24 + 10)
      << "the bounties of the first wave";
  EXPECT_EQ(rig.game().status().script_errors, 0);
}

}  // namespace

}  // namespace drover
