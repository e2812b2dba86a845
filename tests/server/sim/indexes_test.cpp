// The world's indexes give the answers of a search through everything, however stale or crowded they are.
#include <numeric>

#include "server/sim/spatial/agent_grid.h"
#include "server/sim/spatial/near_walls.h"
#include "server/sim/spatial/nearest.h"
#include "tests/support/property.h"
#include "tests/support/scene.h"

namespace drover {
namespace {

constexpr Box kField{{}, {100, 100}};

void stir(Agents& agents) {
  const float step = draw_float(0, 0.2F);
  for (Row row = 0; row < agents.size(); ++row)
    agents.now.set_position(row,
                            agents.now.position(row) + direction_of(static_cast<float>(agents.tags[row].id)) * step);
  const auto any_row = [&] { return static_cast<Row>(draw_int(0, static_cast<int>(agents.size()))); };
  if (draw_flag()) agents.now.set_position(any_row(), draw_point(kField));
  if (draw_flag()) agents.remove(any_row());
  if (draw_flag()) agents.add(1, {draw_point(kField)});
}

TEST(AgentGrid, FindsEachAgentOnceAndInOrderWhileAgentsMoveComeAndGo) {
  expect_property(20, [] {
    Agents agents;
    for (int i = draw_int(40, 400); i > 0; --i) agents.add(1, {draw_point(kField)});
    AgentGrid grid;
    Kinematics spare;
    std::vector<Tag> spare_tags;
    for (int tick = 0; tick < 25; ++tick) {
      stir(agents);
      grid.update(agents, {.min_height = 5, .max_height = 20, .group = 16}, {}, spare, spare_tags);
      const Box box = Box::around(draw_point(kField), draw_float(0, 30));
      std::vector<Row> found;
      grid.for_each_run(box, [&](AgentGrid::Run run) {
        for (Row row = run.begin; row < run.end; ++row) found.push_back(row);
      });
      RC_ASSERT(std::ranges::adjacent_find(found, std::greater_equal()) == found.end());
      for (Row row = 0; row < agents.size(); ++row)
        RC_ASSERT(!box.contains(agents.now.position(row)) || std::ranges::binary_search(found, row));
    }
  });
}

Arena some_walls() {
  std::vector<Obstacle> walls(draw_int(0, 4), {.shape = Obstacle::Shape::kWall});
  for (Obstacle& wall : walls) wall.points = {draw_point(kField), draw_point(kField)};
  walls.push_back({.points = {draw_point(kField)}, .radius = draw_float(1, 20)});
  return {kField.size(), Edges::kWall, walls};
}

TEST(NearestIndex, FindsTheNearestInSightInHeapsAndBehindWalls) {
  expect_property(30, [] {
    Agents agents;
    const Vec2 heap = draw_point(kField);
    for (int i = 0; i < 600; ++i) agents.add(1, {draw_flag() ? heap : draw_point(kField)});
    std::vector<Row> rows(agents.size());
    std::iota(rows.begin(), rows.end(), 0);
    NearestIndex index;
    index.build(agents, rows);
    const Arena arena = some_walls();
    for (Row viewer = 0; viewer < 12; ++viewer) {
      const Body self = agents.body(viewer);
      const auto nearest = [&](bool heeds_walls) {
        std::optional<Row> best;
        float least = kUnlimited;
        for (const Row row : rows) {
          const float squared = length_squared(agents.now.position(row) - self.position);
          if (row == viewer || squared >= least ||
              (heeds_walls && !arena.is_open(self.position, agents.now.position(row))))
            continue;
          best = row;
          least = squared;
        }
        return best;
      };
      RC_ASSERT(index.find(self, {}, {}).value_or(~0U) == nearest(false).value_or(~0U));
      RC_ASSERT(index.find(self, {}, {.hidden_by = &arena}).value_or(~0U) == nearest(true).value_or(~0U));
    }
  });
}

TEST(NearWalls, MarksEveryPointThatIsNotClear) {
  expect_property(30, [] {
    const Arena arena = some_walls();
    const float reach = draw_float(0.1F, 4);
    std::vector<float> x(200);
    std::vector<float> y(200);
    std::vector<float> near(200);
    for (std::vector<float>* column : {&x, &y}) std::ranges::generate(*column, [] { return draw_float(0, 100); });
    mark_near_walls(arena, {x, y}, reach, near);
    for (std::size_t i = 0; i < x.size(); ++i) RC_ASSERT(near[i] > 0 || arena.is_clear({x[i], y[i]}, reach));
  });
}

TEST(Outliers, AHugeBodyAndAFastOneAreStillAvoidedAndPushedApartFrom) {
  TestScene scene;
  scene.add_kind("walker", {aimed<Seek>(scene.spot({60, 0}))}).avoidance = true;
  scene.add_kind("boulder").radius = 20;
  scene.add_kind("bullet");
  scene.spawn("boulder", {});
  scene.spawn("bullet", {-40, -90}).impulse = Vec2{0, 300};
  for (int i = 0; i < 12; ++i) scene.spawn("walker", {-40, 1.5F * static_cast<float>(i) - 8});
  const Film film = scene.run(30);
  const auto least_gap = [](const Film::Shot& shot) {
    float least = kUnlimited;
    for (const Body& walker : std::span(shot).subspan(2)) least = std::min(least, length(walker.position) - 20.5F);
    return least;
  };
  EXPECT_GT(film.least(least_gap), -0.05F);
  for (const Body& walker : std::span(film.last()).subspan(2)) EXPECT_GT(walker.position.x, 25);
}

TEST(Heaps, ThousandsOfAvoidersOnOnePointSpreadOut) {
  TestScene scene;
  scene.add_kind("a").avoidance = true;
  scene.spawn("a", {}).count = 1200;
  EXPECT_GT(closest_pair(scene.run(6).last()), 0.85F);
}

TEST(Edits, MadeInPlaceLeaveTheSameWorldAsStagedOnes) {
  expect_property(10, [] {
    TestScene scene;
    scene.add_kind("a", {Wander{}});
    scene.definition.spawns.push_back({.kind = {"a"}, .count = 300, .area = kField});
    scene.add_path("p", {{0, 0}, {5, 5}});
    World direct(scene.definition);
    World staged(scene.definition);
    for (int i = 0; i < 40; ++i) {
      const WhichObstacle which{.index = draw_int(0, 6)};
      const std::vector<Command> commands{
          AddObstacle{{.circle = CircleDefinition{draw_point(kField), draw_float(1, 9)}}},
          AddObstacle{{.wall = {draw_point(kField), draw_point(kField) + Vec2{0, 101}}, .closed_for_s = 0.1F}},
          MoveObstacle{which, {draw_float(-5, 5), 0}},
          MoveObstacle{which, {9000, 0}},
          RemoveObstacle{which},
          MovePath{"p", {1, 0}}};
      const auto command = std::make_shared<Command>(commands[draw_int(0, 6)]);
      const std::shared_ptr<StagedEdit> edit = staged.stage(command);
      World::prepare(*edit);
      const std::string refusal = direct.apply(*command).refusal.value_or("");
      RC_ASSERT(staged.commit(*edit).value_or(Outcome{.refusal = "stale"}).refusal.value_or("") == refusal);
      direct.step();
      staged.step();
      RC_ASSERT(direct.hash() == staged.hash());
    }
  });
}

TEST(Edits, LeaveADefinitionThatAnotherThreadSharesAsItWas) {
  TestScene scene;
  scene.add_disc({}, 1);
  scene.add_path("p", {{0, 0}, {5, 5}});
  for (const Command& command : std::vector<Command>{RemoveObstacle{{.index = 0}}, RemovePath{"p"}}) {
    World world(scene.definition);
    const std::shared_ptr<const Definition> shared = world.share_definition();
    ASSERT_FALSE(world.apply(command).refusal);
    EXPECT_EQ(shared->obstacles.size() + shared->paths.size(), 2);
    EXPECT_EQ(world.definition().obstacles.size() + world.definition().paths.size(), 1);
  }
}

}  // namespace
}  // namespace drover
