// No program loses a user's file, or loses output in silence.
#include <gmock/gmock.h>

#include "tests/support/process.h"

namespace drover {
namespace {

using testing::_;
using testing::FieldsAre;
using testing::HasSubstr;

TEST(Outputs, MayNotBeAnInputByAnyLink) {
  const TemporaryFolder folder;
  const std::map<std::string, std::string> sources{
      {"game.toml", "world = { map = 'level.tmx', rules = 'game.lua' }"},
      {"game.lua", "-- mine"},
      {"level.tmx", R"(<map orientation="orthogonal" width="9" height="9" tilewidth="1" tileheight="1">
                       <tileset firstgid="1" source="tiles.tsx"/></map>)"},
      {"tiles.tsx", "<tileset/>"},
      {"token", "mine"}};
  for (const auto& [name, text] : sources) std::ignore = folder.write(name, text);
  std::filesystem::create_symlink("game.lua", folder.path("soft"));
  std::filesystem::create_hard_link(folder.path("tiles.tsx"), folder.path("hard"));
  std::filesystem::create_symlink("new", folder.path("dangling"));
  const std::string game = folder.path("game.toml");
  const std::string token = folder.path("token");

  for (const Words& command : std::vector<Words>{
           {"drover-server", "simulate", game, "--ticks", "1", "--trace", folder.path("game.lua")},
           {"drover-server", "simulate", game, "--ticks", "1", "--trace", folder.path("soft")},
           {"drover-server", "simulate", game, "--ticks", "1", "--plot", folder.path("./level.tmx")},
           {"drover-server", "simulate", game, "--ticks", "1", "--plot", folder.path("new"), "--trace",
            folder.path("dangling")},
           {"drover-server", "map", folder.path("level.tmx"), "--plot", folder.path("hard")},
           {"drover-server", game, "--port", "0", "--record", game, "--record-overwrite"},
           {"drover-server", "--port", "0", "--admin-token-file", token, "--record", token, "--record-overwrite"},
           {"drover-bots", "--tokens", token, "--json", token}}) {
    EXPECT_THAT(run(command), FieldsAre(2, "", HasSubstr("are the same file"))) << testing::PrintToString(command);
  }
  for (const auto& [name, text] : sources) EXPECT_EQ(read_text(folder.path(name)), text);
}

TEST(Outputs, TwoServersMayNotWriteOneRecording) {
  const TemporaryFolder folder;
  const std::string file = folder.path("game.rec");
  const RunningServer first(kEmptyScenario, {"--record", file});
  EXPECT_THAT(run({"drover-server", "--port", "0", "--record", file, "--record-overwrite"}),
              FieldsAre(2, "", HasSubstr("being written by another server")));
  EXPECT_TRUE(std::filesystem::exists(file));
}

TEST(Outputs, AFailedWriteToStandardOutputIsAFailure) {
  const std::string programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* command : {"drover-server scenarios", "drover-server check chase", "drover-server --version",
                              "drover-server simulate chase --ticks 1 --json", "drover-bots --help"}) {
    EXPECT_THAT(run({"sh", "-c", std::string("\"$0\"/") + command + " > /dev/full", programs}),
                FieldsAre(1, _, HasSubstr("cannot write")))
        << command;
  }
}

}  // namespace
}  // namespace drover
