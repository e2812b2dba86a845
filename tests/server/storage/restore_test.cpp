// Saving a match and restoring it, under the same scenario and under an edited one.
#include <gmock/gmock.h>

#include "server/scenario/built_in.h"
#include "server/sim/saving/save.h"
#include "server/sim/state/hasher.h"
#include "server/storage/saved_messages.h"
#include "tests/server/sim/every_system.h"
#include "tests/support/matchers.h"
#include "tests/support/rig.h"

namespace drover {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// By way of the bytes that a state file would hold.
SavedMatch save(Match& match) {
  MatchCopy copy;
  match.copy_to(copy);
  v1::Checkpoint message;
  to_message(copy.to_saved(), message);
  EXPECT_TRUE(message.ParseFromString(message.SerializeAsString()));
  return from_message(message);
}

void run_ticks(Match& match, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    match.step();
    match.clear_events();
  }
}

class BuiltInScenario : public testing::TestWithParam<std::string> {};

TEST_P(BuiltInScenario, IsSavedTheSameAfterARestoreAndTwoRestoresRunAlike) {
  Match match(load_scenario(GetParam()), {});
  match.start();
  const AgentId player = match.join("Ann").agent;
  for (int second = 0; second < 4; ++second) {
    match.world().apply(MovePlayer{player, match.world().arena().size() / 3, 1.F});
    run_ticks(match, 45);
  }
  const SavedMatch saved = save(match);
  Match first(load_scenario(GetParam()), saved, {});
  Match second(load_scenario(GetParam()), saved, {});
  EXPECT_TRUE(save(first) == saved);
  EXPECT_THAT(first.dropped(), IsEmpty());
  for (Match* restored : {&first, &second}) {
    restored->start();
    run_ticks(*restored, 60);
    EXPECT_EQ(restored->script_errors(), 0);
  }
  EXPECT_EQ(first.world().tick(), 240);
  EXPECT_EQ(first.world().hash(), second.world().hash());
}

std::vector<std::string> built_in_names() {
  std::vector<std::string> names;
  for (const BuiltIn& scenario : built_in_scenarios()) names.emplace_back(scenario.name);
  return names;
}
INSTANTIATE_TEST_SUITE_P(Each, BuiltInScenario, testing::ValuesIn(built_in_names()));

/// Walks the members that are declared as saved, without the names and columns that saving uses.
struct SavedMemberHasher {
  Hasher hasher;

  void saved(const auto&... members) { (add(members), ...); }
  void hashed(const auto&... /*members*/) {}
  void derived(const auto&... /*members*/) {}

  template <typename Member>
  void add(const Member& member) {
    if constexpr (requires { member.visit_fields(*this); }) {
      member.visit_fields(*this);
    } else {
      hasher.add(member);
    }
  }
};

/// For each agent by id, a digest of each component.
std::map<AgentId, std::vector<std::uint64_t>> digest_components(const World& world) {
  std::shared_ptr<StateCopy> copy;
  world.copy_state(copy);
  std::map<AgentId, std::vector<std::uint64_t>> digests;
  for (const Tag& tag : copy->agents.tags) {
    const auto digest = [&](const auto& component) {
      SavedMemberHasher members;
      for (const auto& one : component.of(tag.slot)) members.add(one);
      return members.hasher.value();
    };
    visit_saved(copy->components, [&](const auto&... components) { digests[tag.id] = {digest(components)...}; });
  }
  return digests;
}

TEST(Restoring, KeepsEverySavedMemberOfEveryComponent) {
  World world(every_system_definition(3));
  for (const int ticks : {9, 20, 31}) {
    for (int tick = 0; tick < ticks; ++tick) step_with_commands(world);
    std::shared_ptr<StateCopy> copy;
    world.copy_state(copy);
    const SavedWorld saved = World::to_saved(*copy);
    std::vector<std::string> dropped;
    const World restored(every_system_definition(3), saved, dropped);
    EXPECT_EQ(digest_components(restored), digest_components(world));
    restored.copy_state(copy);
    EXPECT_TRUE(World::to_saved(*copy) == saved);
  }
}

constexpr const char* kFarm = R"(
  world = { size = [80, 40], tick_rate = 20, rules = "game.lua", rules_budget = 20000000, values = { day = 1, rain = 0 } }
  player.spawn = [10, 10]
  zones.yard = { area = [0, 0, 20, 20], of = ["player", "dog"] }
  obstacles = [{ name = "gate", wall = [[40, 0], [40, 40]] }]
  spawns = [
    { kind = "hen", at = [30, 30] },
    { kind = "dog", at = [15, 15], state = "bark", values = { bones = 7, fleas = 2 } },
    { kind = "cat", at = [10, 10.5] },
    { kind = "cow", at = [25, 5], goal = [30, 5] },
  ]
  [kinds.hen]
  max_speed = 1
  [kinds.cat]
  [kinds.cow]
  behaviors = [{ type = "navigate", target = "goal" }]
  [kinds.dog]
  values = { fleas = 0, bones = 0 }
  states = { sleep = {}, bark = {} })";

class Farm : public testing::Test {
 protected:
  static Scenario edited(const std::string& script,
                         const std::vector<std::pair<std::string, std::string>>& edits = {}) {
    std::string toml = kFarm;
    for (const auto& [from, to] : edits) toml.replace(toml.find(from), from.size(), to);
    return parse_scenario("farm.toml", toml, Files::from({{"game.lua", script}}));
  }

  void start(const std::string& script) {
    match = std::make_unique<Match>(edited(script), Execution());
    match->start(store);
    match->join("Ann");
    run_ticks(*match, 200);
  }

  void restore(Scenario scenario) {
    match = std::make_unique<Match>(std::move(scenario), save(*match), Execution());
    match->start(store);
  }

  std::vector<std::string> lines() {
    std::vector<std::string> texts;
    for (const ScriptOutput& output : match->take_script_output()) texts.push_back(output.text);
    return texts;
  }

  std::shared_ptr<Store> store = std::make_shared<Store>();
  std::unique_ptr<Match> match;
};

TEST_F(Farm, RaisesNoEventAgain) {
  const std::string script = R"(
    for _, name in ipairs { "on_spawn", "on_join", "on_enter", "on_contact", "on_arrive", "on_start", "on_restore" } do
      _G[name] = function() print(name) end
    end)";
  start(script);
  EXPECT_THAT(lines(), testing::IsSupersetOf({HasSubstr("on_enter"), HasSubstr("on_contact"), HasSubstr("on_arrive")}));
  restore(edited(script));
  run_ticks(*match, 100);
  EXPECT_THAT(lines(), ElementsAre(HasSubstr("on_restore")));
}

TEST_F(Farm, TakesAnEditedScenarioByNamesAndSaysWhatItDrops) {
  start(
      "function on_start() drover.set_door { name = 'gate', open = true } drover.set_value { name = 'day', value = 9 } "
      "end");
  restore(edited("", {{R"({ kind = "hen", at = [30, 30] },)", ""},
                      {"[kinds.hen]\n  max_speed = 1", ""},
                      {"day = 1, rain = 0", "sun = 3, day = 1"},
                      {"tick_rate = 20", "tick_rate = 40"},
                      {", fleas = 2", ""},
                      {"fleas = 0, bones = 0", "bones = 0, toys = 4"},
                      {"sleep = {}, bark = {}", "eat = {}, sleep = {}, bark = {}"},
                      {"obstacles = [", "obstacles = [{ circle = { center = [15, 14], radius = 3 } }, "}}));
  const World& world = match->world();
  EXPECT_THAT(match->dropped(),
              ElementsAre(R"(1 of the kind "hen")", R"(the value "fleas" of "dog")", R"(the world's value "rain")"));
  EXPECT_EQ(world.tick(), 400);
  EXPECT_THAT(world.values(), ElementsAre(3, 9));
  EXPECT_TRUE(world.is_open(1));
  const AgentInfo dog = world.agent(2).value();
  EXPECT_EQ(world.kind(dog.kind).states.at(dog.state).name, "bark");
  EXPECT_THAT(dog.values, ElementsAre(7, 4));
  EXPECT_TRUE(world.arena().is_clear(dog.body.position, 0.49F));
  EXPECT_EQ(match->join("Bo").agent, 6);
}

TEST_F(Farm, KeepsAdminsTuningAndTheScriptsKindsBesideTheFilesChanges) {
  start("function on_start() drover.define_kind { name = 'chick', like = 'hen' } drover.spawn { kind = 'chick' } end");
  match->tune(DefineKind{.name = "hen", .settings = {Data::Table{{"mass", Data(9.)}}}});
  match->tune(AddObstacle{{.circle = CircleDefinition{{70, 30}, 2}}});
  restore(edited("", {{"max_speed = 1", "max_speed = 2"}}));
  const World& world = match->world();
  EXPECT_EQ(world.population(world.kind_named("chick", "")), 1);
  for (const Definition* definition : {&world.definition(), &match->scenario().definition}) {
    EXPECT_EQ(definition->kinds.at(0).mass, 9);
    EXPECT_EQ(definition->kinds.at(0).max_speed, 2);
    EXPECT_EQ(definition->obstacles.size(), 2);
  }
  EXPECT_EQ(match->scenario().definition.kinds.size(), 4);
  EXPECT_FALSE(match->tune(RemoveObstacle{{.index = 1}}).refusal);
  EXPECT_EQ(match->scenario().definition.obstacles.size(), 1);
}

TEST_F(Farm, KeepsObstaclesIdsAndDoesNotDoubleOneThatTheFileHasGained) {
  start("");
  match->tune(AddObstacle{{.circle = CircleDefinition{{70, 30}, 2}}});
  match->tune(AddObstacle{{.circle = CircleDefinition{{70, 10}, 2}}});
  match->tune(RemoveObstacle{{.id = 2}});
  restore(
      edited("", {{"obstacles = [",
                   "obstacles = [{ wall = [[1, 39], [2, 39]] }, { circle = { center = [70, 10], radius = 2 } }, "}}));
  using testing::Field;
  EXPECT_THAT(match->world().definition().obstacles,
              ElementsAre(Field(&ObstacleDefinition::id, 4), Field(&ObstacleDefinition::id, 3),
                          Field(&ObstacleDefinition::id, 1)));
}

TEST_F(Farm, CountsAStoredValueByItsJson) {
  start(R"(
    function on_call(_, count)
      local ones = {}
      for i = 1, count do ones[i] = 1 end
      drover.store.set("ones", ones)
    end)");
  EXPECT_EQ(match->call("fill", "131071"), "null");
  EXPECT_EQ(store->entries().at("ones").size(), Store::kMaxValueBytes - 1);
  EXPECT_THAT([&] { match->call("fill", "131072"); }, testing::ThrowsMessage<DefinitionError>(HasSubstr("256 KiB")));
}

TEST_F(Farm, RefusesAWorldThatBelongsToAnotherScenario) {
  start("function on_start() drover.define_kind { name = 'imp' } drover.spawn { kind = 'imp', at = { 5, 5 } } end");
  const SavedMatch saved = save(*match);
  const auto refusal_by = [&](const std::string& toml) -> std::string {
    try {
      const Match restored(parse_scenario("other.toml", toml), saved, {});
      return "";
    } catch (const DefinitionError& error) {
      return error.what();
    }
  };
  EXPECT_THAT(refusal_by("world.size = [80, 40]\nkinds.orc = {}"), HasSubstr("none of that world's kinds"));
  EXPECT_THAT(refusal_by("world.size = [20, 20]\nkinds.hen = {}"), HasSubstr("1 of the saved agents outside"));
}

TEST_F(Farm, BringsBackPlainDataExactlyAndGoesOnWithItsRandomNumbers) {
  const std::string script = R"(
    local function sample()
      return { 1, 2.0, 0.1 + 0.2, -math.huge, "é\0\"", [9] = false, [-1.5] = {}, ["$vec"] = drover.vec(1, 2.5),
               list = { { 7.038531e-26 } }, big = math.maxinteger }
    end
    local function same(a, b)
      if type(a) ~= "table" then return a == b and (type(a) ~= "number" or math.type(a) == math.type(b)) end
      for key, value in pairs(a) do if not same(value, b[key]) then return false end end
      for key in pairs(b) do if a[key] == nil then return false end end
      return getmetatable(a) == getmetatable(b)
    end
    local at_top = drover.saved.data ~= nil
    function on_start() drover.saved.data = sample() drover.store.set("k", sample()) math.random() end
    function on_restore() print(at_top, same(sample(), drover.saved.data), same(sample(), drover.store.get("k"))) end
    function on_call() return math.random(1 << 40) end)";
  start(script);
  const std::unique_ptr<Match> original = std::move(match);
  match = std::make_unique<Match>(edited(script), save(*original), Execution());
  match->start(store);
  EXPECT_THAT(lines(), ElementsAre(HasSubstr("true true true")));
  EXPECT_EQ(match->call("roll", ""), original->call("roll", ""));
}

TEST_F(Farm, SavesTheRestOfATableThatHoldsAFunctionOrItself) {
  start("drover.saved = { gold = 5, bag = { print } }\ndrover.saved.me = drover.saved");
  EXPECT_EQ(save(*match).script.value().table, R"({"bag":{},"gold":5})");
  EXPECT_THAT(lines(), testing::UnorderedElementsAre(HasSubstr(R"(drover.saved["bag"][1] is a function)"),
                                                     HasSubstr("holds itself")));
}

TEST_F(Farm, HasAStoreThatRefusesWhatItCannotKeep) {
  start(R"(
    function on_start()
      local wide = { ("x"):rep(60000) }
      for _, try in ipairs { { "", 1 }, { 7, 1 }, { ("k"):rep(257), 1 }, { "k", print }, { "k", { wide, wide, wide, wide, wide } } } do
        print(select(2, pcall(drover.store.set, try[1], try[2])))
      end
      drover.store.set("gone", 1)
      drover.store.set("gone", nil)
      drover.store.commit(function(is_on_disk) print(is_on_disk, drover.store.get("gone")) end)
    end)");
  EXPECT_THAT(lines(),
              ElementsAre(HasSubstr("1 to 256 bytes"), HasSubstr("1 to 256 bytes"), HasSubstr("1 to 256 bytes"),
                          HasSubstr("is a function"), HasSubstr("256 KiB"), HasSubstr("false nil")));
  EXPECT_THAT(store->entries(), IsEmpty());
}

}  // namespace
}  // namespace drover
