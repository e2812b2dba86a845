// Reading LDtk projects.
#include "server/scenario/scenario.h"
#include "tests/server/scenario/map_fixture.h"

namespace drover::maps_test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

std::string int_grid(const std::string& name, const std::string& cells) {
  return R"({"__identifier":")" + name +
         R"(","__type":"IntGrid","__cWid":3,"__cHei":2,"__gridSize":16,"intGridCsv":[)" + cells + "]}";
}

std::string ldtk_level(const std::string& name, const std::string& layers) {
  return R"({"identifier":")" + name + R"(","pxWid":48,"pxHei":32,"layerInstances":[)" + layers + "]}";
}

std::string ldtk_project(const std::string& levels) {
  return R"({"jsonVersion":"1.5.3","defs":{"layers":[
    {"identifier":"Collisions","intGridValues":[{"value":1,"identifier":null},{"value":2,"identifier":"walkable"}]},
    {"identifier":"Terrain","intGridValues":[{"value":1,"identifier":"grass"},{"value":2,"identifier":"walls"}]}]},
    "levels":[)" +
         levels + "]}";
}

TEST_F(Maps, AnLdtkProjectReadsTheSameHoweverItIsSaved) {
  const std::string room = ldtk_level("Room", int_grid("Collisions", "\n\t1,0,2,\r\n\t0,3,0\n"));
  std::ignore = folder.write("game/Room.ldtkl", room);
  const std::string apart = R"({"identifier":"Room","layerInstances":null,"externalRelPath":"game/Room.ldtkl"})";
  std::string utf16 = "\xff\xfe";
  for (const char letter : ldtk_project(room)) utf16 += {letter, 0};
  std::string in_worlds = ldtk_project("");
  in_worlds.insert(1, R"("worlds":[{"levels":[)" + room + "]}],");
  for (const std::string& text :
       {ldtk_project(room), ldtk_project(apart), in_worlds, "\xef\xbb\xbf" + ldtk_project(room), utf16})
    EXPECT_EQ(picture(text), "#../.#.") << text;
  EXPECT_TRUE(load_level(folder.path("game/Room.ldtkl")).tiles.is_blocked(0, 0));
}

TEST_F(Maps, AnLdtkLevelIsChosenByNameAndIsTheFirstByDefault) {
  const std::string text = ldtk_project(ldtk_level("Hall", int_grid("Collisions", "1,0,0,0,0,0")) + "," +
                                        ldtk_level("Cellar", int_grid("Collisions", "0,0,0,0,0,1")));
  EXPECT_EQ(picture(text), "#../...");
  EXPECT_EQ(picture(text, {.level = "cellar"}), ".../..#");
  EXPECT_THAT([&] { return load(text, {.level = "celar"}); },
              testing::ThrowsMessage<ScenarioError>(HasSubstr(R"(did you mean "Cellar"?)")));
  std::ignore = folder.write("game.ldtk", text);
  const Scenario scenario = load_scenario(folder.write("s.toml", "world = { map = 'game.ldtk', level = 'Cellar' }"));
  EXPECT_TRUE(scenario.definition.tiles->is_blocked(2, 1));
}

TEST_F(Maps, AnIntGridLayerOrOneOfItsValuesCanBeNamedAsSolid) {
  const std::string text = ldtk_project(ldtk_level("Room", int_grid("Terrain", "1,2,0,0,0,0")));
  EXPECT_THAT(load(text).warnings.lines(), Contains(HasSubstr(R"(the value "walls" of layer "Terrain" looks solid)")));
  EXPECT_EQ(picture(text, {.solid_layers = {"walls"}}), ".#./...");
  EXPECT_EQ(picture(text, {.solid_layers = {"Terrain"}}), "##./...");
}

TEST_F(Maps, ACoarserLdtkLayerCoversSeveralCellsFromItsOffset) {
  const std::string coarse = R"({"__identifier":"Collisions","__type":"IntGrid","__cWid":2,"__cHei":1,"__gridSize":32,
                                 "__pxTotalOffsetX":16,"intGridCsv":[1,0]})";
  EXPECT_EQ(picture(ldtk_project(ldtk_level("Room", coarse + "," + int_grid("Terrain", "0,0,0,0,0,0")))), ".##/.##");
}

TEST_F(Maps, LdtkEntitiesArePlacesAndTheirPointsArePaths) {
  const std::string text = ldtk_project(ldtk_level("Room", R"({"__type":"Entities","__gridSize":16,"entityInstances":[
    {"__identifier":"Start","px":[24,32],"__pivot":[0.5,1],"width":16,"height":16},
    {"__identifier":"Guard","px":[0,0],"__pivot":[0,0],"width":16,"height":16,"fieldInstances":[
      {"__identifier":"name","__type":"String","__value":"bob"},
      {"__identifier":"patrol","__type":"Array<Point>","__value":[{"cx":2,"cy":0}]}]},
    {"__identifier":"Guard","px":[32,16],"__pivot":[0,0],"width":16,"height":16,"fieldInstances":[
      {"__identifier":"name","__type":"String","__value":null},{"__identifier":"collides","__value":true}]}]})"));
  const Level level = load(text);
  EXPECT_THAT(level.places.boxes.at("Start"), spans(1, 1, 2, 2));
  EXPECT_THAT(level.places.boxes.at("bob"), spans(0, 0, 1, 1));
  EXPECT_THAT(level.places.repeated, ElementsAre("Guard"));
  EXPECT_EQ(level.paths.at(0).name, "bob_patrol");
  EXPECT_THAT(level.paths.at(0).points, ElementsAre(Vec2{0.5F, 0.5F}, Vec2{2.5F, 0.5F}));
  EXPECT_EQ(picture(text), ".../..#");
}

TEST_F(Maps, AFaultInAnLdtkProjectIsNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {ldtk_project(""), "with no levels"},
      {ldtk_project(R"({"externalRelPath":"gone.ldtkl"})"), "gone.ldtkl, which is missing"},
      {ldtk_project(ldtk_level("Room", int_grid("Collisions", "1,0"))), R"(layer "Collisions" has 2 tiles)"},
      {ldtk_project(R"({"pxWid":99999,"pxHei":16,"layerInstances":[]})"), "limit is 1 to 4096"}};
  for (const auto& one : cases)
    EXPECT_THAT([&] { return load(one.first); }, testing::ThrowsMessage<ScenarioError>(HasSubstr(one.second)));
}

}  // namespace
}  // namespace drover::maps_test
