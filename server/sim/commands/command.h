// Everything that changes a world from outside. A command is applied between ticks, wholly or not at all.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "server/sim/definition/definition.h"
#include "server/sim/definition/ids.h"

namespace drover {

/// What a command changes, which decides the handler that it must have.
enum class Changes : std::uint8_t {
  kState,             ///< The world's state. Its handler is a `carry_out` in apply.cpp.
  kDefinition,        ///< The definition. Its handler is an `edit` in edits.cpp.
  kStateAndScenario,  ///< The world's state, and when an admin gives it, also how the scenario starts. It has both
                      ///< handlers.
};

/// Whether a script may give a command, and what the script's budget is charged for it.
enum class ScriptUse : std::uint8_t {
  kForbidden,
  kCheap,
  kCostly,  ///< It rebuilds tables or the arena.
};

struct CommandTraits {
  Required<Changes> changes;
  Required<ScriptUse> script_use;
};

/// Some agents, named in exactly one of three ways.
struct Selection {
  AgentId agent = kNoAgent;
  std::vector<AgentId> agents;
  std::string kind;
  bool skip_dead = false;  ///< Otherwise the id of an agent that has died is refused.
};

/// Adds a player at the players' spawn.
struct Join {
  static constexpr std::string_view kType = "join";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kForbidden};
  std::string name;
};

/// A player's client has come back under another name.
struct Rename {
  static constexpr std::string_view kType = "rename";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kForbidden};
  AgentId player = kNoAgent;
  std::string name;
};

/// Moves a player toward `wanted`, as far as speed and walls allow.
struct MovePlayer {
  static constexpr std::string_view kType = "move";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kForbidden};
  AgentId player = kNoAgent;
  Vec2 wanted;
  std::optional<float> heading;  ///< In radians. Without one, the player faces the way that it moves.
};

/// A player's action. It changes nothing by itself, and becomes an event, for a game's rules.
struct Act {
  static constexpr std::string_view kType = "act";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kForbidden};
  static constexpr std::size_t kMaxDataBytes = 2048;
  static constexpr int kMaxDataLevels = 8;
  AgentId player = kNoAgent;
  std::string action;
  Vec2 aim;
  std::string data;  ///< JSON text, or empty.
};

struct Spawn {
  static constexpr std::string_view kType = "spawn";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kCheap};
  SpawnDefinition agents;
};

/// Removes agents, which for a player is leaving.
struct Despawn {
  static constexpr std::string_view kType = "despawn";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kCheap};
  Selection who;
};

/// Moves an agent or a player to the clear place nearest to `to`.
struct Teleport {
  static constexpr std::string_view kType = "teleport";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kCheap};
  AgentId agent = kNoAgent;
  Vec2 to;
};

/// Knocks an agent. Its velocity changes by `impulse / mass`, past `max_speed` if need be, and the change then fades.
struct Impulse {
  static constexpr std::string_view kType = "impulse";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kCheap};
  AgentId agent = kNoAgent;
  Vec2 impulse;
};

struct SetGoal {
  static constexpr std::string_view kType = "set_goal";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kCheap};
  Selection who;
  std::optional<Vec2> goal;
};

/// Makes these agents follow one chosen agent, such as a pet's owner. Their behaviours use it wherever they would have
/// used their goal, or the nearest agent of that agent's kind.
struct SetTarget {
  static constexpr std::string_view kType = "set_target";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kCheap};
  Selection who;
  AgentId target = kNoAgent;
};

struct SetState {
  static constexpr std::string_view kType = "set_state";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kCheap};
  Selection who;
  std::string state;
};

struct SetValue {
  static constexpr std::string_view kType = "set_value";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kCheap};
  AgentId agent = kNoAgent;  ///< kNoAgent stands for the world.
  std::string name;
  float value = 0;
};

struct SetTeam {
  static constexpr std::string_view kType = "set_team";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kCheap};
  Selection who;
  std::int64_t team = kNoTeam;
};

struct SetOwner {
  static constexpr std::string_view kType = "set_owner";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kCheap};
  Selection who;
  AgentId owner = kNoAgent;
};

/// Multiplies the top speed of NPCs or players, in place of any earlier scale.
struct SetSpeed {
  static constexpr std::string_view kType = "set_speed";
  static constexpr CommandTraits kTraits{Changes::kState, ScriptUse::kCheap};
  Selection who;
  float scale = 1;
};

// The rest edit the world's definition. Their `settings` are merged into the matching table of the scenario.

struct DefineKind {
  static constexpr std::string_view kType = "define_kind";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};
  std::string name;
  std::string like;
  Data settings;
};

/// A kind's list of behaviours or transitions, or that of one of its states.
struct RuleList {
  std::string kind;
  std::string state;
};

// The three commands on a list. `Rule` is Behavior or Transition.

template <typename Rule>
struct AddRule {
  static constexpr std::string_view kType = std::is_same_v<Rule, Behavior> ? "add_behavior" : "add_transition";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};

  RuleList list;
  Data settings;
  std::optional<std::int64_t> index;  ///< By default the rule comes last.
};

template <typename Rule>
struct ChangeRule {
  static constexpr std::string_view kType = std::is_same_v<Rule, Behavior> ? "change_behavior" : "change_transition";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};

  RuleList list;
  std::int64_t index = 0;
  Data settings;
};

template <typename Rule>
struct RemoveRule {
  static constexpr std::string_view kType = std::is_same_v<Rule, Behavior> ? "remove_behavior" : "remove_transition";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};

  RuleList list;
  std::int64_t index = 0;
};

using AddBehavior = AddRule<Behavior>;
using ChangeBehavior = ChangeRule<Behavior>;
using RemoveBehavior = RemoveRule<Behavior>;
using AddTransition = AddRule<Transition>;
using ChangeTransition = ChangeRule<Transition>;
using RemoveTransition = RemoveRule<Transition>;

/// Opens or closes the obstacle of that name. Bodies that the obstacle closes on are moved clear.
struct SetDoor {
  static constexpr std::string_view kType = "set_door";
  static constexpr CommandTraits kTraits{Changes::kStateAndScenario, ScriptUse::kCostly};
  std::string name;
  bool open = false;
};

struct AddObstacle {
  static constexpr std::string_view kType = "add_obstacle";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};
  ObstacleDefinition obstacle;
};

/// An obstacle, by exactly one of its name, its index in the definition, and its id.
struct WhichObstacle {
  std::string name;
  std::optional<std::int64_t> index;
  ObstacleId id = 0;
};

struct MoveObstacle {
  static constexpr std::string_view kType = "move_obstacle";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};
  WhichObstacle which;
  Vec2 by;
};

struct RemoveObstacle {
  static constexpr std::string_view kType = "remove_obstacle";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};
  WhichObstacle which;
};

struct DefinePath {
  static constexpr std::string_view kType = "define_path";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};
  std::string name;
  Data settings;
};

struct MovePath {
  static constexpr std::string_view kType = "move_path";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};
  std::string name;
  Vec2 by;
};

struct RemovePath {
  static constexpr std::string_view kType = "remove_path";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};
  std::string name;
};

struct DefineField {
  static constexpr std::string_view kType = "define_field";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};
  std::string name;
  Data settings;
};

struct MoveField {
  static constexpr std::string_view kType = "move_field";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};
  std::string name;
  Vec2 by;
};

struct RemoveField {
  static constexpr std::string_view kType = "remove_field";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kCostly};
  std::string name;
};

/// Takes on a whole scenario and keeps the agents. It is refused unless the scenario's world, spawns, zones and actions
/// are unchanged, and its kinds begin with the existing kinds.
struct Retune {
  static constexpr std::string_view kType = "retune";
  static constexpr CommandTraits kTraits{Changes::kDefinition, ScriptUse::kForbidden};
  Data scenario;
  /// For each of the scenario's obstacles in turn. An obstacle that keeps its id keeps its door's state. Without ids,
  /// all the obstacles count as new.
  std::vector<ObstacleId> obstacle_ids;
};

using Command =
    std::variant<Join, Rename, MovePlayer, Act, Spawn, Despawn, Teleport, Impulse, SetGoal, SetTarget, SetState,
                 SetValue, SetTeam, SetOwner, SetSpeed, DefineKind, AddBehavior, ChangeBehavior, RemoveBehavior,
                 AddTransition, ChangeTransition, RemoveTransition, SetDoor, AddObstacle, MoveObstacle, RemoveObstacle,
                 DefinePath, MovePath, RemovePath, DefineField, MoveField, RemoveField, Retune>;

CommandTraits traits_of(const Command& command);

struct Outcome {
  AgentId agent = kNoAgent;            ///< The agent that the command acted on, or the first that it made.
  std::optional<std::string> refusal;  ///< Why nothing was changed, starting with the field at fault.
};

/// The command of this type with these keys, as JSON, Lua and recordings give it. Throws DefinitionError.
Command read_command(std::string_view type, const Data& keys, const Places* places = nullptr);
/// The keys from which `read_command` would make this command.
Data keys_of(const Command& command);

}  // namespace drover
