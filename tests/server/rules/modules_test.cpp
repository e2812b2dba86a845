// Scripts of several files, JSON, and queries by team.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/server/rules/script_fixture.h"
#include "tests/support/process.h"

namespace drover {
namespace {

class TeamScript : public ScriptFixture {
 protected:
  TeamScript()
      : ScriptFixture(R"(
          rules = "game.lua"
          world = { size = [100, 100], tick_rate = 20, fog = true, rules_budget = 200000 }
          actions.wave = {}
          kinds.tower = { sight = 30 }
          kinds.unit.behaviors = [{ type = "pursue", target = "enemy" }]
          spawns = [
            { kind = "unit", at = [10, 10], team = 1, goal = [5, 6] }, { kind = "tower", at = [12, 10], team = 1 },
            { kind = "tower", at = [90, 10], team = 2 }, { kind = "unit", at = [11, 10] },
          ])") {}
};

TEST_F(TeamScript, QueriesTakeEnemiesAlliesListsAndTeams) {
  EXPECT_EQ(outcome("print((drover.nearest { to = 1, kind = 'enemy' }), (drover.nearest { to = 1, kind = 'ally' }))"),
            "3 2");
  EXPECT_EQ(outcome("print(table.unpack(drover.within { kind = { 'enemy', 'tower' }, except = 1 }))"), "2 3");
  EXPECT_EQ(outcome("print(table.unpack(drover.within { team = 1 }))"), "1 2");
  EXPECT_EQ(outcome("print(drover.ray { from = 1, toward = { 99, 10 }, kind = 'enemy' }.agent)"), "3");
  EXPECT_THAT(outcome("drover.within { kind = 'enemy' }"), testing::HasSubstr("whose enemy"));
}

TEST_F(TeamScript, ReadsAnAgentsTeamOwnerGoalAndTarget) {
  start("function on_tick() local unit = drover.agent(1); print(unit.team, unit.owner, unit.goal.y, unit.target) end");
  EXPECT_THAT(lines(1), testing::ElementsAre("1 nil 6.0 3"));
}

TEST_F(TeamScript, AHiddenSpotIsOutOfTheTeamsSight) {
  EXPECT_EQ(outcome(R"(
    local nearest = { math.huge, math.huge }
    for _ = 1, 50 do
      local spot = drover.hidden_spot { team = 1, area = { 0, 0, 100, 20 } }
      for i = 1, 2 do nearest[i] = math.min(nearest[i], (spot - drover.agent(i + 1).position):length()) end
    end
    print(nearest[1] > 30, nearest[2] > 30))"),
            "true false");
}

TEST_F(TeamScript, JoinComesBeforeAnActionBehindABacklog) {
  start(R"(
    function on_spawn() for _ = 1, 50000 do end end
    function on_join() print("join") end
    function on_action() print("action") end)");
  match->world().apply(Spawn{{.kind = {"unit"}, .count = 500}});
  const AgentId player = match->join("Ann").agent;
  match->act({player, "wave"}, match->world().spatial_query());
  EXPECT_THAT(lines(1), testing::ElementsAre("join", "action"));
}

TEST_F(TeamScript, JsonGoesBothWaysAndNamesWhatItCannotTake) {
  EXPECT_EQ(outcome(R"(print(drover.json.encode(drover.json.decode('{"b":[1,0.5,"\\u00e9\\n"],"a":{"c":false}}'))))"),
            R"({"a":{"c":false},"b":[1,0.5,"é\n"]})");
  for (const char* body : {"drover.json.decode('{')", "drover.json.encode(print)", "drover.json.encode(0 / 0)",
                           "local t = {}; t.t = t; drover.json.encode(t)"})
    EXPECT_THAT(outcome(body), testing::HasSubstr("game.lua:2: json.")) << body;
}

class ScriptFiles : public testing::Test {
 protected:
  Finished simulate(const std::string& script, const Words& options = {}) {
    std::ignore = folder.write("game/game.lua", script);
    Words command{"drover-server", "simulate", scenario, "--ticks", "90"};
    command.insert(command.end(), options.begin(), options.end());
    return run(command);
  }

  TemporaryFolder folder;
  bool is_made = std::filesystem::create_directories(folder.path("game/lib"));
  std::string scenario =
      folder.write("game/game.toml", "world = { size = [50, 50], rules = 'game.lua' }\nactions.wave = {}");
  std::string shop =
      folder.write("game/lib/shop.lua", "print('loading')\nreturn { sell = function() error('no') end }");
};

TEST_F(ScriptFiles, AModuleRunsOnceAndItsErrorsNameItsFile) {
  const Finished finished =
      simulate("print(require 'lib.shop' == require('lib.shop'))\non_start = require('lib.shop').sell");
  EXPECT_THAT(finished.err, testing::ContainsRegex("loading\n[^\n]*true\n[^\n]*lib/shop.lua:2: no"));
  EXPECT_EQ(finished.status, 0);
}

TEST_F(ScriptFiles, RequireStaysInsideTheScenariosFolder) {
  std::ignore = folder.write("secret.lua", "print('leaked')");
  for (const std::string& name : {std::string("../secret"), std::string("...secret"), folder.path("secret")}) {
    const Finished finished = simulate("require '" + name + "'");
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, testing::AllOf(testing::HasSubstr("module"), testing::Not(testing::HasSubstr("leaked"))));
  }
}

TEST_F(ScriptFiles, StandInsRunTheHandlersAndAnErrorCanFailTheRun) {
  const std::string script = "function on_join(id) print('join', id) end\nfunction on_action() error('oops') end";
  const Finished lenient = simulate(script, {"--players", "2"});
  EXPECT_EQ(lenient.status, 0);
  EXPECT_THAT(lenient.err, testing::ContainsRegex("join 1.*join 2.*oops"));
  EXPECT_EQ(simulate(script, {"--players", "2", "--fail-on-script-error"}).status, 1);
  EXPECT_EQ(simulate(script, {"--fail-on-script-error"}).status, 0);
}

TEST_F(ScriptFiles, ASavedModuleRestartsAWatchedGameAndIsRecorded) {
  std::ignore = folder.write("game/game.lua", "require 'lib.shop'");
  const std::string recording = folder.path("game.drec");
  Process server({"drover-server", scenario, "--port", "0", "--bind", "127.0.0.1", "--watch", "--record", recording});
  ASSERT_TRUE(server.eventually_logs("loading"));
  std::ignore = folder.write("game/lib/shop.lua", "function on_stop() print('closed') end print('second edition')");
  ASSERT_TRUE(server.eventually_logs("second edition"));
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(), 0);
  EXPECT_THAT(server.err(), testing::HasSubstr("closed"));
  std::filesystem::remove_all(folder.path("game"));
  EXPECT_EQ(run({"drover-server", "replay", recording, "--verify"}).status, 0);
}

}  // namespace
}  // namespace drover
