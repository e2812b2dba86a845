#include <gmock/gmock.h>

#include "tests/support/process.h"

namespace drover {
namespace {

/// Installs the libraries in the folder's "prefix", and builds targets of tests/package against them in its "build".
void build_against_installed(const TemporaryFolder& folder, const Words& targets) {
  std::filesystem::copy(source_folder() / "tests/package", folder.path("game"));
  std::vector<Words> commands{
      {"cmake", "--install", DROVER_BUILD_FOLDER, "--component", "library", "--prefix", folder.path("prefix")},
      {"cmake", "-G", "Ninja", "-S", folder.path("game"), "-B", folder.path("build"),
       "-DCMAKE_PREFIX_PATH=" + folder.path("prefix"), std::string("-DCMAKE_CXX_COMPILER=") + DROVER_COMPILER,
       std::string("-DCMAKE_CXX_FLAGS=") + DROVER_FLAGS}};
  // One target at a time, since each command has a time limit.
  for (const std::string& target : targets)
    commands.push_back({"cmake", "--build", folder.path("build"), "--target", target});
  for (const Words& command : commands) {
    const Finished step = run(command);
    ASSERT_EQ(step.status, 0) << step.out << step.err;
  }
}

TEST(InstalledLibrary, ServesAProgramOutsideTheTree) {
  const TemporaryFolder folder;
  ASSERT_NO_FATAL_FAILURE(build_against_installed(folder, {"own_server", "own_client"}));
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

TEST(InstalledLibrary, LinksIntoAPluginThatAnotherProgramLoads) {
  const TemporaryFolder folder;
  ASSERT_NO_FATAL_FAILURE(build_against_installed(folder, {"plugin", "plugin_host"}));
  const RunningServer server("world.size = [100, 100]");
  const Finished host = run({folder.path("build/plugin_host"), folder.path("build/libplugin.so"), server.address()});
  EXPECT_EQ(host.status, 0) << host.err;
  EXPECT_EQ(host.out, "simulated 60 ticks\njoined\n");
}

}  // namespace
}  // namespace drover
