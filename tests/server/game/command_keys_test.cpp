// Each command's keys, as JSON, Lua and recordings spell them, against the command's fields.
#include <gmock/gmock.h>

#include <set>

#include "common/data/json_text.h"
#include "drover/v1/command.pb.h"
#include "server/scenario/toml.h"
#include "server/sim/commands/command.h"

namespace drover {
namespace {

using Ids = std::vector<AgentId>;
using Points = std::vector<Vec2>;

/// Reads a command from keys in TOML, and expects it to be written back as those keys, in the same order.
Command round_trip(std::string_view type, std::string_view toml) {
  const Data keys = parse_toml(toml);
  Command command = read_command(type, keys);
  EXPECT_EQ(type_name(command), type);
  EXPECT_TRUE(keys_of(command) == keys) << type << " is written back as\n" << to_json(keys_of(command), "keys");
  return command;
}

template <typename Type>
Type read_as(std::string_view type, std::string_view toml) {
  return std::get<Type>(round_trip(type, toml));
}

/// Reads a `Type` whose every field has a value other than its default, and checks each field. A command that has no
/// specialisation does not compile. Nor does a new field, since each specialisation binds all of the fields by
/// position.
template <typename Type>
void check_keys() = delete;

// Reading does not mind keys that exclude each other, so one case can give them all.
constexpr const char* kSelection = "agent = 3\n agents = [4, 5]\n kind = 'wolf'\n skip_dead = true\n";

void check_selection(const Selection& selection) {
  const auto& [agent, agents, kind, skip_dead] = selection;
  EXPECT_TRUE(agent == 3 && agents == (Ids{4, 5}) && kind == "wolf" && skip_dead);
}

constexpr const char* kRuleList = "kind = 'wolf'\n state = 'hunt'\n";

void check_rule_list(const RuleList& list) {
  const auto& [kind, state] = list;
  EXPECT_TRUE(kind == "wolf" && state == "hunt");
}

constexpr const char* kWhichObstacle = "name = 'gate'\n index = 2\n id = 5\n";

void check_which_obstacle(const WhichObstacle& which) {
  const auto& [name, index, id] = which;
  EXPECT_TRUE(name == "gate" && index == 2 && id == 5);
}

/// The table `{ weight = 2.5 }`.
Data heavy() { return {Data::Table{{"weight", Data(2.5)}}}; }

template <>
void check_keys<Join>() {
  const auto [name] = read_as<Join>("join", "name = 'é'");
  EXPECT_EQ(name, "é");
}

template <>
void check_keys<Rename>() {
  const auto [player, name] = read_as<Rename>("rename", "player = 3\n name = 'é'");
  EXPECT_TRUE(player == 3 && name == "é");
}

template <>
void check_keys<MovePlayer>() {
  const auto [player, wanted, heading] =
      read_as<MovePlayer>("move", "player = 3\n wanted = [0.1, -7e-20]\n heading = 0.5");
  EXPECT_TRUE(player == 3 && wanted == (Vec2{0.1F, -7e-20F}) && heading == 0.5F);
}

template <>
void check_keys<Act>() {
  const auto [player, action, aim, data] =
      read_as<Act>("act", "player = 3\n action = 'shoot'\n aim = [1.5, 2.5]\n data = '[1]'");
  EXPECT_TRUE(data == "[1]" && player == 3 && action == "shoot" && aim == (Vec2{1.5F, 2.5F}));
}

template <>
void check_keys<Spawn>() {
  const auto [agents] = read_as<Spawn>("spawn", R"(
    kind = "wolf"
    count = 7
    at = [1.5, 2.5]
    area = [0.5, 0.25, 30.5, 7.25]
    speed = 3.5
    velocity = [4.5, 5.5]
    heading = 22.5
    goal = [6.5, 7.5]
    impulse = [8.5, 9.5]
    state = "hunt"
    values = { health = 0.5 }
    team = 0
    owner = 6
    path = "round")");
  const auto& [kind, count, at, area, speed, velocity, heading_deg, goal, impulse, state, values, team, owner, path] =
      agents;
  EXPECT_TRUE(team == 0 && owner == 6 && path.name == "round");
  EXPECT_TRUE(kind.name == "wolf" && count == 7 && state == "hunt" && values == (NamedNumbers{{"health", 0.5F}}));
  EXPECT_TRUE(at == (Vec2{1.5F, 2.5F}) && area == (Box{{0.5F, 0.25F}, {31, 7.5F}}) && goal == (Vec2{6.5F, 7.5F}));
  EXPECT_TRUE(speed == 3.5F && velocity == (Vec2{4.5F, 5.5F}) && heading_deg == 22.5F && impulse == (Vec2{8.5F, 9.5F}));
}

template <>
void check_keys<Despawn>() {
  const auto [who] = read_as<Despawn>("despawn", kSelection);
  check_selection(who);
}

template <>
void check_keys<Teleport>() {
  const auto [agent, to] = read_as<Teleport>("teleport", "agent = 3\n to = [1.5, 2.5]");
  EXPECT_TRUE(agent == 3 && to == (Vec2{1.5F, 2.5F}));
}

template <>
void check_keys<Impulse>() {
  const auto [agent, impulse] = read_as<Impulse>("impulse", "agent = 3\n impulse = [1.5, 2.5]");
  EXPECT_TRUE(agent == 3 && impulse == (Vec2{1.5F, 2.5F}));
}

template <>
void check_keys<SetGoal>() {
  const auto [who, goal] = read_as<SetGoal>("set_goal", std::string(kSelection) + "goal = [1.5, 2.5]");
  check_selection(who);
  EXPECT_TRUE(goal == (Vec2{1.5F, 2.5F}));
}

template <>
void check_keys<SetTarget>() {
  const auto [who, target] = read_as<SetTarget>("set_target", std::string(kSelection) + "target = 9");
  check_selection(who);
  EXPECT_EQ(target, 9);
}

template <>
void check_keys<SetState>() {
  const auto [who, state] = read_as<SetState>("set_state", std::string(kSelection) + "state = 'hunt'");
  check_selection(who);
  EXPECT_EQ(state, "hunt");
}

template <>
void check_keys<SetTeam>() {
  const auto [who, team] = read_as<SetTeam>("set_team", std::string(kSelection) + "team = 2");
  check_selection(who);
  EXPECT_EQ(team, 2);
}

template <>
void check_keys<SetOwner>() {
  const auto [who, owner] = read_as<SetOwner>("set_owner", std::string(kSelection) + "owner = 9");
  check_selection(who);
  EXPECT_EQ(owner, 9);
}

template <>
void check_keys<SetSpeed>() {
  const auto [who, scale] = read_as<SetSpeed>("set_speed", std::string(kSelection) + "scale = 0.5");
  check_selection(who);
  EXPECT_EQ(scale, 0.5F);
}

template <>
void check_keys<SetValue>() {
  const auto [agent, name, value] = read_as<SetValue>("set_value", "agent = 3\n name = 'health'\n value = 0.1");
  EXPECT_TRUE(agent == 3 && name == "health" && value == 0.1F);
}

template <>
void check_keys<DefineKind>() {
  const auto [name, like, settings] =
      read_as<DefineKind>("define_kind", "name = 'pup'\n like = 'wolf'\n settings.weight = 2.5");
  EXPECT_TRUE(name == "pup" && like == "wolf" && settings == heavy());
}

template <typename Type>
void check_add_rule(std::string_view type) {
  const auto [list, settings, index] =
      read_as<Type>(type, std::string(kRuleList) + "settings.weight = 2.5\n index = 2");
  check_rule_list(list);
  EXPECT_TRUE(index == 2 && settings == heavy());
}

template <typename Type>
void check_change_rule(std::string_view type) {
  const auto [list, index, settings] =
      read_as<Type>(type, std::string(kRuleList) + "index = 2\n settings.weight = 2.5");
  check_rule_list(list);
  EXPECT_TRUE(index == 2 && settings == heavy());
}

template <typename Type>
void check_remove_rule(std::string_view type) {
  const auto [list, index] = read_as<Type>(type, std::string(kRuleList) + "index = 2");
  check_rule_list(list);
  EXPECT_EQ(index, 2);
}

template <>
void check_keys<AddBehavior>() {
  check_add_rule<AddBehavior>("add_behavior");
}

template <>
void check_keys<ChangeBehavior>() {
  check_change_rule<ChangeBehavior>("change_behavior");
}

template <>
void check_keys<RemoveBehavior>() {
  check_remove_rule<RemoveBehavior>("remove_behavior");
}

template <>
void check_keys<AddTransition>() {
  check_add_rule<AddTransition>("add_transition");
}

template <>
void check_keys<ChangeTransition>() {
  check_change_rule<ChangeTransition>("change_transition");
}

template <>
void check_keys<RemoveTransition>() {
  check_remove_rule<RemoveTransition>("remove_transition");
}

template <>
void check_keys<SetDoor>() {
  const auto [name, open] = read_as<SetDoor>("set_door", "name = 'gate'\n open = true");
  EXPECT_TRUE(name == "gate" && open);
}

template <>
void check_keys<AddObstacle>() {
  const auto [obstacle] = read_as<AddObstacle>("add_obstacle", R"(
    polygon = [[0.5, 1.5], [2.5, 3.5], [4.5, 0.5]]
    wall = [[5.5, 6.5], [7.5, 8.5]]
    mass = 9.5
    path = "round"
    speed = 10.5
    name = "gate"
    open = true
    open_for = 11.5
    closed_for = 12.5
    circle = { center = [13.5, 14.5], radius = 15.5 })");
  EXPECT_TRUE(obstacle.polygon == (Points{{0.5F, 1.5F}, {2.5F, 3.5F}, {4.5F, 0.5F}}));
  EXPECT_TRUE(obstacle.wall == (Points{{5.5F, 6.5F}, {7.5F, 8.5F}}));
  EXPECT_TRUE(obstacle.circle.value().center == (Vec2{13.5F, 14.5F}) && obstacle.circle.value().radius == 15.5F);
  EXPECT_TRUE(obstacle.mass == 9.5F && obstacle.path.name == "round" && obstacle.speed == 10.5F);
  EXPECT_TRUE(obstacle.name == "gate" && obstacle.open);
  EXPECT_TRUE(obstacle.open_for_s == 11.5F && obstacle.closed_for_s == 12.5F);
}

template <>
void check_keys<MoveObstacle>() {
  const auto [which, by] = read_as<MoveObstacle>("move_obstacle", std::string(kWhichObstacle) + "by = [1.5, 2.5]");
  check_which_obstacle(which);
  EXPECT_TRUE(by == (Vec2{1.5F, 2.5F}));
}

template <>
void check_keys<RemoveObstacle>() {
  const auto [which] = read_as<RemoveObstacle>("remove_obstacle", kWhichObstacle);
  check_which_obstacle(which);
}

template <>
void check_keys<DefinePath>() {
  const auto [name, settings] = read_as<DefinePath>("define_path", "name = 'round'\n settings.weight = 2.5");
  EXPECT_TRUE(name == "round" && settings == heavy());
}

template <>
void check_keys<MovePath>() {
  const auto [name, by] = read_as<MovePath>("move_path", "name = 'round'\n by = [1.5, 2.5]");
  EXPECT_TRUE(name == "round" && by == (Vec2{1.5F, 2.5F}));
}

template <>
void check_keys<RemovePath>() {
  const auto [name] = read_as<RemovePath>("remove_path", "name = 'round'");
  EXPECT_EQ(name, "round");
}

template <>
void check_keys<DefineField>() {
  const auto [name, settings] = read_as<DefineField>("define_field", "name = 'wind'\n settings.weight = 2.5");
  EXPECT_TRUE(name == "wind" && settings == heavy());
}

template <>
void check_keys<MoveField>() {
  const auto [name, by] = read_as<MoveField>("move_field", "name = 'wind'\n by = [1.5, 2.5]");
  EXPECT_TRUE(name == "wind" && by == (Vec2{1.5F, 2.5F}));
}

template <>
void check_keys<RemoveField>() {
  const auto [name] = read_as<RemoveField>("remove_field", "name = 'wind'");
  EXPECT_EQ(name, "wind");
}

template <>
void check_keys<Retune>() {
  const auto [scenario, ids] = read_as<Retune>("retune", "scenario.weight = 2.5\nobstacle_ids = [4, 2]");
  EXPECT_THAT(ids, testing::ElementsAre(4, 2));
  EXPECT_TRUE(scenario == heavy());
}

template <typename... Types>
void check_keys_of_each(const std::variant<Types...>& /*any*/) {
  (check_keys<Types>(), ...);
}

TEST(Commands, EachReadsEveryFieldFromItsKeyAndWritesItBack) { check_keys_of_each(Command()); }

template <typename... Types>
std::set<std::string> types_of_each(const std::variant<Types...>& /*any*/) {
  return {std::string(Types::kType)...};
}

TEST(Commands, TheWireHasAFieldForEachThatAnAdminMayGive) {
  std::set<std::string> on_the_wire{"join", "rename", "move", "act", "retune"};  // only the server itself gives these
  constexpr int kFirstField = 20;                                                // those that change a world
  constexpr int kEndField = 60;
  for (int number = kFirstField; number < kEndField; ++number) {
    if (const auto* field = v1::Command::descriptor()->FindFieldByNumber(number)) on_the_wire.emplace(field->name());
  }
  EXPECT_EQ(types_of_each(Command()), on_the_wire);
}

TEST(Commands, AZeroIsWrittenWhereLeavingItOutWouldMeanSomethingElse) {
  EXPECT_TRUE(keys_of(SetValue{.name = "wave"}) == parse_toml("name = 'wave'\n value = 0.0"));
  EXPECT_TRUE(keys_of(RemoveObstacle{{.index = 0}}) == parse_toml("index = 0"));
  EXPECT_TRUE(keys_of(SetGoal{{.agent = 3}, Vec2{}}) == parse_toml("agent = 3\n goal = [0.0, 0.0]"));
  EXPECT_TRUE(keys_of(SetGoal{{.agent = 3}}) == parse_toml("agent = 3"));
}

TEST(Commands, AnAreaKeepsItsCornersToTheBitThoughItIsWrittenAsASize) {
  const Box area{{0.1F, 0.2F}, {33.4F, 7.7F}};
  const Data keys = keys_of(Spawn{{.kind = {"wolf"}, .area = area}});
  EXPECT_TRUE(std::get<Spawn>(read_command("spawn", keys)).agents.area == area);
}

}  // namespace
}  // namespace drover
