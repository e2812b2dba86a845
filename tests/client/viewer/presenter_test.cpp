// The viewer's frames against a real game, in virtual time.
#include "tests/client/viewer/viewer_rig.h"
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
  Inspecting() { viewer.run(30); }

  void press(Shortcut shortcut) {
    viewer.run(1, {.shortcuts = {shortcut}});
    viewer.run(30);
  }

  void click(Vec2 place) {
    viewer.run(1, {.pointer = viewer.presenter.camera().to_pixel(place), .pointing = true, .left = {true, true}});
    viewer.run(30);
  }

  Vec2 position_of(std::uint32_t id) { return viewer.rig.world().find(id).value_or(Body{}).position; }

  [[nodiscard]] std::string notices() const {
    std::string all;
    for (const Notices::Notice& notice : viewer.presenter.notices().all()) all += notice.text + "\n";
    return all;
  }

  [[nodiscard]] const v1::BehaviorDescription& wolfs_seek() const {
    return inspector.tuning.find_kind("wolf")->behaviors(0);
  }

  ViewerRig viewer{kWorld, {.name = "Ada", .admin_token = "token", .names = true}};
  Inspector& inspector = viewer.inspector();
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
  viewer.run(400, {.direction = {1, 0}});
  viewer.run(30);
  EXPECT_THAT(viewer.presenter.agents(), Contains(Field(&AgentView::id, 2)));
  EXPECT_THAT(position_of(3), IsNear(50, 50, 0.01));
}

TEST_F(Inspecting, AsksNothingWhileItIsClosed) {
  press(Shortcut::kNextAgent);
  press(Shortcut::kVectorFields);
  press(Shortcut::kInspector);
  viewer.run(60);
  viewer.sent.clear();
  viewer.run(120);
  EXPECT_THAT(viewer.sent, testing::Each(testing::Property(&v1::ClientMessage::has_command, false)));
  EXPECT_FALSE(viewer.presenter.wants_camera_session());
}

TEST_F(Inspecting, TheVantageTurnsTheAgentsVelocityUpTheScreen) {
  press(Shortcut::kVantage);
  viewer.run(90);
  EXPECT_THAT(normalize(viewer.presenter.camera().to_pixel_offset({0, 1})), IsNear(0, -1, 0.01));
  EXPECT_LT(distance(viewer.presenter.camera().center, position_of(1)), 0.5F);
}

TEST_F(Inspecting, PlayersAreLabelledWithTheirNames) {
  EXPECT_THAT(viewer.presenter.draw_list().labels, Contains(Field(&Label::text, "Ada")));
}

TEST_F(Inspecting, DrawsTheServersForcesWithTheirSizes) {
  viewer.run(60);
  click(position_of(1));
  EXPECT_THAT(viewer.presenter.draw_list().labels, Contains(Field(&Label::text, "velocity 1.0 m/s")));
  press(Shortcut::kPause);
  inspector.tuning.set({"wolf", "", 0}, "target", list_value(std::array{55.F, 0.F}));
  viewer.run(30);
  // The wolf wants 1 m/s the other way within 0.1 s, and max_force is 10 N.
  EXPECT_THAT(viewer.presenter.draw_list().labels, Contains(Field(&Label::text, "seek 20.0 N")));
  EXPECT_THAT(viewer.presenter.draw_list().labels, Contains(Field(&Label::text, "net force 10.0 N")));
}

TEST_F(Inspecting, APausedPictureHoldsStillEvenWhenSnapshotsStop) {
  press(Shortcut::kPause);
  const double tick = viewer.presenter.tick();
  press(Shortcut::kStep);
  EXPECT_EQ(viewer.presenter.tick(), tick + 1);
  std::vector<AgentView> later;
  viewer.session().agents_to_draw(viewer.rig.now() + std::chrono::seconds(1), later);
  EXPECT_THAT(later, Contains(Field(&AgentView::position, IsNear(55, position_of(1).y, 0.02))));
}

TEST_F(Inspecting, ARefusedValueIsExplainedAndPutBack) {
  inspector.tuning.set({"wolf", "", 0}, "weight", number_value(-3));
  viewer.run(30);
  EXPECT_THAT(notices(), HasSubstr("weight"));
  EXPECT_EQ(number_in(find_setting(wolfs_seek().settings(), "weight")->value()), 1);
  EXPECT_FALSE(inspector.tuning.has_unsaved_changes());
}

TEST_F(Inspecting, ADraggedValueNeverJumpsBack) {
  for (int frame = 0; frame < 200; ++frame) {
    inspector.tuning.set({"wolf", "", 0}, "weight", number_value(frame));
    viewer.run(1);
    ASSERT_EQ(number_in(find_setting(wolfs_seek().settings(), "weight")->value()), frame);
  }
  viewer.run(10);
  EXPECT_EQ(viewer.rig.world().definition().kinds.at(0).behaviors.at(0).weight, 199);
}

TEST_F(Inspecting, EveryBehaviourCanBeAddedAndEverySliderReachesBothEnds) {
  const auto try_sliders = [&](const SettingsPath& place,
                               const Settings settings) {  // NOLINT(performance-*): it is replaced
    for (const v1::Setting& setting : settings) {
      if (setting.type() != v1::SETTING_TYPE_NUMBER) continue;
      const SliderScale scale(setting, 1);
      for (const Value& value : {number_value(scale.value_at(0)), number_value(scale.value_at(1)), null_value()}) {
        inspector.tuning.set(place, setting.key(), value);
        viewer.run(5);
        ASSERT_EQ(notices(), "");
      }
    }
  };
  const v1::Description description = inspector.tuning.description();
  ASSERT_GT(description.behavior_types_size(), 15);
  for (const v1::BehaviorDescription& type : description.behavior_types()) {
    inspector.tuning.add_behavior({"bear"}, starting_settings(type).value_or(google::protobuf::Struct()));
    viewer.run(15);
    ASSERT_EQ(inspector.tuning.find_kind("bear")->behaviors_size(), 1) << type.type() << notices();
    try_sliders({"bear", "", 0}, type.settings());
    inspector.tuning.remove_rule({"bear", "", 0});
  }
  try_sliders({"bear"}, inspector.tuning.find_kind("bear")->settings());
}

TEST_F(Inspecting, ACloneCanBeSpawnedSentSomewhereAndRemoved) {
  inspector.tuning.set({"wolf", "", 0}, "target", text_value("goal"));
  inspector.tuning.clone_kind("cub", "wolf", {});
  viewer.run(30);
  inspector.tools = {.chosen = Tool::kSpawn, .kind = "cub", .count = 1};
  click({45, 55});
  EXPECT_THAT(position_of(4), IsNear(45, 55, 0.01));
  inspector.tools.chosen = Tool::kGoal;
  click({35, 55});
  viewer.run(60);
  EXPECT_LT(position_of(4).x, 44);
  inspector.select(4);
  inspector.tools.chosen = Tool::kMove;
  click({60, 60});
  EXPECT_THAT(position_of(4), IsNear(60, 60, 1));
  press(Shortcut::kRemoveAgent);
  EXPECT_FALSE(viewer.rig.world().find(4));
  EXPECT_EQ(inspector.selection.id(), 0);
}

TEST_F(Inspecting, ACloneNeverReplacesAKind) {
  inspector.tuning.clone_kind("wolf", "bear", {});
  viewer.run(30);
  EXPECT_THAT(notices(), HasSubstr("already a kind named \"wolf\""));
  EXPECT_EQ(wolfs_seek().type(), "seek");
}

TEST_F(Inspecting, ADroppedObstacleMustBeSavedOrKnowinglyLeft) {
  inspector.tools.chosen = Tool::kObstacle;
  click({40, 40});
  EXPECT_FALSE(viewer.session().epoch()->world.arena.is_clear({41, 40}, 0.1F));
  press(Shortcut::kBack);
  press(Shortcut::kBack);
  EXPECT_THAT(notices(), HasSubstr("not saved"));
  EXPECT_FALSE(viewer.presenter.wants_to_quit());
  press(Shortcut::kBack);
  EXPECT_TRUE(viewer.presenter.wants_to_quit());
}

TEST_F(Inspecting, FindsAKindOutOfViewAndLetsGoWhenItHasGone) {
  inspector.find_one("bear");
  viewer.run(90);
  EXPECT_THAT(viewer.presenter.camera().center, IsNear(250, 50, 0.1));
  EXPECT_TRUE(inspector.selection.is_in_view());
  v1::Command command;
  command.mutable_despawn()->set_agent(2);
  viewer.session().command(command);
  viewer.run(30);
  EXPECT_EQ(inspector.selection.id(), 0);
  EXPECT_THAT(notices(), HasSubstr("Agent 2 has gone"));
}

TEST_F(Inspecting, ShowsTheVectorFields) {
  press(Shortcut::kVectorFields);
  EXPECT_THAT(viewer.presenter.draw_list().legend, Contains(Field(&LegendEntry::text, "vector field, up to 1 m/s")));
}

TEST(Playing, AHeldButtonRepeatsItsActionAtTheDeclaredRate) {
  ViewerRig viewer("[world]\nsize = [100, 100]\n[actions.shoot]\nrate = 5\n[actions.wave]\nrate = 1",
                   {.admin_token = "token"});
  viewer.run(30);
  EXPECT_FALSE(viewer.inspector().open);
  viewer.run(114, {.pointer = viewer.presenter.camera().to_pixel({60, 45}), .pointing = true, .left = {.held = true}});
  viewer.run(2, {.actions = 0b10});
  std::map<std::string, int> counts;
  for (const v1::ClientMessage& message : viewer.sent) {
    if (message.has_action()) ++counts[message.action().name()];
    if (message.action().name() != "shoot") continue;
    EXPECT_THAT(from_wire(message.action().aim()), IsNear(60, 45, 0.01));
  }
  EXPECT_EQ(counts, (std::map<std::string, int>{{"shoot", 10}, {"wave", 1}}));
  EXPECT_THAT(viewer.session().epoch()->prediction.position(), IsNear(50, 50, 0.01));
}

TEST(Playing, WithoutTheTokenSaysHowToGetTheInspectorAndSendsNoCommand) {
  ViewerRig viewer(kWorld, {});
  viewer.run(30);
  viewer.run(2, {.shortcuts = {Shortcut::kInspector, Shortcut::kPause, Shortcut::kNextAgent}});
  EXPECT_FALSE(viewer.inspector().open);
  EXPECT_THAT(viewer.presenter.notices().all(),
              Contains(Field(&Notices::Notice::text, HasSubstr("--admin-token-file"))));
  EXPECT_THAT(viewer.sent, testing::Each(testing::Property(&v1::ClientMessage::has_command, false)));
}

}  // namespace
}  // namespace drover
