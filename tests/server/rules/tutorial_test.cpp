// The game that the tutorial builds, played after each of its steps.
#include <gmock/gmock.h>

#include "tests/support/agents.h"
#include "tests/support/process.h"
#include "tests/support/rig.h"

namespace drover {
namespace {

/// The files as they stand after each step of the tutorial.
std::vector<Files::Bundle> steps() {
  const std::string page = read_text(source_folder() / "docs/tutorial.md");
  std::vector<Files::Bundle> all;
  for (std::size_t at = 0; at != std::string::npos; at = page.find('\n', at + 1)) {
    const std::string line = page.substr(at + 1, page.find('\n', at + 1) - at - 1);
    if (line.starts_with("## ")) all.push_back(all.empty() ? Files::Bundle{} : all.back());
    if (!line.starts_with("<!-- ")) continue;
    const std::size_t name = line.find("game.");
    const std::size_t begin = page.find('\n', page.find("```", at)) + 1;
    std::string& file = all.back()[line.substr(name, line.find(' ', name) - name)];
    file.insert(line.starts_with("<!-- put first") ? 0 : file.size(),
                page.substr(begin, page.find("```", begin) - begin));
  }
  return all;
}

class Tutorial : public testing::Test {
 protected:
  /// Plays until `goal` holds, shooting at a zombie if it can.
  bool reaches(std::size_t step, const std::function<bool()>& goal) {
    Files::Bundle files = steps().at(step - 1);
    rig = std::make_unique<Rig>(files["game.toml"], Rig::Options{.script = files["game.lua"]});
    peer = &rig->connect({.name = "Ann"});
    rig->run(1);
    for (int turn = 0; turn < 600 && !goal(); ++turn) {
      const std::optional<QueryHit> zombie =
          find_nearest(rig->world().spatial_query(), place(), 5, {.groups = {{.index = 1}}});
      if (zombie) peer->session.act("shoot", zombie->position, rig->now());
      rig->run(0.15);
    }
    EXPECT_EQ(rig->game().status().script_errors, 0);
    return goal();
  }

  Vec2 place() { return rig->world().find(peer->id()).value().position; }
  float own_value(std::size_t index) { return peer->epoch().world_details.details_of(peer->id())->values.at(index); }
  bool heard(const std::string& text) {
    return std::ranges::any_of(peer->events, [&](const v1::Event& event) { return event.message().text() == text; });
  }

  std::unique_ptr<Rig> rig;
  Peer* peer = nullptr;
};

TEST_F(Tutorial, EachStepDoesWhatItSays) {
  ASSERT_EQ(steps().size(), 6);
  EXPECT_TRUE(reaches(1, [&] { return distance(place(), {84, 64}) < 6; }));
  EXPECT_TRUE(reaches(2, [&] { return peer->session.counters().catches > 0; }));
  EXPECT_TRUE(reaches(3, [&] { return std::ranges::count(agents_of(rig->world()), 2, &AgentInfo::state) > 0; }));
  EXPECT_TRUE(reaches(4, [&] { return heard("Ann has fallen") && own_value(0) == 100; }));
  EXPECT_TRUE(reaches(5, [&] { return own_value(1) == 10; }));
  EXPECT_TRUE(reaches(6, [&] { return heard("Wave 1") && rig->world().population(1) == 25; }));
}

}  // namespace

}  // namespace drover
