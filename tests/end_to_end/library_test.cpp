#include <gmock/gmock.h>

#include "tests/support/process.h"

namespace drover {
namespace {

TEST(InstalledLibrary, ServesAProgramOutsideTheTree) {
  const TemporaryFolder folder;
  std::filesystem::copy(source_folder() / "tests/package", folder.path("game"));
  for (const Words& command :
       {Words{"cmake", "--install", DROVER_BUILD_FOLDER, "--component", "library", "--prefix", folder.path("prefix")},
        Words{"cmake", "-G", "Ninja", "-S", folder.path("game"), "-B", folder.path("build"),
              "-DCMAKE_PREFIX_PATH=" + folder.path("prefix"), std::string("-DCMAKE_CXX_COMPILER=") + DROVER_COMPILER,
              std::string("-DCMAKE_CXX_FLAGS=") + DROVER_FLAGS},
        Words{"cmake", "--build", folder.path("build"), "--target", "own_server"},
        Words{"cmake", "--build", folder.path("build"), "--target", "own_client"}}) {
    const Finished step = run(command);
    ASSERT_EQ(step.status, 0) << step.out << step.err;
  }
  EXPECT_EQ(run({folder.path("build/own_server")}).out,
            "a shot hits 2 of 2\ncaught at x = 60 by 42 teeth\ndespawn.agent is 99, and no living agent has that id\n");

  const RunningServer server(R"(
    world = { size = [100, 100], values.night = 3 }
    kinds.wolf = { values.teeth = 42, states.hungry = {}, behaviors = [{ type = "pursue", target = "player" }] }
    spawns = [{ kind = "wolf", at = [47, 50] }])");
  EXPECT_EQ(run({folder.path("build/own_client"), server.address()}).out,
            "caught by a wolf with 42 teeth, hungry on night 3\n");

  for (const auto& header : std::filesystem::directory_iterator(folder.path("prefix/include/drover")))
    EXPECT_THAT(read_text(header),
                testing::Not(testing::ContainsRegex("#include .(boost|google|hwy|server|client|common)/")));
}

}  // namespace

}  // namespace drover
