// Which saves reach a running game. The files and the watcher's clock are real.
#include <gmock/gmock.h>

#include "common/data/json_text.h"
#include "server/game/reloader.h"
#include "tests/support/process.h"

namespace drover {
namespace {

class Watching : public testing::Test {
 public:
  static std::shared_ptr<WatchedScenario> watch(const std::string& file) {
    return std::make_shared<WatchedScenario>(std::bind_front(load_scenario, file));
  }

  void save(const std::string& name, const std::string& text) const { std::ignore = folder.write(name, text); }

  /// Polls as the game does, until a save has had its outcome.
  Reloader::Result next_result() {
    std::optional<Reloader::Result> result;
    eventually([&] {
      loader.poll();
      result = reloader.poll(*match);
      return result.has_value();
    });
    if (result.value().replacement) match = std::move(result->replacement);
    return std::move(*result);
  }

  [[nodiscard]] float width() const { return match->world().definition().world.size.x; }

  TemporaryFolder folder;
  std::shared_ptr<WatchedScenario> own = watch(folder.write("own.toml", "world.size = [10, 10]"));
  std::unique_ptr<Match> match = std::make_unique<Match>(own->load(), Execution());
  MatchLoader loader{{}};
  Worker worker{"test"};
  Reloader reloader{own, loader, worker};
};

TEST_F(Watching, NoticesASaveMadeBetweenTheFirstLoadAndTheFirstTick) {
  save("own.toml", "world.size = [200, 10]");
  EXPECT_EQ(next_result().error, "");
  EXPECT_EQ(width(), 200);
}

TEST_F(Watching, NoticesAFileThatIsNamedFirstAndMadeAfterwards) {
  save("own.toml", "world = { size = [20, 10], rules = 'later.lua' }");
  EXPECT_THAT(next_result().error, testing::HasSubstr("later.lua"));
  save("later.lua", "");
  EXPECT_EQ(next_result().error, "");
  EXPECT_EQ(width(), 20);
}

TEST_F(Watching, OutlivesAFilePastTheLimit) {
  std::filesystem::resize_file(folder.path("own.toml"), kMaxScenarioBytes + 1);
  EXPECT_THAT(next_result().error, testing::HasSubstr("larger than the limit"));
  EXPECT_EQ(width(), 10);
}

TEST_F(Watching, FollowsAnAdminsScenarioAndStillTheServersOwn) {
  const auto admins = watch(folder.write("other.toml", "world.size = [30, 10]"));
  match = std::make_unique<Match>(admins->load(), Execution());
  reloader.follow(admins);
  save("other.toml", "world.size = [400, 10]");
  EXPECT_EQ(next_result().name, folder.path("other.toml"));
  EXPECT_EQ(width(), 400);
  save("own.toml", "world.size = [500, 10]");
  EXPECT_EQ(next_result().name, folder.path("own.toml"));
  EXPECT_EQ(width(), 500);
}

TEST_F(Watching, KeepsTuningUntilTheScenariosOwnFileChanges) {
  const std::string scenario = "world = { size = [20, 10], rules = 'game.lua' }\nkinds.wolf.max_speed = 3";
  const auto max_speed = [&] { return match->world().definition().kinds.at(0).max_speed; };
  save("game.lua", "");
  save("own.toml", scenario);
  ASSERT_EQ(next_result().error, "");
  ASSERT_FALSE(
      match->tune(DefineKind{.name = "wolf", .settings = parse_json(R"({"max_speed":7})", "settings")}).refusal);

  save("game.lua", "-- edited");
  EXPECT_FALSE(next_result().lost_tuning);
  EXPECT_EQ(max_speed(), 7);
  save("own.toml", scenario + "\nspawns = [{ kind = 'wolf' }]");
  EXPECT_TRUE(next_result().lost_tuning);
  EXPECT_EQ(max_speed(), 3);
}

TEST(SaveDebouncer, TakesTwoWritesWithAPauseBetweenAsOneSave) {
  using namespace std::chrono_literals;
  SaveDebouncer saves;
  const Time start;
  saves.on_change("a", start);
  EXPECT_THAT(saves.take(start + 399ms), testing::IsEmpty());
  saves.on_change("b", start + 400ms);
  EXPECT_THAT(saves.take(start + 899ms), testing::IsEmpty());
  EXPECT_THAT(saves.take(start + 900ms), testing::ElementsAre("a", "b"));
  EXPECT_THAT(saves.take(start + 2s), testing::IsEmpty());
}

}  // namespace
}  // namespace drover
