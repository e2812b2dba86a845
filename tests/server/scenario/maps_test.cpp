// Reading maps in the Tiled and Moving AI formats.
#include "server/scenario/scenario.h"
#include "tests/server/scenario/map_fixture.h"

namespace drover::maps_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Maps, EveryEncodingGivesTheSameCells) {
  const auto base64 = [](const char* compression) {
    return fmt::format(R"(encoding="base64" compression="{}")", compression);
  };
  const auto json = [](const std::string& data) {
    return R"({"orientation":"orthogonal","width":3,"height":2,"tilewidth":10,"tileheight":10,
               "layers":[{"type":"tilelayer","name":"COLLISIONS","width":3,"height":2,)" +
           data + "}]}";
  };
  for (const std::string& text :
       {tmx(layer("collisions", "\n1,0,0,\r\n0,2147483649,1\n")),
        tmx(layer("collision", R"(<tile gid="1"/><tile/><tile/><tile/><tile gid="1"/><tile gid="1"/>)", "")),
        tmx(layer("collision", "\n AQAAAAAAAAAAAAAAAAAAAAEAAIABAAAA\n", R"(encoding="base64")")),
        tmx(layer("collision", "eJxjZEAFjAwMDUDMAAACvACE", base64("zlib"))),
        tmx(layer("collision", "H4sIAAAAAAACA2NkQAWMDAwNQMwAAG54FOcYAAAA", base64("gzip"))),
        tmx(layer("collision", "KLUv/SAYwQAAAQAAAAAAAAAAAAAAAAAAAAEAAIABAAAA", base64("zstd"))),
        "\xef\xbb\xbf" + json(R"("data":[1.0,0,0,0,2147483649,1])"),
        json(R"("encoding":"base64","compression":"zlib","data":"eJxjZEAFjAwMDUDMAAACvACE")"),
        std::string("type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n@.G\r\nSTW\r\n\r\n")}) {
    EXPECT_EQ(picture(text), "#../.##") << text;
  }
}

TEST_F(Maps, ATilesPropertiesAreReadByValueWhateverItsFlags) {
  const std::string text = tmx(layer("ground", "1,2,3,4,4026531842,0"));
  EXPECT_EQ(picture(text), ".#./.#.");
  EXPECT_EQ(load(text).tiles.cost(0, 1), 10);
}

TEST_F(Maps, ATilesOwnShapeIsFlippedAndTurnedWithIt) {
  const auto with_flags = [&](std::uint32_t flags) {
    return bounds_of_only_shape(tmx(layer("ground", fmt::format("0,{},0,0,0,0", flags << 28U | 5U))));
  };
  EXPECT_THAT(with_flags(0), spans(1, 0, 1.4, 0.2));
  EXPECT_THAT(with_flags(8), spans(1.6, 0, 2, 0.2));
  EXPECT_THAT(with_flags(4), spans(1, 0.8, 1.4, 1));
  EXPECT_THAT(with_flags(8 + 2), spans(1.8, 0, 2, 0.4)) << "a quarter turn clockwise";
}

TEST_F(Maps, ObjectsOfEachShapeAreSolidWhereTiledDrawsThem) {
  EXPECT_EQ(
      picture(tmx(objects(R"(<object x="10" y="0" width="20" height="10"/><object x="5" y="15"><point/></object>)"))),
      ".##/...");
  EXPECT_THAT(bounds_of_only_shape(tmx(objects(R"(<object x="10" y="5" width="8" height="2" rotation="90"/>)"))),
              spans(0.8, 0.5, 1, 1.3));
  EXPECT_THAT(bounds_of_only_shape(tmx(objects(R"(<object x="10" y="5" width="8" height="8"><ellipse/></object>)"))),
              spans(1, 0.5, 1.8, 1.3));
  EXPECT_THAT(bounds_of_only_shape(tmx(objects(R"(<object x="10" y="5"><polygon points="0,0 5,-2 -3,4"/></object>)"))),
              spans(0.7, 0.3, 1.5, 0.9));
  EXPECT_THAT(bounds_of_only_shape(tmx(objects(R"(<object x="10" y="0"><polyline points="0,0 0,20"/></object>)"))),
              spans(1, 0, 1, 2));
  EXPECT_EQ(picture(tmx(objects(R"(<object gid="1" x="10" y="10" width="10" height="10"/>)"))), ".#./...")
      << "a tile stands on its anchor";
  for (const char* key : {"type", "class"}) {
    EXPECT_EQ(picture(tmx(fmt::format(
                  R"(<objectgroup><object {}="collision" x="0" y="10" width="10" height="10"/></objectgroup>)", key))),
              ".../#..");
  }
}

TEST_F(Maps, ALargeTileCoversWhatItIsDrawnOver) {
  const auto with_size = [&](const char* render_size) {
    return picture(tmx(fmt::format(R"(<tileset firstgid="101" tilewidth="20" tileheight="20" tilerendersize="{}">
      <tile id="0"><objectgroup><object width="20" height="20"/></objectgroup></tile><tile id="1" type="Collision"/></tileset>)",
                                   render_size) +
                       layer("ground", "0,0,102,101,0,0")));
  };
  EXPECT_EQ(with_size("tile"), "###/##.");
  EXPECT_EQ(with_size("grid"), "..#/#..");
}

TEST_F(Maps, GroupsPassOnTheirOffsetsAndTheirMeaning) {
  const std::string inner = R"(<group offsety="10">)" + layer("any", "1,0,0,0,0,0") + "</group>";
  EXPECT_EQ(picture(tmx(R"(<group name="Collisions" offsetx="20">)" + inner + "</group>")), ".../..#");
  EXPECT_THAT(bounds_of_only_shape(tmx(R"(<group name="Collisions" offsetx="3">)" + inner + "</group>")),
              spans(0.3, 1, 1.3, 2));
}

TEST_F(Maps, AnInfiniteMapStartsAtItsFirstChunk) {
  const std::string chunks =
      R"(<chunk x="-2" y="-1" width="2" height="1">1,0</chunk><chunk x="0" y="0" width="2" height="1">0,1</chunk>)";
  const std::string text = tmx(layer("collision", chunks) + layer("empty", "") +
                                   R"(<objectgroup><object name="home" x="0" y="0"/></objectgroup>)",
                               R"(infinite="1")");
  EXPECT_EQ(picture(text), "#.../...#");
  EXPECT_EQ(load(text).places.boxes.at("home").center(), (Vec2{2, 1}));
}

TEST_F(Maps, TilesetsAndTemplatesAreFoundBesideTheFileThatNamesThem) {
  std::ignore = folder.write("sets/a.tsx", fmt::format(R"(<tileset objectalignment="topleft" {})", kTiles));
  std::ignore = folder.write(
      "sets/rock.tx",
      R"(<template><tileset firstgid="11" source="a.tsx"/><object gid="12" width="10" height="10"/></template>)");
  const std::string body = R"(<tileset firstgid="101" source="sets\a.tsx"/>)" + layer("ground", "102,101,0,0,0,0") +
                           R"(<objectgroup><object template="sets/rock.tx" x="10" y="10" width="20"/></objectgroup>)";
  EXPECT_EQ(picture(tmx(body)), "#../.##");
}

TEST_F(Maps, ANamedLayerIsTheOnlySolidOneAndFindingNoneSaysWhatWasLookedFor) {
  EXPECT_EQ(
      picture(tmx(layer("collision", "1,0,0,0,0,0") + layer("ground", "0,2,0,0,0,0") + layer("Walls", "0,0,1,0,0,0")),
              {.collision_layer = "walls"}),
      "..#/...");
  EXPECT_THAT(load(tmx(layer("ground", "1,1,1,1,1,1"))).warnings.lines(),
              ElementsAre(HasSubstr(R"(a "collides" property)")));
}

TEST_F(Maps, AFaultNamesTheFileAndTheCause) {
  const std::string good = tmx(layer("collision", "1,0,0,0,0,0"));
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "is empty"},
      {good.substr(0, good.size() - 20), "not valid XML"},
      {R"({"orientation":"orthogonal","layers":[)", "seems cut short"},
      {R"({"orientation":"hexagonal"})", R"("hexagonal", and only orthogonal and isometric)"},
      {tmx("", R"(width="4097" height="2")"), "limit is 1 to 4096"},
      {tmx(layer("floor", "1,2,3")), R"(layer "floor" has 3 tiles, and its width and height call for 6)"},
      {tmx(layer("floor", "1,x")), "where a tile's number should be"},
      {tmx(layer("floor", "!!", R"(encoding="base64")")), "not valid base64"},
      {tmx(layer("floor", "AAAA", R"(encoding="base64" compression="zlib")")), "damaged or cut short"},
      {tmx(layer("floor", "eNrtwTEBAAAAwqD1T20ND6AAAAAAAAAAAAAAAAAAAAAAAAAAeDBOIAAB",
                 R"(encoding="base64" compression="zlib")")),
       "unpacks to more tiles"},
      {tmx(R"(<tileset firstgid="101" source="gone.tsx"/>)" + layer("floor", "101,0,0,0,0,0")),
       "gone.tsx, which is missing"},
      {tmx(objects(R"(<object template="gone.tx"/>)")), "gone.tx, which is missing"},
      {tmx(objects(R"(<object x="nan"/>)")), "must be a number"},
      {"type octile\nheight 3\nwidth 2\nmap\n..\n..", "ends after 2 of its 3 rows"},
      {"type octile\nheight 1\nwidth 2\nmap\n...", "line 5 has 3 cells"},
      {"type octile\nheight 1\nwidth 2\nmap\n.x", R"(the letter "x")"}};
  for (const auto& one : cases) {
    EXPECT_THAT([&] { return load(one.first); }, testing::ThrowsMessage<ScenarioError>(testing::AllOf(
                                                     HasSubstr(folder.path("map")), HasSubstr(one.second))));
  }
  EXPECT_EQ(picture(tmx(R"(<tileset firstgid="101" source="gone.tsx"/>)" + layer("floor", "2,0,0,0,0,0"))), "#../...")
      << "unless it is not needed";
}

TEST_F(Maps, AScenarioTakesItsSizePlacesAndPathsFromTheMap) {
  std::ignore =
      folder.write("levels/m.tmx", tmx(R"(<objectgroup><object name="den" x="10" y="10" width="20" height="10"/>
    <object name="beat" x="5" y="5"><polyline points="0,0 20,0"/></object></objectgroup>)"));
  const std::string toml =
      "[world]\nmap = \"levels/m.tmx\"\ncell_size = 10\n[kinds.a]\nbehaviors = [{ type = \"follow_path\", path = "
      "\"beat\" }]\n[[spawns]]\nkind = \"a\"\n";
  const Definition definition =
      load_scenario(folder.write("s.toml", toml + "area = \"den\"\ngoal = \"den\"")).definition;
  EXPECT_EQ(definition.world.size, (Vec2{30, 20}));
  EXPECT_THAT(definition.spawns[0].area.value(), spans(10, 10, 30, 20));
  EXPECT_EQ(definition.spawns[0].goal, (Vec2{20, 15}));
  EXPECT_THAT(definition.paths.at(0).points, ElementsAre(Vec2{5, 5}, Vec2{25, 5}));
  EXPECT_THAT([&] { load_scenario(folder.write("s.toml", toml + "at = \"dem\"")); },
              testing::ThrowsMessage<ScenarioError>(HasSubstr(
                  R"(s.toml:8: spawns[0].at names "dem", and the map has no such object; did you mean "den"?)")));
}

}  // namespace
}  // namespace drover::maps_test
