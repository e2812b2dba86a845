// Commands, reloading, scripts and recordings, with the real programs.
#include <gmock/gmock.h>
#include <csignal>

#include "server/scenario/scenario.h"
#include "tests/support/process.h"

namespace drover {
namespace {

using testing::HasSubstr;

constexpr const char* kToken = "a token for the control tests";

std::string post(std::uint16_t port, const std::string& json) {
  return run({"curl", "-s", "--noproxy", "*", "-H", std::string("Authorization: Bearer ") + kToken, "-d", json,
              "http://127.0.0.1:" + std::to_string(port) + "/v1/commands"})
      .out;
}

TEST(ControlManual, ItsCurlExamplesRun) {
  const std::string page = read_text(source_folder() / "docs/control.md");
  const TemporaryFolder folder;
  std::string script = "cd " + folder.path("") + "\n";
  for (std::size_t at = page.find("```sh\n"); at != std::string::npos; at = page.find("```sh\n", at + 1))
    script += page.substr(at + 6, page.find("```", at + 6) - at - 6);

  const RunningServer server(load_scenario("guards").text, {"--admin-token", kToken});
  const Finished session = run({"bash", "-euo", "pipefail", "-c", script},
                               {std::string("DROVER_ADMIN_TOKEN=") + kToken,
                                "DROVER_PORT=" + std::to_string(server.port()), "no_proxy=127.0.0.1"});
  ASSERT_EQ(session.status, 0) << session.out << session.err;
  EXPECT_THAT(session.out, testing::AllOf(HasSubstr("path target"), HasSubstr(R"("total":5)")));
  const Definition tuned = load_scenario(folder.path("tuned.toml")).definition;
  EXPECT_EQ(tuned.kinds.at(1).behaviors.at(0).weight, 2.5F);
  EXPECT_TRUE(tuned.obstacles.back().open);
}

TEST(Watch, AppliesWhatIsSavedAndOutlivesWhatIsBroken) {
  const TemporaryFolder folder;
  const std::string top = "world = { size = [50, 50], rules = 'game.lua' }\nspawns = [{ kind = 'wolf' }]\n";
  std::ignore = folder.write("game.lua", "");
  const Process server(
      {"drover-server", folder.write("game.toml", top + "kinds.wolf = {}"), "--port", "0", "--admin-token", kToken},
      {"DROVER_WATCH=on"});
  ASSERT_TRUE(server.eventually_logs("listening on ws://127.0.0.1:"));
  const auto port =
      static_cast<std::uint16_t>(std::stoi(server.err().substr(server.err().find("ws://127.0.0.1:") + 15)));
  post(port, R"({"spawn":{"kind":"wolf"}})");
  const auto is_unrestarted = [&] {
    return post(port, R"({"find_agents":{}})").find(R"("total":2)") != std::string::npos;
  };

  std::filesystem::rename(folder.write("draft", top + "kinds.wolf.max_speed = 7"), folder.path("game.toml"));
  ASSERT_TRUE(server.eventually_logs("reloaded"));
  EXPECT_TRUE(is_unrestarted());

  std::ignore = folder.write("game.toml", top + "kinds.wolf.max_sped = 8");
  EXPECT_TRUE(server.eventually_logs(R"(game.toml:3: kinds.wolf has no key "max_sped")"));
  EXPECT_THAT(post(port, R"({"get_scenario":{}})"), HasSubstr("max_speed = 7"));

  std::ignore = folder.write("game.lua", "\nfunction (");
  std::ignore = folder.write("game.toml", top + "kinds.wolf = {}");
  EXPECT_TRUE(server.eventually_logs("game.lua:2:"));
  EXPECT_TRUE(is_unrestarted());

  std::ignore = folder.write("game.lua", "function on_start() print('fresh') end");
  EXPECT_TRUE(server.eventually_logs("game.lua: fresh"));
  EXPECT_FALSE(is_unrestarted());

  EXPECT_THAT(post(port, R"({"load_scenario":{"toml":"world.size = [9, 9]"}})"), testing::Not(HasSubstr("cannot")));
  std::ignore = folder.write("game.lua", "function on_start() print('back') end");
  EXPECT_TRUE(server.eventually_logs("game.lua: back"));
}

TEST(Scripts, AreCompiledByCheckAndRunBySimulate) {
  const TemporaryFolder folder;
  const std::string scenario = folder.write("game.toml", "rules = 'game.lua'\nworld.size = [9, 9]\nkinds.a = {}");
  EXPECT_THAT(run({"drover-server", "check", scenario}).err, HasSubstr("game.toml:1: rules cannot be used"));
  std::ignore = folder.write("game.lua", "\xef\xbb\xbfx = 1\r\nx = = 2\r\n");
  const Finished checked = run({"drover-server", "check", scenario});
  EXPECT_EQ(checked.status, 2);
  EXPECT_THAT(checked.err, testing::StartsWith(folder.path("game.lua") + ":2: "));

  std::ignore =
      folder.write("game.lua", "function on_tick(tick)\n drover.spawn { kind = tick < 4 and 'a' or 'b' }\nend");
  const Finished simulated = run({"drover-server", "simulate", scenario, "--ticks", "5", "--json"});
  EXPECT_EQ(json_number(simulated.out, "agents"), 3);
  EXPECT_EQ(json_number(simulated.out, "script_errors"), 2);
  EXPECT_THAT(simulated.err, HasSubstr("game.lua:2: spawn.kind"));
}

TEST(Recording, SurvivesKill9HoldsNoSecretAndIsNeverOverwrittenUnasked) {
  const TemporaryFolder folder;
  const std::string file = folder.path("game.drec");
  RunningServer server(load_scenario("horde").text, {"--record", file, "--admin-token", kToken});
  EXPECT_EQ(run_bots_until_they_report({"--connect", server.address(), "--bots", "2"}, "2 of 2 bots connected").status,
            0);
  const double tick = server.status("tick");
  const auto verified_ticks = [&] {
    const Finished verdict = run({"drover-server", "replay", file, "--verify"});
    return verdict.status == 0 ? std::stod(verdict.out.substr(verdict.out.find(' '))) : -1;
  };
  EXPECT_TRUE(eventually([&] { return verified_ticks() >= tick; })) << "it is written as the game goes";
  server.process().signal(SIGKILL);
  server.process().wait();
  EXPECT_GE(verified_ticks(), tick);

  const std::string bytes = read_text(file);
  EXPECT_EQ(bytes.find(kToken), std::string::npos);
  EXPECT_THAT(run({"drover-server", "--record", file, "--port", "0"}).err, HasSubstr("--record-overwrite"));
  EXPECT_EQ(read_text(file), bytes);
  EXPECT_EQ(run({"drover-server", "replay", folder.write("no.drec", "hello")}).status, 2);
}

TEST(Recording, AFullDiskStopsItLoudlyAndNotTheGame) {
  RunningServer server("world.size = [9, 9]", {"--record", "/dev/full", "--record-overwrite"});
  EXPECT_TRUE(
      server.process().eventually_logs("the recording has stopped, and the game goes on: /dev/full: No space left"));
  const double tick = server.status("tick");
  EXPECT_TRUE(eventually([&] { return server.status("tick") > tick; }));
}

}  // namespace

}  // namespace drover
