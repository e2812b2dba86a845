// The real window, on a display of its own, worked with real keys and a real mouse.
#include "tests/support/matchers.h"
#include "tests/support/process.h"
#include "tests/support/raw_client.h"

namespace drover {
namespace {

TEST(Viewer, SaysSoWhenThereIsNoDisplay) {
  EXPECT_THAT(run({"drover-client"}), testing::FieldsAre(1, "", testing::HasSubstr("no display")));
}

TEST(Viewer, MovesByKeysAndMouseAndSaysWhenItIsDropped) {
  const Process screen({"Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset"});
  ASSERT_TRUE(eventually([&] { return screen.out().ends_with('\n'); })) << screen.err();
  const Words display{"DISPLAY=:" + std::to_string(std::stoi(screen.out()))};
  const auto xdotool = [&](Words words) {
    words.insert(words.begin(), "xdotool");
    EXPECT_EQ(run(words, display).status, 0);
  };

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

  xdotool({"search", "--name", "Drover", "windowmove", "0", "0", "windowfocus", "--sync"});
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

}  // namespace
}  // namespace drover
