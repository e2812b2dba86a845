// The hash covers the whole state: changing any one field, of the state or of the definition, changes it.
#include <gmock/gmock.h>

#include <map>
#include <ranges>
#include <set>

#include "common/data/error.h"
#include "server/sim/commands/spawning.h"
#include "server/sim/definition/check.h"
#include "server/sim/definition/reader.h"
#include "server/sim/definition/writer.h"
#include "server/sim/state/definition_hash.h"
#include "tests/server/sim/every_system.h"

namespace drover {
namespace {

/// A visitor of declared fields. It changes each number, flag and length in turn, expects the world's hash to differ,
/// and changes it back. A field is named by its position in each declaration on the way to it, as in `lasting.2.0[]`.
class FieldChanger {
 public:
  /// For each optional or container, whether any instance held something. If none did, its contents went untested.
  using Coverage = std::map<std::string, bool>;

  FieldChanger(const World& world, std::uint64_t original, std::string name, Coverage& coverage)
      : world_(world), original_(original), name_(std::move(name)), coverage_(coverage) {}

  void saved(auto&... fields) { (change(fields, next_name()), ...); }
  void hashed(auto&... fields) { (change(fields, next_name()), ...); }
  void derived(auto&... /*fields*/) {}

 private:
  std::string next_name() { return name_ + "." + std::to_string(position_++); }

  template <typename Value>
  void try_value(Value& field, std::type_identity_t<Value> other, const std::string& name) {
    std::swap(field, other);
    EXPECT_NE(world_.hash(), original_) << name;
    std::swap(field, other);
  }

  void change(bool& flag, const std::string& name) { try_value(flag, !flag, name); }
  void change(float& number, const std::string& name) { try_value(number, std::nextafter(number, 12345.F), name); }

  void change(Vec2& point, const std::string& name) {
    change(point.x, name + ".x");
    change(point.y, name + ".y");
  }

  void change(Box& box, const std::string& name) {
    change(box.min, name + ".min");
    change(box.max, name + ".max");
  }

  template <typename Value>
  void change(std::optional<Value>& field, const std::string& name) {
    coverage_[name] |= field.has_value();
    if (!field) return;
    change(*field, name);
    try_value(field, std::nullopt, name);
  }

  template <typename Key, typename Value>
  void change(std::map<Key, Value>& field, const std::string& name) {
    coverage_[name] |= !field.empty();
    for (auto& [key, value] : field) change(value, name + "[]");
    if (!field.empty()) try_value(field, std::map<Key, Value>(), name);
  }

  template <typename First, typename Second>
  void change(std::pair<First, Second>& pair, const std::string& name) {
    change(pair.first, name + ".first");
    change(pair.second, name + ".second");
  }

  template <typename Value>
  void change(std::set<Value>& field, const std::string& name) {
    coverage_[name] |= !field.empty();
    if (!field.empty()) try_value(field, std::set<Value>(std::next(field.begin()), field.end()), name);
  }

  template <typename Value>
  void change(Value& field, const std::string& name) {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      try_value(field, static_cast<Value>(static_cast<std::uint64_t>(field) ^ 1U), name);
    } else if constexpr (std::ranges::range<Value>) {
      coverage_[name] |= !field.empty();
      for (auto& item : field) change(item, name + "[]");
      Value longer = field;
      longer.push_back({});
      try_value(field, std::move(longer), name + ".size");
    } else {
      FieldChanger inner(world_, original_, name, coverage_);
      field.visit_fields(inner);
    }
  }

  const World& world_;
  std::uint64_t original_;
  std::string name_;
  Coverage& coverage_;
  int position_ = 0;
};

/// Changes each field at several moments of one run.
void change_each_field(std::int64_t planning_budget, FieldChanger::Coverage& coverage) {
  Definition definition = every_system_definition(1);
  definition.world.planning_budget = planning_budget;
  auto owned = std::make_unique<WorldState>(definition, Execution{});
  WorldState& state = *owned;
  spawn_initial_agents(state);
  World world(std::move(owned));

  for (const std::uint64_t until : {4, 6, 18, 60, 160}) {
    while (world.tick() < until) step_with_commands(world);
    world.apply(Spawn{{.kind = {"pest"}, .at = world.players().front().position}});  // it touches that player
    world.step();
    const std::uint64_t original = world.hash();
    FieldChanger changer(world, original, "lasting", coverage);
    state.lasting.visit_fields(changer);
    ASSERT_EQ(world.hash(), original);
  }
}

TEST(StateHash, ChangesWithEachFieldOfTheLastingState) {
  FieldChanger::Coverage coverage;
  change_each_field(40'000, coverage);      // searches are in flight, and routes wait in the queue
  change_each_field(40'000'000, coverage);  // searches have ended
  for (const auto& [name, covered] : coverage) EXPECT_TRUE(covered) << name << " was always empty";
}

/// Calls `visit` once for each number and flag of the tree, while that value is changed.
void for_each_changed_leaf(Data& data, const std::string& key, const std::function<void(const std::string&)>& visit) {
  if (auto* table = std::get_if<Data::Table>(&data.value)) {
    for (Entry& entry : *table) for_each_changed_leaf(entry.data, key_in(key, entry.key), visit);
    return;
  }
  if (auto* list = std::get_if<Data::List>(&data.value)) {
    for (Data& item : *list) for_each_changed_leaf(item, key, visit);
    return;
  }
  const Data original = data;
  if (const auto* flag = original.as<bool>()) data = {!*flag};
  if (const auto* whole = original.as<std::int64_t>()) data = {*whole * 2};
  if (const auto* number = original.as<double>()) data = {*number + 0.125};
  if (data != original && key != "format") visit(key);
  data = original;
}

std::uint64_t hash_of_scenario(const Data& scenario) {
  Definition definition = read_definition(scenario, {});
  check(definition);
  return hash_settings(definition);
}

TEST(StateHash, ChangesWithEachNumberAndFlagOfTheScenario) {
  const Definition definition = every_system_definition(1);
  Data scenario = to_data(definition);
  const std::uint64_t original = hash_settings(definition);
  ASSERT_EQ(hash_of_scenario(scenario), original) << "a scenario reads back to the same hash";
  int changes = 0;
  for_each_changed_leaf(scenario, "", [&](const std::string& key) {
    EXPECT_NE(hash_of_scenario(scenario), original) << key;
    ++changes;
  });
  EXPECT_GT(changes, 100);
}

TEST(StateHash, ChangesWithTheNamesChoicesAndMapOfTheDefinition) {
  const auto tiles = [](std::uint8_t cost) {
    auto map = std::make_shared<TileMap>(4, 4, 1.F);
    map->set_cost(3, 3, cost);
    return map;
  };
  const std::map<std::string, std::function<void(Definition&)>> edits{
      {"nothing", [](Definition&) {}},
      {"edges", [](Definition& d) { d.world.edges = Edges::kWrap; }},
      {"an action's name", [](Definition& d) { d.actions[0].name = "sing"; }},
      {"a behaviour's type", [](Definition& d) { d.kinds[1].behaviors[2].rule = BehaviorRule::of_type("wander"); }},
      {"a target",
       [](Definition& d) { d.kinds[0].behaviors[4].rule.as<Targeted>()->target = Target::nearest("pest"); }},
      {"a transition's state", [](Definition& d) { d.kinds[4].transitions[0].to = "chase"; }},
      {"a map", [&](Definition& d) { d.tiles = tiles(5); }},
      {"a cell's cost", [&](Definition& d) { d.tiles = tiles(6); }},
      {"a map's shape", [](Definition& d) { d.map_shapes = {{.points = {{1, 1}}, .radius = 0.1F}}; }},
      {"a map's object",
       [](Definition& d) { d.places = std::make_shared<Places>(Places{{{"inn", Box{{}, {1, 1}}}}}); }}};
  std::map<std::uint64_t, std::string> seen;
  for (const auto& [name, edit] : edits) {
    Definition definition = every_system_definition(0);
    edit(definition);
    const auto [other, is_new] = seen.emplace(World(definition).hash(), name);
    EXPECT_TRUE(is_new) << name << " hashes as " << other->second << " does";
  }
}

TEST(StateHash, FollowsEditsAndDoors) {
  World world(every_system_definition(0));
  const std::uint64_t original = world.hash();
  world.apply(SetDoor{"gate", true});
  EXPECT_NE(world.hash(), original);
  world.apply(SetDoor{"gate", false});
  EXPECT_EQ(world.hash(), original) << "no time has passed";
  world.apply(MoveField{"whirl", {1, 0}});
  EXPECT_NE(world.hash(), original);
  world.apply(MoveField{"whirl", {-1, 0}});
  EXPECT_EQ(world.hash(), original);
}

TEST(StateHash, IsTheSameForABoxWhoseFarCornerAScenarioCannotHold) {
  // No float added to `min` gives `max`: each sum falls halfway between two floats, and rounds to the even one.
  const float min = 0x1.000002p0F;
  const float max = 0x1.c00002p1F;
  ASSERT_NE(min + span_between(min, max), max);
  Definition definition = every_system_definition(0);
  definition.player.spawn = Box{{min, min}, {max, max}};
  EXPECT_EQ(hash_of_scenario(to_data(definition)), hash_settings(definition));
}

}  // namespace
}  // namespace drover
