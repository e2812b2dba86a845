// Undoing edits, and keeping them until they are saved, against a real game in virtual time.
#include "tests/client/viewer/viewer_rig.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace drover {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;

constexpr const char* kLevel = R"(
[world]
size = [100, 60]
[player]
spawn = [3, 3]
view_radius = 40
[paths.round]
points = [[10, 10], [20, 10]]
[fields.wind]
type = "uniform"
vector = [1, 0]
[kinds.'a "cat"']
[kinds.guard]
values.fear = 1
[kinds.guard.states.watch]
transitions = [{ when = "sees", target = "player", radius = 5, angle = 90, to = "chase" }]
[kinds.guard.states.chase]
[[spawns]]
kind = "guard"
at = [20, 20]
[[obstacles]]
name = "gate"
wall = [[30, 0], [30, 9]]
)";

class Editing : public testing::Test {
 protected:
  Editing() { viewer.run(30); }

  void press(Shortcut shortcut, int times = 1) {
    viewer.run(1, {.shortcuts = std::vector(times, shortcut)});
    viewer.run(40);
  }

  void use(const Tools& tools, Vec2 place) {
    inspector.tools = tools;
    viewer.run(1, {.pointer = viewer.presenter.camera().to_pixel(place), .pointing = true, .left = {true, true}});
    viewer.run(30);
  }

  void drag_sight_to(std::initializer_list<double> radii) {
    for (const double radius : radii) {
      tuning.set(sight, "radius", number_value(radius));
      viewer.run(2);
    }
    tuning.end_gesture();
    viewer.run(40);
  }

  float sight_radius() {
    return watch_of(viewer.rig.world().definition().kinds.at(1).states.at(0).transitions.at(0))->sight.radius;
  }
  std::string toml() { return viewer.rig.command(R"({"get_scenario":{}})").scenario().toml(); }
  std::size_t obstacle_count() { return viewer.rig.world().definition().obstacles.size(); }

  /// Finishes the save that has begun, and returns what it wrote.
  std::string finish_save() {
    inspector.pending_save.value().path = folder.path("saved.toml");
    inspector.finish_save();
    return read_text(folder.path("saved.toml"));
  }

  const SettingsPath sight{.kind = "guard", .state = "watch", .transition = 0};
  TemporaryFolder folder;
  ViewerRig viewer{kLevel, {.admin_token = "token"}};
  Inspector& inspector = viewer.inspector();
  Tuning& tuning = inspector.tuning;
};

TEST_F(Editing, ADragIsUndoneAndRedoneAsOne) {
  drag_sight_to({6, 7, 8});
  drag_sight_to({9, 10});
  press(Shortcut::kUndo);
  EXPECT_EQ(sight_radius(), 8);
  EXPECT_TRUE(tuning.has_unsaved_changes());
  press(Shortcut::kUndo);
  EXPECT_EQ(sight_radius(), 5);
  EXPECT_FALSE(tuning.has_unsaved_changes());
  press(Shortcut::kRedo, 2);
  EXPECT_EQ(sight_radius(), 10);
}

TEST_F(Editing, EveryRuleCanBeAddedAndRemovedAndBothUndone) {
  const std::string original = toml();
  const auto remove_and_undo = [&](const SettingsPath& place) {
    viewer.run(20);
    const std::string added = toml();
    EXPECT_NE(added, original);
    tuning.remove_rule(place);
    press(Shortcut::kUndo);
    EXPECT_EQ(toml(), added);
    press(Shortcut::kUndo);
    EXPECT_EQ(toml(), original);
  };
  const v1::Description description = tuning.description();
  ASSERT_EQ(description.transition_types_size(), 11);
  for (const v1::TransitionDescription& type : description.transition_types()) {
    SCOPED_TRACE(type.when());
    const KindInfo guard = viewer.session().epoch()->world.kinds.at(2);
    tuning.add_transition({"guard", "watch"}, starting_settings(type, guard, "watch").value());
    remove_and_undo({.kind = "guard", .state = "watch", .transition = 1});
  }
  for (const v1::BehaviorDescription& type : description.behavior_types()) {
    SCOPED_TRACE(type.type());
    tuning.add_behavior({"guard"}, starting_settings(type).value());
    remove_and_undo({.kind = "guard", .behavior = 0});
  }
}

TEST_F(Editing, AnObstacleIsFoundAgainThoughUndoingGivesItANewId) {
  use({.chosen = Tools::Tool::kObstacle}, {15, 15});
  tuning.remove_obstacle(tuning.description().obstacle_ids(1));
  viewer.run(30);
  tuning.set_door("gate", true);
  viewer.run(30);
  EXPECT_TRUE(tuning.description().obstacles_open(0));
  EXPECT_EQ(viewer.session().epoch()->world.open_doors.size(), 1);
  press(Shortcut::kUndo, 2);
  EXPECT_FALSE(tuning.description().obstacles_open(0));
  EXPECT_EQ(obstacle_count(), 2);
  press(Shortcut::kUndo);
  EXPECT_EQ(obstacle_count(), 1);
  press(Shortcut::kRedo);
  EXPECT_EQ(obstacle_count(), 2);
  press(Shortcut::kRedo);
  EXPECT_EQ(obstacle_count(), 1);
}

TEST_F(Editing, ASaveCanIncludeTheAgentsThatWerePlacedAndNotUndone) {
  use({.chosen = Tools::Tool::kSpawn, .kind = "a \"cat\"", .count = 1}, {12, 14});
  use({.chosen = Tools::Tool::kSpawn, .kind = "guard", .count = 3}, {20, 10});
  use({.chosen = Tools::Tool::kSpawn, .kind = "guard", .count = 5}, {10, 20});
  press(Shortcut::kUndo);
  EXPECT_FALSE(viewer.rig.world().find(7));
  press(Shortcut::kSave);
  inspector.pending_save.value().includes_placed_agents = true;
  const World saved = world_from(finish_save());
  EXPECT_THAT(saved.find(2).value().position, IsNear(12, 14, 0.01));
  EXPECT_TRUE(saved.find(5));
  EXPECT_FALSE(saved.find(6));
}

TEST_F(Editing, TuningIsUnsavedThroughARestartAndUntilItIsSaved) {
  drag_sight_to({8});
  press(Shortcut::kRestart);
  ASSERT_TRUE(eventually([&] {
    viewer.run(30);
    return viewer.session().epoch()->number > 1;
  }));
  EXPECT_TRUE(tuning.unsaved().exists());
  EXPECT_EQ(tuning.unsaved().lost(), nullptr);
  press(Shortcut::kSave);
  finish_save();
  EXPECT_FALSE(tuning.has_unsaved_changes());
  press(Shortcut::kUndo);
  EXPECT_EQ(sight_radius(), 5);
}

TEST_F(Editing, TuningThatALoadDiscardsCanStillBeSaved) {
  drag_sight_to({8.5});
  viewer.rig.command(R"({"load_scenario":{"toml":"world.size = [10, 10]"}})");
  viewer.run(60);
  EXPECT_FALSE(tuning.unsaved().exists());
  EXPECT_THAT(inspector.diagnostics.all(), Contains(Field(&Diagnostics::Entry::text, HasSubstr("had tuned"))));
  ASSERT_NE(tuning.unsaved().lost(), nullptr);
  inspector.pending_save.emplace(*tuning.unsaved().lost());
  EXPECT_THAT(finish_save(), HasSubstr("radius = 8.5"));
  EXPECT_FALSE(tuning.has_unsaved_changes());
}

TEST_F(Editing, TuningCanBeSavedWhileTheServerIsDown) {
  drag_sight_to({8.5});
  viewer.presenter.present(nullptr, nullptr, {.shortcuts = {Shortcut::kSave}}, viewer.rig.now());
  EXPECT_THAT(finish_save(), HasSubstr("radius = 8.5"));
}

TEST_F(Editing, PointingAtAnObstaclesRowFindsItsShape) {
  for (int frame = 0; frame < 10; ++frame) {
    inspector.pointed_obstacle = tuning.description().obstacle_ids(0);
    viewer.run(1);
  }
  EXPECT_THAT(inspector.highlighted_obstacle.value().points, testing::ElementsAre(Vec2{30, 0}, Vec2{30, 9}));
  viewer.run(2);
  EXPECT_FALSE(inspector.highlighted_obstacle);
}

TEST_F(Editing, TheCameraStaysOverTheLevelAndCanFrameAllOfIt) {
  const Camera& camera = viewer.presenter.camera();
  EXPECT_THAT(camera.to_pixel({0, 0}), IsNear(0.08F * 930, 0.08F * 720, 1));
  press(Shortcut::kFrameLevel);
  EXPECT_TRUE(camera.uncovered().contains(camera.to_pixel({0, 0})));
  EXPECT_TRUE(camera.uncovered().contains(camera.to_pixel({100, 60})));
  press(Shortcut::kFrameLevel);
  EXPECT_EQ(camera.height, 40);
}

}  // namespace
}  // namespace drover
