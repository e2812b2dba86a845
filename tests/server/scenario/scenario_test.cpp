// Reading scenario files, and what is said of their faults.
#include "server/scenario/scenario.h"

#include "server/match/match.h"
#include "server/scenario/built_in.h"
#include "tests/support/agents.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace drover {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kWorld = "[world]\nsize = [100, 100]\n";

std::string error_in(const std::string& text) {
  try {
    make_world(parse_scenario("s.toml", text));
  } catch (const ScenarioError& error) {
    return error.what();
  }
  return "no error";
}

std::uint64_t hash_after_a_second(const std::string& text) {
  World world = make_world(parse_scenario("s.toml", text));
  for (int tick = 0; tick < 60; ++tick) world.step();
  return world.hash();
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  if (text.find(from) == std::string::npos) throw std::logic_error("nothing to replace");
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

TEST(Scenario, ANoBreakSpaceIsKeptInAStringAndIgnoredElsewhere) {
  const Definition definition =
      parse_scenario("s.toml", std::string(kWorld) + "# it's\n[kinds.'dire\u00a0wolf']\n\u00a0radius\u00a0=\u00a02")
          .definition;
  EXPECT_EQ(definition.kinds.at(0).name, "dire\u00a0wolf");
  EXPECT_EQ(definition.kinds.at(0).radius, 2);
}

/// A grid field of 1,000 vectors, one to a line from line 6. The vector at index 600 is written as `odd_one`.
std::string long_field(const std::string& odd_one) {
  std::string text = std::string(kWorld) + "[fields.'é']\ntype = 'grid'\nvectors = [ # [1, 2],\n";
  for (int i = 0; i < 1000; ++i) text += i == 600 ? odd_one + ",\n" : "[" + std::to_string(i % 50) + ", -0.1],\n";
  return text + "]\ncolumns = 10\n";
}

TEST(Scenario, ALongListOfPointsReadsAsAShortOneDoesAndIsWrittenBack) {
  for (const char* odd_one : {"[10,2.5]", "[ +10 , 25e-1, ]", "[1_0, 2.5]", "{ x = 10, y = 2.5 }", "[10, # a\n2.5]"}) {
    const Scenario scenario = parse_scenario("s.toml", long_field(odd_one));
    const std::vector<Vec2>& vectors = std::get<GridField>(scenario.definition.fields.at(0).rule).vectors;
    ASSERT_EQ(vectors.size(), 1000);
    EXPECT_EQ(vectors[600], (Vec2{10, 2.5F})) << odd_one;
    EXPECT_EQ(vectors[999], (Vec2{49, -0.1F}));
    EXPECT_EQ(std::get<GridField>(parse_scenario("s.toml", to_toml(scenario)).definition.fields.at(0).rule).vectors,
              vectors);
  }
}

TEST(Scenario, AFaultInOrAfterALongListOfPointsHasItsLine) {
  for (const char* odd_one : {"[1]", "[01, 2]", "[1., 2]", "['a', 2]", "[1 2]"})
    EXPECT_THAT(error_in(long_field(odd_one)), StartsWith("s.toml:606: ")) << odd_one;
  EXPECT_THAT(error_in(long_field("[0, 0]") + "colums = 3"), StartsWith("s.toml:1008: "));
}

TEST(Scenario, HasTheDocumentedDefaults) {
  const Definition definition =
      parse_scenario("s.toml", std::string(kWorld) + "[kinds.wolf]\n[kinds.ant]\n").definition;
  EXPECT_EQ(definition.world.edges, Edges::kWall);
  EXPECT_EQ(definition.world.tick_rate, 60);
  EXPECT_EQ(definition.world.snapshots_per_second(), 20);
  EXPECT_EQ((WorldSettings{.tick_rate = 10}.snapshots_per_second()), 10);
  EXPECT_EQ(definition.player.max_speed, 8);
  EXPECT_EQ(definition.player.view_radius, 45);
  const KindDefinition& wolf = definition.kinds.at(0);
  EXPECT_EQ(wolf.name, "wolf") << "kinds keep the file's order";
  EXPECT_THAT((std::array{wolf.radius, wolf.mass, wolf.max_speed, wolf.max_force, wolf.response_time_s}),
              testing::ElementsAre(0.5F, 1, 5, 10, 0.1F));
}

TEST(Scenario, AFaultIsNamedWithItsLineKeyAndRemedy) {
  struct Case {
    std::string text;  ///< Follows the two lines of `kWorld`.
    int line;
    std::string words;
  };
  const std::vector<Case> cases{
      {"[kinds.wolf]\nmax_sped = 3", 4, R"(kinds.wolf has no key "max_sped"; did you mean "max_speed"?)"},
      {"[spawn]", 3, R"(has no key "spawn"; did you mean "spawns"?)"},
      {"[kinds.wolf]\nmass = \"heavy\"", 4,
       R"(kinds.wolf.mass must be a number, with no quotes or unit, not the text "heavy")"},
      {"[kinds.wolf]\n\nradius = nan", 5, "kinds.wolf.radius must be from 0.01 to 100 m, not nan"},
      {"[kinds.wolf]\nmax_speed = inf", 4, "max_speed must be from 0 to 1000 m/s, not inf"},
      {"[kinds.\"a.b\"]\nmass = 0", 4, "kinds.a.b.mass must be from 0.001"},
      {"[kinds.wolf]\nradius = 60", 4, "wider than the world"},
      {"[kinds.wolf]\ncolour = \"red\"", 4, R"(must be a colour such as "#ff8800")"},
      {"[kinds.player]", 3, "use [player]"},
      {"[[kinds]]\nname = \"wolf\"", 3, "as in [kinds.NAME]"},
      {"tick_rate = 241", 3, "world.tick_rate must be from 1 to 240 Hz, not 241"},
      {"tick_rate = 59.5", 3, "must be a whole number, not 59.5"},
      {"tick_rate = 10\nsnapshot_rate = 20", 4, "cannot be more than tick_rate"},
      {"edges = \"warp\"", 3, R"(use "wall" or "wrap")"},
      {"[kinds.a]\nbehaviours = [\n{ type = \"wander\" },\n{ type = \"cohesion\", angle = 400 },\n]", 6,
       "kinds.a.behaviors[1].angle must be from 0 to 360"},
      {"[kinds.a]\nbehaviors = [{ type = \"persue\" }]", 4, R"(did you mean "pursue"?)"},
      {"[kinds.a]\nbehaviors = [{ type = \"seek\" }]", 4, R"(needs the key "target")"},
      {"[kinds.a]\nbehaviors = [{ type = \"seek\", target = \"players\" }]", 4,
       R"(unknown kind, "players"; did you mean "player"?)"},
      {"[kinds.a]\nbehaviors = [{ type = \"match_heading\", target = [1, 1] }]", 4, "a point has no heading"},
      {"[kinds.a]\nbehaviors = [{ type = \"follow_path\", path = \"x\" }]", 4, R"(unknown path, "x"; none is defined)"},
      {"[kinds.a]\nbehaviors = [{ type = \"field\", fields = [\"x\"] }]", 4, R"(unknown field, "x")"},
      {"[kinds.a]\nbehaviors = []\nbehaviours = []", 5, "both spellings"},
      {"[kinds.wolf]\n[[spawns]]\nkind = \"wolf\"\n[[spawns]]\nkind = \"Wolf\"", 7,
       R"(spawns[1].kind names an unknown kind, "Wolf"; did you mean "wolf"?)"},
      {"[kinds.a]\n[[spawns]]\nkind = \"a\"\nat = [101, 5]", 6, "spawns[0].at is [101, 5], outside the world"},
      {"[kinds.a]\n[[spawns]]\nkind = \"a\"\narea = [5, 5, -1, 1]", 6, "cannot be negative"},
      {"[kinds.a]\n[[spawns]]\nkind = \"a\"\nat = [1, 2, 3]", 6, "[x, y], not a list of 3"},
      {"[kinds.a]\n[[spawns]]\nkind = \"a\"\ncount = 4000001", 6, "from 0 to 4000000"},
      {"[kinds.a]\n[[spawns]]\nkind = \"a\"\ncount = 3000000\n[[spawns]]\nkind = \"a\"\ncount = 3000000", 9,
       "limit of 4000000 agents"},
      {"[kinds.a]\n[[spawns]]\nkind = \"a\"\n[[obstacles]]\ncircle = { center = [50, 50], radius = 99 }", 4, "no room"},
      {"[paths.p]\npoints = [[1, 1], [1, 1]]", 4, "at least two different points"},
      {"[[obstacles]]\npolygon = [[0, 0], [4, 4], [4, 0], [0, 4]]", 4, "crosses itself at [2, 2]"},
      {"[[obstacles]]\npolygon = [[0, 0], [1, 1], [2, 2]]", 4, "has no area"},
      {"[[obstacles]]\nmass = 2", 3, "exactly one shape"},
      {"[fields.f]\ntype = \"repel\"", 3, "exactly one of at and from"},
      {"[fields.f]\ntype = \"grid\"\ncolumns = 2\nvectors = [[1, 1]]", 6, "a multiple of columns"},
      {"edges = wrap", 3, R"(not valid TOML in "edges = wrap")"},
      {"edges = “wrap”", 3, "curly quotes"},
      {"seed = " + std::string(1000, '['), 3, "not valid TOML"},
      {replaced(std::string(100'000, 'x'), "x", "a.") + "a = 1", 3, "limit of 512 parts"},
  };
  for (const Case& one : cases) {
    EXPECT_THAT(error_in(std::string(kWorld) + one.text),
                AllOf(StartsWith("s.toml:" + std::to_string(one.line) + ": "), HasSubstr(one.words)));
  }
  EXPECT_THAT(error_in(""), HasSubstr("needs a [world] table"));
  EXPECT_THAT(error_in("[world]\nsize = [4097, 10]"), HasSubstr("from 1 to 4096 m"));
  EXPECT_THAT(error_in("format = 2"), HasSubstr("needs a later Drover"));
}

TEST(Scenario, GivesTheSameWorldHoweverItWasSavedOrTyped) {
  const std::string clean = R"(# A pack.
[world]
size = [100.0, 100.0]
edges = "wrap"
tick_rate = 30

[kinds.wolf]
max_speed = 6.0
behaviors = [{ type = "seek", target = "goal" }, { type = "separation", of = ["wolf"] }]

[[spawns]]
kind = "wolf"
count = 9
goal = [50.0, 50.0]

[[obstacles]]
polygon = [[40, 40], [45, 40], [45, 45]]
)";
  std::string utf16 = "\xff\xfe";
  for (const char letter : replaced(clean, "\n", "\r\n")) utf16 += {letter, 0};
  const std::vector<std::string> variants{
      "\xef\xbb\xbf" + clean,
      replaced(clean, "\n", "\r\n"),
      replaced(clean, "\n", "\r"),
      utf16,
      replaced(clean, "pack", "caf\xe9"),
      replaced(clean, " = ", "\xc2\xa0=\t"),
      replaced(clean, ".0", ""),
      replaced(clean, "= 30", "= 30.0"),
      replaced(replaced(replaced(clean, "wrap", "Wrap"), "seek", "SEEK"), "\"goal\"", "\"Goal\""),
      replaced(clean, "behaviors", "behaviours"),
      replaced(clean, "[\"wolf\"]", "\"wolf\""),
      replaced(clean, "[[spawns]]", "[spawns]"),
      replaced(clean, ", target = \"goal\" }", ",\n  target = \"goal\",\n}"),
      replaced(clean, "[45, 45]]", "[45, 45], [45, 45], [40, 40]]")};
  for (const std::string& variant : variants)
    EXPECT_EQ(hash_after_a_second(variant), hash_after_a_second(clean)) << variant;
}

TEST(Scenario, ALetterBeyondAsciiIsNeverTakenForSpace) {
  for (const std::string letter : {"é", "ß", "λ", "ж"}) {
    EXPECT_EQ(parse_scenario("a.toml", "world.size = [9, 9]\nkinds." + letter + " = {}").definition.kinds.at(0).name,
              letter);
    EXPECT_THROW(parse_scenario("a.toml", "world.size = [9, " + letter + "9]"), ScenarioError);
  }
}

TEST(Scenario, AFileThatCannotBeUsedIsNamed) {
  const TemporaryFolder folder;
  const std::string huge = folder.write("huge.toml", "");
  std::filesystem::resize_file(huge, kMaxScenarioBytes + 1);
  const auto fails_with = [](const std::string& words) {
    return testing::ThrowsMessage<ScenarioError>(HasSubstr(words));
  };
  EXPECT_THAT([&] { load_scenario(huge); }, fails_with("limit of 64 MiB"));
  EXPECT_THAT([&] { load_scenario(folder.path("")); }, fails_with("is a folder"));
  EXPECT_THAT([] { load_scenario("chace"); },
              fails_with(R"(no such file or built-in scenario; did you mean "chase"?)"));
}

TEST(BuiltInScenarios, EachHasASummaryAndRunsWithAPlayer) {
  ASSERT_GT(built_in_scenarios().size(), 20);
  for (const BuiltIn& built_in : built_in_scenarios()) {
    EXPECT_TRUE(built_in.summary().ends_with('.')) << built_in.name;
    Match match(load_scenario(std::string(built_in.name)), {});
    match.start();
    World& world = match.world();
    world.apply(Join{});
    for (int tick = 0; tick < 300; ++tick) match.step();
    EXPECT_EQ(match.script_errors(), 0) << built_in.name;
    EXPECT_TRUE(std::ranges::any_of(agents_of(world), [](const AgentInfo& agent) {
      return agent.body.velocity.x != 0;
    })) << built_in.name;
  }
}

}  // namespace
}  // namespace drover
