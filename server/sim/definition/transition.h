// The settings of each transition between states. systems/state_machine tests them.
#pragma once

#include "server/sim/definition/behavior.h"

namespace drover {

struct Sees : Targeted {
  static constexpr std::string_view kType = "sees";

  float seconds = 0;
};

struct Loses : Targeted {
  static constexpr std::string_view kType = "loses";
  float seconds = 2;
};

/// The base of the transitions that compare a distance.
struct DistanceTest {
  Target target;
  float distance = 0;
};

struct Near : DistanceTest {
  static constexpr std::string_view kType = "near";
};

struct Far : DistanceTest {
  static constexpr std::string_view kType = "far";
};

struct Strays {
  static constexpr std::string_view kType = "strays";
  float distance = 0;
};

struct After {
  static constexpr std::string_view kType = "after";
  float seconds = 0;
};

struct Arrives {
  static constexpr std::string_view kType = "arrives";
  float distance = 0.5F;
};

struct IsStuck {
  static constexpr std::string_view kType = "stuck";
};

struct Touches {
  static constexpr std::string_view kType = "contact";
};

/// The base of the transitions that compare a value.
struct ValueTest {
  enum class Of : std::uint8_t { kSelf, kWorld };
  std::string value;
  Of of = Of::kSelf;
  float threshold = 0;
  std::uint32_t index = 0;  ///< The value's index, which `check` fills in.
};

struct Below : ValueTest {
  static constexpr std::string_view kType = "below";
};

struct Above : ValueTest {
  static constexpr std::string_view kType = "above";
};

struct Transition {
  using Rule = std::variant<Sees, Loses, Near, Far, Strays, After, Arrives, IsStuck, Touches, Below, Above>;

  Rule rule;
  std::string to;
  std::uint8_t to_index = 0;  ///< The index of the state `to`, which `check` fills in.

  bool operator==(const Transition& other) const;
};

/// The rule's own settings, and then `to`.
Parameters parameters(Transition& transition);

/// What a `sees` or a `loses` transition watches. Null for any other.
const Targeted* watch_of(const Transition& transition);

/// Whether the transition is a `sees` that needs its target in sight for some time.
bool is_timed_sighting(const Transition& transition);

/// For a person: "player", "enemy or wolf", "home".
std::string summary_of(const Target& target);

/// For a person: "sees player", "after 6 s", "health below 1".
std::string summary_of(const Transition& transition);

}  // namespace drover
