// Actions that take units, a choice or text, and the events that the viewer draws.
#include <gmock/gmock.h>

#include "tests/client/viewer/viewer_rig.h"

namespace drover {
namespace {

class ViewerActions : public testing::Test {
 protected:
  ViewerActions() {
    viewer.run(30);
    viewer.rig.command(R"({"set_owner":{"agents":[1,2],"owner":4}})");
    viewer.run(60);
  }

  /// The names and data of the actions that have been sent since the last call.
  std::vector<std::string> take_actions() {
    viewer.run(10);
    std::vector<std::string> actions;
    for (const v1::ClientMessage& message : std::exchange(viewer.sent, {})) {
      if (message.has_action()) actions.push_back(message.action().name() + " " + message.action().data());
    }
    return actions;
  }

  void hold(Controls::Button Controls::* button, const std::vector<Vec2>& points) {
    Controls controls{.pointing = true};
    (controls.*button).held = true;
    for (const Vec2 point : points) {
      controls.pointer = viewer.presenter.camera().to_pixel(point);
      viewer.run(1, controls);
    }
    (controls.*button).held = false;
    viewer.run(1, controls);
  }

  ViewerRig viewer{R"(
    world.size = [100, 100]
    player.spawn = [50, 50]
    kinds.unit = {}
    spawns = [{ kind = "unit", at = [52, 52] }, { kind = "unit", at = [45, 45] }, { kind = "unit", at = [53, 53] }]
    actions.order = { takes = "selection", rate = 20 }
    actions.chat = { takes = "text", key = "T" })",
                   {}};
};

TEST_F(ViewerActions, AnOrderGoesToTheOwnUnitsInTheDraggedBoxOrElseToAll) {
  hold(&Controls::right, {{55, 50}});
  EXPECT_THAT(take_actions(), testing::ElementsAre(R"(order {"units":[1,2]})"));
  hold(&Controls::left, {{51, 51}, {55, 55}});
  hold(&Controls::right, {{55, 50}});
  EXPECT_THAT(take_actions(), testing::ElementsAre(R"(order {"units":[1]})"));
}

TEST_F(ViewerActions, AnActionsKeyOpensAPromptWhoseAnswerIsSentAsText) {
  viewer.run(2, {.letters = Letters().set('T' - 'A')});
  EXPECT_THAT(take_actions(), testing::IsEmpty());
  EXPECT_EQ(viewer.presenter.player_controller().prompt(), 1);
  viewer.presenter.player_controller().answer_prompt(R"(say "hi")");
  EXPECT_THAT(take_actions(), testing::ElementsAre(R"(chat {"text":"say \"hi\""})"));
}

TEST(DrawnEvents, ShowFromTheirTickForTheirTimeAndOnlyIfWellFormed) {
  const auto is_drawn = [](const std::string& name, const std::string& data, double tick) {
    v1::Event event;
    event.set_tick(100);
    event.mutable_custom()->set_name(name);
    event.mutable_custom()->set_data(data);
    event.mutable_custom()->mutable_at()->set_x(3);
    DrawnEvents events;
    events.add(event);
    Mesh mesh;
    events.draw(tick, 20, Camera(), mesh);
    return !mesh.vertices().empty();
  };
  EXPECT_FALSE(is_drawn("ring", R"({"seconds":1})", 99.5));
  EXPECT_TRUE(is_drawn("ring", R"({"seconds":1})", 119));
  EXPECT_FALSE(is_drawn("ring", R"({"seconds":1})", 120));
  EXPECT_TRUE(is_drawn("line", R"({"to":{"x":1,"y":2},"color":"#ff0000"})", 100));
  EXPECT_FALSE(is_drawn("line", R"({"to":"north"})", 100));
  EXPECT_FALSE(is_drawn("star", "", 100));
}

}  // namespace
}  // namespace drover
