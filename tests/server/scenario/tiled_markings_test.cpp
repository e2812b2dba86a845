// The ways in which real Tiled levels say what is solid, and where Tiled draws it.
#include "server/scenario/scenario.h"
#include "tests/server/scenario/map_fixture.h"

namespace drover::maps_test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A map whose first cell has a tile with this XML, after its id.
std::string with_tile(const std::string& tile) {
  return tmx(R"(<tileset firstgid="101" tilewidth="10" tileheight="10"><tile id="0" )" + tile + "</tile></tileset>" +
             layer("ground", "101,0,0,0,0,2"));
}

std::string with_property(const std::string& property) {
  return with_tile("><properties>" + property + "</properties>");
}

std::string isometric(const std::string& body) {
  return R"(<map orientation="isometric" width="3" height="2" tilewidth="32" tileheight="16">)" + body + "</map>";
}

constexpr const char* kFirstIsSolid = "#../..#";
constexpr const char* kFirstIsOpen = ".../..#";

TEST_F(Maps, TheWordCollisionCountsAnywhereInALayersNameUnlessDenied) {
  for (const char* name : {"rock-collisions", "hutCollisionAbove", "wallcollision", "Casino Collisions", "Colliders"})
    EXPECT_EQ(picture(tmx(layer(name, "1,0,0,0,0,0"))), "#../...") << name;
  for (const char* name : {"no collision", "trees_NoCollision", "non-collision", "NOCOLLISIONS", "DesksThatCollide"})
    EXPECT_EQ(picture(tmx(layer(name, "1,0,0,0,0,0"))), ".../...") << name;
}

TEST_F(Maps, APropertyOfAnyTypeIsSolidUnlessItSaysNo) {
  for (const char* value : {"solid", "2", "0.5", "Water", "not walkable"})
    EXPECT_EQ(picture(with_property(fmt::format(R"(<property name="collision" value="{}"/>)", value))), kFirstIsSolid);
  for (const char* value : {"", "0", "None", "no", "no_collision", "walkable"})
    EXPECT_EQ(picture(with_property(fmt::format(R"(<property name="collision" value="{}"/>)", value))), kFirstIsOpen);
}

TEST_F(Maps, AMemberOfAClassPropertyCountsInBothFormats) {
  EXPECT_EQ(picture(with_property(R"(<property name="physics" type="class" propertytype="Body">
    <properties><property name="collides" type="bool" value="true"/></properties></property>)")),
            kFirstIsSolid);
  EXPECT_EQ(picture(R"({"orientation":"orthogonal","width":2,"height":1,"tilewidth":8,"tileheight":8,
    "tilesets":[{"firstgid":1,"tiles":[{"id":0,"properties":[{"name":"physics","value":{"collides":true}}]}]}],
    "layers":[{"type":"tilelayer","width":2,"height":1,"data":[0,1]}]})"),
            ".#");
}

TEST_F(Maps, AClassTakesItsDefaultsFromTheProjectAboveTheMap) {
  const std::string wall = with_tile(R"(type="Wall">)");
  EXPECT_EQ(picture(wall), kFirstIsOpen);
  EXPECT_THAT(load(wall).warnings.lines(), ElementsAre(HasSubstr(R"(the class "Wall" looks solid)")));

  std::ignore = folder.write("game.tiled-project", R"({"propertyTypes":[
    {"name":"Wall","type":"class","members":[{"name":"collides","type":"bool","value":true}]},
    {"name":"Hut","type":"class","members":[{"name":"body","type":"class","propertyType":"Wall","value":{}}]},
    {"name":"Ground","type":"enum","storageType":"int","values":["solid","none"]}]})");
  const Level below = load_level(folder.write("levels/one/wall.tmx", wall));
  EXPECT_TRUE(below.tiles.is_blocked(0, 0));
  EXPECT_THAT(below.warnings.lines(), IsEmpty());
  EXPECT_EQ(picture(with_tile(R"(class="Hut">)")), kFirstIsSolid);
  EXPECT_EQ(picture(with_tile(R"(type="Wall"><properties><property name="collides" value="false"/></properties>)")),
            kFirstIsOpen);
  EXPECT_EQ(picture(with_property(R"(<property name="collision" propertytype="Ground" value="0"/>)")), kFirstIsSolid);
  EXPECT_EQ(picture(with_property(R"(<property name="collision" propertytype="Ground" value="1"/>)")), kFirstIsOpen);

  const Scenario scenario = load_scenario(folder.write("s.toml", "world.map = 'levels/one/wall.tmx'"));
  const Scenario recorded = parse_scenario(scenario.name, scenario.text, Files::from(scenario.files));
  EXPECT_TRUE(recorded.definition.tiles->is_blocked(0, 0));

  std::ignore = folder.write("game.tiled-project", "{ broken");
  EXPECT_THAT(load(wall).warnings.lines(), Contains(HasSubstr("defaults of classes are unknown")));
}

TEST_F(Maps, TemplatesServeATilesShapesAndYieldToAnInstancesOwnShape) {
  std::ignore = folder.write("box.tx", R"(<template><object width="10" height="10"/></template>)");
  std::ignore = folder.write("wedge.tx", R"(<template><object><polygon points="0,0 20,0 0,20"/></object></template>)");
  EXPECT_EQ(picture(with_tile(R"(><objectgroup><object template="box.tx" x="0" y="0"/></objectgroup>)")),
            kFirstIsSolid);
  const Level line = load(tmx(objects(R"(<object template="wedge.tx"><polyline points="0,0 20,0 20,20"/></object>)")));
  EXPECT_EQ(line.shapes.at(0).shape, Obstacle::Shape::kWall);
}

TEST_F(Maps, ATileObjectIsScaledAsTiledDrawsIt) {
  const auto bounds = [&](const std::string& tileset, const std::string& size) {
    return bounds_of_only_shape(tmx(R"(<tileset firstgid="101" tilewidth="4" tileheight="4" )" + tileset +
                                    "</tileset>" + objects(R"(<object gid="101" x="1" y="12" )" + size + "/>")));
  };
  EXPECT_THAT(bounds(R"(><tileoffset x="2" y="-1"/>)", R"(width="8" height="4")"), spans(0.5, 0.7, 1.3, 1.1));
  EXPECT_THAT(bounds(R"(fillmode="preserve-aspect-fit">)", R"(width="20" height="8")"), spans(0.7, 0.4, 1.5, 1.2));
  EXPECT_THAT(bounds(">", R"(width="0" height="0")"), spans(0.1, 0.8, 0.5, 1.2));
}

TEST_F(Maps, ATileObjectHasItsTilesCostAndAPriceIsNoTerrain) {
  const auto thing = [](const std::string& rest) {
    return tmx(R"(<objectgroup><object x="0" y="10" width="10" height="10" )" + rest + "</object></objectgroup>");
  };
  EXPECT_EQ(load(thing(R"(gid="4">)")).tiles.cost(0, 0), 10);
  for (const char* price : {"100", "5 gold"}) {
    const Level shop =
        load(thing(fmt::format(R"(><properties><property name="cost" value="{}"/></properties>)", price)));
    EXPECT_EQ(shop.tiles.cost(0, 1), TileMap::kOrdinary);
    EXPECT_THAT(shop.warnings.lines(), Contains(HasSubstr(fmt::format(R"(a cost of "{}" is not terrain)", price))));
  }
}

TEST_F(Maps, SolidLayersAddToWhatIsMarkedAndThoseOverlookedAreNamed) {
  const std::string text = tmx(layer("ground", "2,0,0,0,0,0") + layer("Walls", "0,1,0,0,0,0") +
                               layer("wallpaper", "0,0,1,0,0,0") + layer("desks", "0,0,0,1,0,0"));
  EXPECT_THAT(load(text).warnings.lines(),
              ElementsAre(HasSubstr(R"(layer "Walls" looks solid, and was not taken so)")));
  const LevelOptions both{.solid_layers = {"walls", "desks"}};
  EXPECT_EQ(picture(text, both), "##./#..");
  EXPECT_THAT(load(text, both).warnings.lines(), IsEmpty());
  EXPECT_THAT([&] { return load(text, {.solid_layers = {"desk"}}); },
              testing::ThrowsMessage<ScenarioError>(HasSubstr(R"(did you mean "desks"?)")));

  const std::string map = folder.write("m.tmx", text);
  EXPECT_EQ(
      json_number(run({"drover-server", "map", "--solid-layer", "walls", "--solid-layer", "desks", map, "--json"}).out,
                  "blocked_cells"),
      3);
  const Scenario scenario =
      load_scenario(folder.write("s.toml", "world = { map = 'm.tmx', solid_layers = ['desks'] }"));
  EXPECT_TRUE(scenario.definition.tiles->is_blocked(0, 1));
}

TEST_F(Maps, WhenTheTopTileDecidesABridgeOpensWhatIsUnderItAndNotWhatIsOver) {
  const std::string text =
      tmx(layer("water", "2,2,2,5,4,0") + layer("bridge", "3,1,3,3,3,0") + layer("toll gate", "0,0,2,0,0,0"));
  EXPECT_EQ(picture(text), "###/...");
  const Level level = load(text, {.top_tile_decides = true});
  EXPECT_EQ(picture(text, {.top_tile_decides = true}), ".##/...");
  EXPECT_THAT(level.shapes, IsEmpty());
  EXPECT_EQ(level.tiles.cost(1, 1), TileMap::kOrdinary);
}

TEST_F(Maps, AnIsometricMapIsReadOnItsOwnGrid) {
  EXPECT_EQ(picture(isometric(layer("collision", "0,1,0,1,0,0"))), ".#./#..");
  EXPECT_EQ(picture(isometric(objects(R"(<object x="32" y="0" width="16" height="32"/>)"))), "..#/..#");
  EXPECT_THAT(
      bounds_of_only_shape(isometric(objects(R"(<object x="8" y="8" width="16" height="16"><ellipse/></object>)"))),
      spans(0.5, 0.5, 1.5, 1.5));
  EXPECT_EQ(picture(isometric(R"(<group name="collision" offsetx="16" offsety="8">)" + layer("a", "1,0,0,0,0,0") +
                              "</group>")),
            ".#./...")
      << "an offset is in the picture's pixels";
}

TEST_F(Maps, AnIsometricTileStandsOnItsCellHoweverTall) {
  const auto tileset = [](const std::string& grid, const std::string& shape) {
    return R"(<tileset firstgid="1" tilewidth="32" tileheight="48">)" + grid + R"(<tile id="0"><objectgroup>)" + shape +
           "</objectgroup></tile></tileset>";
  };
  const std::string upright = tileset("", R"(<object x="16" y="32"><polygon points="0,0 16,8 0,16 -16,8"/></object>)");
  const std::string on_grid = tileset(R"(<grid orientation="isometric" width="32" height="16"/>)",
                                      R"(<object x="0" y="0" width="16" height="16"/>)");
  for (const std::string& tiles : {upright, on_grid}) {
    EXPECT_EQ(picture(isometric(tiles + layer("ground", "0,0,0,0,1,0"))), ".../.#.");
    EXPECT_EQ(picture(isometric(tiles + objects(R"(<object gid="1" x="32" y="32"/>)"))), ".../.#.");
  }
  EXPECT_EQ(picture(isometric(upright + objects(R"(<object gid="2" x="48" y="16"/>)"))), "..#/...");
}

TEST_F(Maps, TooManyLayersAreRefusedBeforeAnyIsRead) {
  std::string layers;
  for (int i = 0; i < 17; ++i) layers += R"(<layer width="4096" height="4096"><data encoding="csv">x</data></layer>)";
  EXPECT_THAT([&] { return load(tmx(layers)); },
              testing::ThrowsMessage<ScenarioError>(HasSubstr("limit of 268435456 cells in all its layers")));
}

TEST_F(Maps, ANoBreakSpaceIsKeptInANameAndIgnoredBetweenThings) {
  const std::string xml = tmx("<objectgroup>\u00a0<object\u00a0name=\"old\u00a0mill\"/></objectgroup>");
  const std::string json =
      "{\u00a0\"orientation\":\"orthogonal\",\"width\":1,\"height\":1,\"tilewidth\":1,\"tileheight\":1,"
      "\"layers\":[{\"objects\":[\u00a0{\"name\":\"old\u00a0mill\"}]}]}";
  for (const std::string& text : {xml, json}) EXPECT_TRUE(load(text).places.boxes.contains("old\u00a0mill"));
}

}  // namespace
}  // namespace drover::maps_test
