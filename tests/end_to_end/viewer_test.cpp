// The real window, on a display of its own, worked with real keys and a real mouse.
#include "tests/support/matchers.h"
#include "tests/support/process.h"
#include "tests/support/raw_client.h"

namespace drover {
namespace {

TEST(Viewer, SaysSoWhenThereIsNoDisplay) {
  EXPECT_THAT(run({"drover-client"}), testing::FieldsAre(1, "", testing::HasSubstr("no display")));
}

TEST(Viewer, SaysSoWhenTheDisplayIsDead) {
  EXPECT_THAT(run({"drover-client"}, {"DISPLAY=dead"}),
              testing::FieldsAre(1, "", testing::HasSubstr("cannot open the display")));
}

class ViewerOnScreen : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(eventually([&] { return screen_.out().ends_with('\n'); })) << screen_.err();
    // Mesa's driver leaks, and is unloaded before a suppression could name it.
    display = {"DISPLAY=:" + std::to_string(std::stoi(screen_.out())), "LSAN_OPTIONS=detect_leaks=0"};
  }

  void xdotool(Words words) const {
    words.insert(words.begin(), "xdotool");
    EXPECT_EQ(run(words, display).status, 0);
  }

  void focus() const { xdotool({"search", "--name", "Drover", "windowmove", "0", "0", "windowfocus", "--sync"}); }
  void click(int x, int y) const { xdotool({"mousemove", std::to_string(x), std::to_string(y), "click", "1"}); }

  Words display;

 private:
  Process screen_{{"Xvfb", "-displayfd", "1", "-screen", "0", "1000x600x24", "-nolisten", "tcp", "-noreset"}};
};

TEST_F(ViewerOnScreen, MovesByKeysAndMouseAndSaysWhenItIsDropped) {
  RunningServer server("[world]\nsize = [60, 60]");
  Process viewer(
      {"drover-client", "--connect", server.address(), "--width", "640", "--height", "480", "--frame-rate", "20"},
      display);
  ASSERT_TRUE(viewer.eventually_logs("player 1 on " + server.address() + " by UDP")) << viewer.err();
  RawClient watcher(server.port());
  watcher.join();
  const auto eventually_is = [&](const std::function<bool(Vec2)>& there) {
    return eventually([&] {
      const v1::AgentColumns agents = watcher.next_snapshot().agents();
      return there({agents.x(0), agents.y(0)});
    });
  };

  focus();
  xdotool({"keydown", "d"});
  EXPECT_TRUE(eventually_is([](Vec2 place) { return place.x > 33 && place.y == 30; }));
  xdotool({"keyup", "d", "key", "n", "plus", "keydown", "Up"});
  EXPECT_TRUE(eventually_is([](Vec2 place) { return place.y < 27; }));
  xdotool({"keyup", "Up", "mousemove", "100", "400", "mousedown", "1"});
  EXPECT_TRUE(eventually_is([](Vec2 place) { return place.x < 28 && place.y > 30; }));

  server.process().signal(SIGTERM);
  EXPECT_TRUE(viewer.eventually_logs("the server is shutting down; trying again"));
  xdotool({"mouseup", "1", "key", "Escape"});
  EXPECT_EQ(viewer.wait(), 0);
}

constexpr const char* kAdminToken = "an admin token for the viewer's tests";

/// The wolf hardly moves, so that it can be clicked.
constexpr const char* kPasture = R"(
[world]
size = [60, 60]
[kinds.sheep]
behaviors = [{ type = "separation" }]
[kinds.wolf]
radius = 2
max_speed = 0.001
behaviors = [{ type = "seek", target = "player" }]
[[spawns]]
kind = "sheep"
at = [45, 20]
[[spawns]]
kind = "wolf"
at = [30, 39]
)";

/// Sends a command from a new session, so that the reply shows what the server has and not what the viewer has.
v1::Reply ask(const RunningServer& server, const v1::Command& command) {
  RawClient admin(server.port());
  admin.upgrade();
  v1::ClientMessage message = hello_message();
  message.mutable_hello()->set_spectator(true);
  message.mutable_hello()->set_admin_token(kAdminToken);
  admin.send(message);
  *message.mutable_command() = command;
  admin.send(message);
  return admin.next(v1::ServerMessage::kReply).reply();
}

v1::Reply describe(const RunningServer& server) {
  v1::Command command;
  command.mutable_describe();
  return ask(server, command);
}

double first_weight(const RunningServer& server, int kind) {
  const v1::BehaviorDescription behavior = describe(server).description().kinds(kind).behaviors(0);
  return behavior.settings(behavior.settings_size() - 2).value().number_value();
}

TEST_F(ViewerOnScreen, InspectsPausesStepsTunesAndSaves) {
  constexpr int kSheep = 1;
  constexpr int kWolf = 2;
  constexpr int kFirstBehaviorY = 299;
  const TemporaryFolder folder;
  RunningServer server(kPasture, {"--admin-token", kAdminToken});
  const Process viewer(
      {"drover-client", "--connect", server.address(), "--width", "1000", "--height", "600", "--frame-rate", "20",
       "--admin-token-file", folder.write("token", kAdminToken + std::string("\r\n"))},
      display);
  ASSERT_TRUE(viewer.eventually_logs("by UDP, as an admin")) << viewer.err();
  focus();

  // The wolf's slider appears only once the wolf is selected and explained, so keep clicking until the weight changes.
  ASSERT_TRUE(eventually([&] {
    click(325, 420);
    click(985, kFirstBehaviorY);
    return first_weight(server, kWolf) > 50;
  }));

  RawClient watcher(server.port());
  watcher.join();
  click(55, 31);
  ASSERT_TRUE(watcher.next(v1::ServerMessage::kPace).pace().paused());
  const std::uint64_t paused_at = describe(server).tick();
  click(112, 31);
  EXPECT_TRUE(eventually([&] { return describe(server).tick() == paused_at + 1; }));
  xdotool({"key", "o"});
  EXPECT_TRUE(eventually([&] { return describe(server).tick() == paused_at + 2; }));

  const std::string y = std::to_string(kFirstBehaviorY);
  xdotool({"mousemove", "960", y, "mousedown", "1", "mousemove", "700", y, "mouseup", "1"});
  EXPECT_TRUE(eventually([&] { return first_weight(server, kWolf) == 0; }));
  EXPECT_EQ(first_weight(server, kSheep), 1);

  // Enter does nothing until the dialogue has opened, and never agrees to overwrite.
  v1::Command command;
  command.mutable_get_scenario();
  std::filesystem::path file = ask(server, command).scenario().path();
  file.replace_filename(file.stem().string() + "-tuned.toml");
  xdotool({"key", "ctrl+s"});
  ASSERT_TRUE(eventually([&] {
    xdotool({"key", "Return"});
    return exists(file);
  }));
  const RunningServer reloaded(read_text(file), {"--admin-token", kAdminToken});
  EXPECT_EQ(first_weight(reloaded, kWolf), 0);
  EXPECT_EQ(first_weight(reloaded, kSheep), 1);
}

/// The guard sees the player at once, and cannot move.
constexpr const char* kStealth = R"(
[world]
size = [60, 40]
[player]
spawn = [20, 20]
[kinds.guard.states.patrol]
transitions = [{ when = "sees", target = "player", radius = 14, angle = 100, to = "chase" }]
[kinds.guard.states.chase]
transitions = [{ when = "loses", target = "player", radius = 40, seconds = 3600, to = "patrol" }]
[[spawns]]
kind = "guard"
at = [12, 20]
)";

double chase_sight(const RunningServer& server) {
  const v1::TransitionDescription loses = describe(server).description().kinds(1).states(1).transitions(0);
  return std::ranges::find(loses.settings(), "radius", &v1::Setting::key)->value().number_value();
}

TEST_F(ViewerOnScreen, TunesAGuardsSightUndoesRedoesSavesAndLoads) {
  const RunningServer server(kStealth, {"--admin-token", kAdminToken});
  const Process viewer({"drover-client", "--connect", server.address(), "--width", "800", "--height", "600",
                        "--frame-rate", "20", "--admin-token", kAdminToken},
                       display);
  ASSERT_TRUE(viewer.eventually_logs("by UDP, as an admin")) << viewer.err();
  focus();
  v1::Command command;
  command.mutable_explain()->set_agent(1);
  ASSERT_TRUE(eventually([&] {
    return ask(server, command).explanation().decisions().seconds_in_state() > 1 &&
           ask(server, command).explanation().agent().state() == "chase";
  }));

  // A click on the transition's row opens or closes it, and only while it is open is there a slider.
  ASSERT_TRUE(eventually([&] {
    xdotool({"key", "Tab"});
    click(530, 200);
    click(600, 255);
    return chase_sight(server) < 40;
  }));
  const double tuned = chase_sight(server);
  xdotool({"key", "ctrl+z"});
  EXPECT_TRUE(eventually([&] { return chase_sight(server) == 40; }));
  xdotool({"key", "ctrl+y"});
  EXPECT_TRUE(eventually([&] { return chase_sight(server) == tuned; }));

  command.mutable_get_scenario();
  std::filesystem::path file = ask(server, command).scenario().path();
  file.replace_filename(file.stem().string() + "-tuned.toml");
  ASSERT_TRUE(eventually([&] {
    xdotool({"key", "ctrl+s", "Return"});
    return exists(file);
  }));
  EXPECT_EQ(chase_sight(RunningServer(read_text(file), {"--admin-token", kAdminToken})), tuned);
}

TEST_F(ViewerOnScreen, TakesACorrectedAddressAndRereadsItsTokenFile) {
  const TemporaryFolder folder;
  const RunningServer other(kEmptyScenario, {"--admin-token", std::string(kAdminToken) + " of another server"});
  const RunningServer server(kEmptyScenario, {"--admin-token", kAdminToken});
  const Process viewer({"drover-client", "--connect", other.address(), "--width", "800", "--height", "600",
                        "--frame-rate", "20", "--admin-token-file", folder.write("token", "stale")},
                       display);
  ASSERT_TRUE(viewer.eventually_logs("the admin token is wrong (--admin-token)")) << viewer.err();
  std::ignore = folder.write("token", kAdminToken);
  focus();
  click(500, 221);
  xdotool({"key", "ctrl+a"});
  xdotool({"type", server.address()});
  xdotool({"key", "Return"});
  EXPECT_TRUE(viewer.eventually_logs(server.address() + " by UDP, as an admin")) << viewer.err();
}

TEST_F(ViewerOnScreen, MovesByThePositionsOfKeysOnAnAzertyKeyboard) {
  ASSERT_EQ(run({"setxkbmap", "fr"}, display).status, 0);
  const RunningServer server("[world]\nsize = [60, 60]");
  const Process viewer({"drover-client", "--connect", server.address(), "--width", "640", "--height", "480"}, display);
  ASSERT_TRUE(viewer.eventually_logs("by UDP")) << viewer.err();
  RawClient watcher(server.port());
  watcher.join();
  focus();
  xdotool({"keydown", "25", "keydown", "38"});  // the key codes of Z and Q there
  EXPECT_TRUE(eventually([&] {
    const v1::AgentColumns agents = watcher.next_snapshot().agents();
    return agents.x(0) < 28 && agents.y(0) < 28;
  }));
}

TEST_F(ViewerOnScreen, PausesStepsAndSeeksInAReplay) {
  const TemporaryFolder folder;
  RunningServer recorded(kPasture, {"--record", folder.path("game.drec")});
  ASSERT_TRUE(eventually([&] { return recorded.status("tick") > 120; }));
  recorded.process().signal(SIGTERM);
  ASSERT_EQ(recorded.process().wait(), 0);

  const Process replay(
      {"drover-server", "replay", folder.path("game.drec"), "--port", "0", "--admin-token", kAdminToken});
  ASSERT_TRUE(replay.eventually_logs("/v1/play")) << replay.err();
  const std::string log = replay.err();
  const auto port = static_cast<std::uint16_t>(std::stoi(log.substr(log.rfind(':', log.find("/v1/play")) + 1)));
  const Process viewer({"drover-client", "--connect", "127.0.0.1:" + std::to_string(port), "--width", "1000",
                        "--height", "600", "--frame-rate", "20"},
                       {display[0], display[1], std::string("DROVER_ADMIN_TOKEN=") + kAdminToken});
  ASSERT_TRUE(viewer.eventually_logs("by UDP, as an admin")) << viewer.err();
  focus();
  const auto is_paused_at = [port](double share) {
    RawClient watcher(port);
    watcher.join();
    const v1::Pace pace = watcher.next(v1::ServerMessage::kPace).pace();
    return pace.paused() && std::abs(pace.played_seconds() / pace.recording_seconds() - share) < 0.05;
  };

  // The toolbar is on two rows here, and under them the bar runs from 22 to 358. A step pauses, however far the replay
  // has played.
  xdotool({"key", "o"});
  EXPECT_TRUE(eventually([&] {
    click(274, 87);
    return is_paused_at(0.75);
  }));
  click(106, 87);
  EXPECT_TRUE(eventually([&] { return is_paused_at(0.25); }));
}

}  // namespace
}  // namespace drover
