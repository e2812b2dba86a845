// The viewer's frames against a real game, in virtual time.
#include "tests/client/viewer/desk.h"
#include "tests/support/matchers.h"

namespace drover {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using Tool = Tools::Tool;

/// The wolf, agent 1, is in the player's view, and the bear, agent 2, is far out of it.
constexpr const char* kWorld = R"(
[world]
size = [300, 100]
[player]
spawn = [50, 50]
view_radius = 30
[paths.round]
points = [[10, 10], [20, 10]]
[fields.wind]
type = "uniform"
vector = [1, 0]
[kinds.wolf]
max_speed = 1
behaviors = [{ type = "seek", target = [55, 90] }]
[kinds.bear]
[[spawns]]
kind = "wolf"
at = [55, 45]
[[spawns]]
kind = "bear"
at = [250, 50]
)";

class Inspecting : public testing::Test {
 protected:
  Inspecting() { desk.run(30); }

  void press(Shortcut shortcut) {
    desk.run(1, {.shortcuts = {shortcut}});
    desk.run(30);
  }

  void click(Vec2 place) {
    desk.run(1, {.pointer = desk.presenter.camera().to_pixel(place), .pointing = true, .left = {true, true}});
    desk.run(30);
  }

  Vec2 position_of(std::uint32_t id) { return desk.rig.world().find(id).value_or(Body{}).position; }

  std::string notices() {
    std::string all;
    for (const Notices::Notice& notice : desk.presenter.notices().all()) all += notice.text + "\n";
    return all;
  }

  const v1::BehaviorDescription& wolfs_seek() { return inspector.tuning.find_kind("wolf")->behaviors(0); }

  Desk desk{kWorld, {.name = "Ada", .admin_token = "token", .names = true}};
  Inspector& inspector = desk.inspector();
};

TEST_F(Inspecting, AClickOnAnAgentSelectsItAndOneBesideItMovesThePlayer) {
  click(position_of(1));
  EXPECT_EQ(inspector.selection.id(), 1);
  EXPECT_THAT(position_of(3), IsNear(50, 50, 0.01));
  click({48, 51});
  EXPECT_THAT(position_of(3), IsNear(48, 51, 0.05));
}

TEST_F(Inspecting, TheCameraIsSentAgentsFarFromThePlayer) {
  inspector.camera_mode = CameraMode::kFree;
  desk.run(400, {.direction = {1, 0}});
  desk.run(30);
  EXPECT_THAT(desk.presenter.agents(), Contains(Field(&AgentView::id, 2)));
  EXPECT_THAT(position_of(3), IsNear(50, 50, 0.01));
}

TEST_F(Inspecting, AsksNothingWhileItIsClosed) {
  press(Shortcut::kNextAgent);
  press(Shortcut::kVectorFields);
  press(Shortcut::kInspector);
  desk.run(60);
  desk.sent.clear();
  desk.run(120);
  EXPECT_THAT(desk.sent, testing::Each(testing::Property(&v1::ClientMessage::has_command, false)));
  EXPECT_FALSE(desk.presenter.wants_scout());
}

TEST_F(Inspecting, TheVantageTurnsTheAgentsVelocityUpTheScreen) {
  press(Shortcut::kVantage);
  desk.run(90);
  EXPECT_THAT(normalize(desk.presenter.camera().to_pixel_offset({0, 1})), IsNear(0, -1, 0.01));
  EXPECT_LT(distance(desk.presenter.camera().center, position_of(1)), 0.5F);
}

TEST_F(Inspecting, PlayersAreLabelledWithTheirNames) {
  EXPECT_THAT(desk.presenter.sketch().labels, Contains(Field(&Label::text, "Ada")));
}

// LATER

TEST(Playing, WithoutTheTokenSaysHowToGetTheInspectorAndSendsNoCommand) {
  Desk desk(kWorld, {});
  desk.run(30);
  desk.run(2, {.shortcuts = {Shortcut::kInspector, Shortcut::kPause, Shortcut::kNextAgent}});
  EXPECT_FALSE(desk.inspector().open);
  EXPECT_THAT(desk.presenter.notices().all(), Contains(Field(&Notices::Notice::text, HasSubstr("--admin-token-file"))));
  EXPECT_THAT(desk.sent, testing::Each(testing::Property(&v1::ClientMessage::has_command, false)));
}

}  // namespace
}  // namespace drover
