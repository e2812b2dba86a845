// Everything that changes a world from outside. A command is applied between ticks, wholly or not at all.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "server/sim/definition/definition.h"
#include "server/sim/definition/ids.h"

namespace drover {

/// Some agents, named in exactly one of three ways.
struct Selection {
  AgentId agent = kNoAgent;
  std::vector<AgentId> agents;
  std::string kind;
};

/// Adds a player at the players' spawn.
struct Join {
  static constexpr std::string_view kType = "join";
  std::string name;
};

/// Moves a player toward `wanted`, as far as speed and walls allow.
struct MovePlayer {
  static constexpr std::string_view kType = "move";
  AgentId player = kNoAgent;
  Vec2 wanted;
};

/// Changes nothing by itself. It becomes an event, for a game's rules.
struct Act {
  static constexpr std::string_view kType = "act";
  AgentId player = kNoAgent;
  std::string action;
  Vec2 aim;
};

struct Spawn {
  static constexpr std::string_view kType = "spawn";
  SpawnDefinition agents;
};

/// Removes agents, which for a player is leaving.
struct Despawn {
  static constexpr std::string_view kType = "despawn";
  Selection who;
};

/// Moves an agent or a player to the clear place nearest to `to`.
struct Teleport {
  static constexpr std::string_view kType = "teleport";
  AgentId agent = kNoAgent;
  Vec2 to;
};

/// Knocks an NPC. Its velocity changes by `impulse / mass`, past `max_speed` if need be, and the change then fades.
struct Impulse {
  static constexpr std::string_view kType = "impulse";
  AgentId agent = kNoAgent;
  Vec2 impulse;
};

struct SetGoal {
  static constexpr std::string_view kType = "set_goal";
  Selection who;
  std::optional<Vec2> goal;
};

/// Has agents take one particular agent for their goal, and for the nearest of its kind.
struct SetTarget {
  static constexpr std::string_view kType = "set_target";
  Selection who;
  AgentId target = kNoAgent;
};

struct SetState {
  static constexpr std::string_view kType = "set_state";
  Selection who;
  std::string state;
};

struct SetValue {
  static constexpr std::string_view kType = "set_value";
  AgentId agent = kNoAgent;  ///< Nobody stands for the world.
  std::string name;
  float value = 0;
};

// The rest edit the world's definition. Their `settings` are merged into the matching table of the scenario.

struct DefineKind {
  static constexpr std::string_view kType = "define_kind";
  std::string name;
  std::string like;
  Data settings;
};

/// A kind's list of behaviours, or that of one of its states.
struct BehaviorList {
  std::string kind;
  std::string state;
};

struct AddBehavior {
  static constexpr std::string_view kType = "add_behavior";
  BehaviorList list;
  Data settings;
};

struct ChangeBehavior {
  static constexpr std::string_view kType = "change_behavior";
  BehaviorList list;
  std::int64_t index = 0;
  Data settings;
};

struct RemoveBehavior {
  static constexpr std::string_view kType = "remove_behavior";
  BehaviorList list;
  std::int64_t index = 0;
};

/// Opens or closes the obstacle of that name. Bodies that it closes on are moved clear.
struct SetDoor {
  static constexpr std::string_view kType = "set_door";
  std::string name;
  bool open = false;
};

struct AddObstacle {
  static constexpr std::string_view kType = "add_obstacle";
  ObstacleDefinition obstacle;
};

/// An obstacle, by its name or else its place in the definition.
struct WhichObstacle {
  std::string name;
  std::optional<std::int64_t> index;
};

struct MoveObstacle {
  static constexpr std::string_view kType = "move_obstacle";
  WhichObstacle which;
  Vec2 by;
};

struct RemoveObstacle {
  static constexpr std::string_view kType = "remove_obstacle";
  WhichObstacle which;
};

struct DefinePath {
  static constexpr std::string_view kType = "define_path";
  std::string name;
  Data settings;
};

struct MovePath {
  static constexpr std::string_view kType = "move_path";
  std::string name;
  Vec2 by;
};

struct RemovePath {
  static constexpr std::string_view kType = "remove_path";
  std::string name;
};

struct DefineField {
  static constexpr std::string_view kType = "define_field";
  std::string name;
  Data settings;
};

struct MoveField {
  static constexpr std::string_view kType = "move_field";
  std::string name;
  Vec2 by;
};

struct RemoveField {
  static constexpr std::string_view kType = "remove_field";
  std::string name;
};

/// Takes on a whole scenario and keeps the agents. It is refused unless its world, spawns, zones and actions are as
/// they were, and its kinds begin with those that there are.
struct Retune {
  static constexpr std::string_view kType = "retune";
  Data scenario;
};

using Command =
    std::variant<Join, MovePlayer, Act, Spawn, Despawn, Teleport, Impulse, SetGoal, SetTarget, SetState, SetValue,
                 DefineKind, AddBehavior, ChangeBehavior, RemoveBehavior, SetDoor, AddObstacle, MoveObstacle,
                 RemoveObstacle, DefinePath, MovePath, RemovePath, DefineField, MoveField, RemoveField, Retune>;

struct Outcome {
  AgentId agent = kNoAgent;            ///< The one that the command acted on, or the first that it made.
  std::optional<std::string> refusal;  ///< Why nothing was changed, starting with the field at fault.
};

/// The command of this type with these keys, as JSON, Lua and recordings give it. Throws DefinitionError.
Command read_command(std::string_view type, const Data& keys, const Places* places = nullptr);
/// The reverse.
Data keys_of(const Command& command);

}  // namespace drover
