// A behaviour as a definition holds it: its settings, and the traits that the checks and the tables read.
//
// Each behaviour is a struct in systems/steering/behaviors. This layer knows those structs only through
// `BehaviorModel`.
#pragma once

#include <memory>
#include <type_traits>

#include "server/sim/definition/ranges.h"

namespace drover {

/// How far and how widely an agent looks.
struct Sight {
  float radius = kUnlimited;
  float angle_deg = 360;

  friend bool operator==(const Sight&, const Sight&) = default;
};

/// The base of the behaviours and transitions that look for a target.
struct Targeted {
  Target target;
  Sight sight;

  /// The keys `target`, `radius` and `angle`, followed by `more`.
  Parameters target_parameters(std::string_view target_help, const Parameters& more = {});
  /// For a behaviour that needs its target's heading: throws DefinitionError if the target is a place.
  void require_agent_target(const std::string& key) const;
};

/// The base of the behaviours that sum over the neighbours in sight.
struct NeighborRule {
  Sight sight{.radius = 5};
  std::vector<Reference> of;  ///< The kinds that count. If it is empty, the behaviour's default applies.

  /// The keys `radius`, `angle` and `of`, followed by `more`.
  Parameters neighbor_parameters(std::string_view of_help, const Parameters& more = {});
};

/// The base of a behaviour for which the planner finds routes.
struct Navigation : Targeted {
  float stop_distance = 0;
  float crowd_cost = 0;
};

// Settings that several behaviours have.
Parameter prediction_parameter(float& seconds);
Parameter stop_distance_parameter(float& metres);

/// Where a behaviour takes an agent. With any destination but `kNone`, the agent can be reported stuck.
enum class Destination : std::uint8_t {
  kNone,
  kOngoing,  ///< To a place that keeps changing, so the `arrives` transition ignores the behaviour.
  kTarget,   ///< To its `target`. The agent counts as hunting that target, and arrives on reaching it.
  kOwn,      ///< To a place that the behaviour's own `distance_to_arrival` measures.
};

/// The component in which a behaviour remembers something. An agent has one of each, so behaviours that act together
/// cannot share one.
enum class Memory : std::uint8_t { kNone, kPathProgress, kLeader, kNavigator };

/// The sums that one pass over the neighbours can make.
enum class NeighborSum : std::uint8_t {
  kAway,    ///< Of inverse-square pushes. By default every kind counts; in the other two sums, only the agent's own.
  kFlow,    ///< Of velocities.
  kCenter,  ///< Of offsets and velocities.
};

/// A member with no default, so that an initialiser which leaves it out does not compile.
template <typename Value>
struct Required {
  constexpr Required(Value given) : value(given) {}
  constexpr operator Value() const { return value; }

  Value value;
};

/// What the rest of the simulation must know about a type of behaviour. The targets, paths and fields that a behaviour
/// uses are not listed here, because they are found from its parameters.
struct BehaviorTraits {  // NOLINT(cppcoreguidelines-pro-type-member-init): a Required member cannot be left out
  Required<Destination> destination;
  Required<Memory> memory;
  /// Whether the behaviour brakes for a stop or a turn by itself, so that `avoid_obstacles` can ignore the walls beyond
  /// that point. If so, the behaviour defines `distance_to_stop`.
  Required<bool> brakes;
  /// Set exactly if the behaviour is a `NeighborRule`, which is checked when compiling.
  std::optional<NeighborSum> sum;
  /// Whether the behaviour calls `SteeringBatch::detour`, for which its kind needs a navigation grid.
  bool detours = false;
};

/// The interface to the settings of any type of behaviour.
class BehaviorModel {
 public:
  virtual ~BehaviorModel() = default;

  [[nodiscard]] virtual std::unique_ptr<BehaviorModel> clone() const = 0;
  [[nodiscard]] virtual std::string_view type() const = 0;
  [[nodiscard]] virtual BehaviorTraits traits() const = 0;
  virtual Parameters parameters() = 0;
  /// Throws DefinitionError about `key` for a fault that the parameters' ranges do not catch. `kind` is the name of the
  /// kind that has the behaviour.
  virtual void check(const std::string& kind, const std::string& key) const = 0;
};

/// One behaviour's type and settings, as a value.
class BehaviorRule {
 public:
  BehaviorRule();
  explicit BehaviorRule(std::unique_ptr<BehaviorModel> model);

  /// From a behaviour's struct, as in `BehaviorRule(Wander{.pace = 0.5F})`.
  template <typename Rule>
    requires std::is_same_v<decltype(Rule::kTraits), const BehaviorTraits>
  BehaviorRule(Rule rule) : BehaviorRule(of_type(Rule::kType)) {
    dynamic_cast<Rule&>(*model_) = std::move(rule);
  }

  /// A rule with default settings. Throws std::invalid_argument if no behaviour has that type.
  static BehaviorRule of_type(std::string_view type);

  BehaviorRule(const BehaviorRule& other);
  BehaviorRule(BehaviorRule&& other) noexcept;
  BehaviorRule& operator=(const BehaviorRule& other);
  BehaviorRule& operator=(BehaviorRule&& other) noexcept;
  ~BehaviorRule();

  [[nodiscard]] std::string_view type() const { return model_->type(); }
  [[nodiscard]] BehaviorTraits traits() const { return model_->traits(); }
  [[nodiscard]] const BehaviorModel& model() const { return *model_; }
  Parameters parameters() { return model_->parameters(); }

  /// The settings, if the behaviour's struct is `Settings` or derives from it. Otherwise null.
  template <typename Settings>
  [[nodiscard]] const Settings* as() const {
    return dynamic_cast<const Settings*>(model_.get());
  }
  template <typename Settings>
  [[nodiscard]] Settings* as() {
    return dynamic_cast<Settings*>(model_.get());
  }

  bool operator==(const BehaviorRule& other) const;

 private:
  std::unique_ptr<BehaviorModel> model_;
};

inline std::string_view type_name(const BehaviorRule& rule) { return rule.type(); }

/// A rule of every type, with default settings, in the order of the manual. systems/steering/behavior_types.cpp defines
/// this function.
const std::vector<BehaviorRule>& behavior_types();

struct Behavior {
  using Rule = BehaviorRule;

  Rule rule;
  float weight = 1;
  bool enabled = true;

  [[nodiscard]] std::string_view type() const { return rule.type(); }
  [[nodiscard]] bool acts() const { return enabled && weight > 0; }

  friend bool operator==(const Behavior&, const Behavior&) = default;
};

/// The rule's own settings, and then `weight` and `enabled`.
Parameters parameters(Behavior& behavior);

}  // namespace drover
