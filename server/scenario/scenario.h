// Scenario files: TOML in, a checked definition out.
#pragma once

#include <stdexcept>
#include <string>

#include "server/sim/world.h"

namespace drover {

inline constexpr std::int64_t kScenarioFormat = 1;
inline constexpr std::size_t kLargestScenario = std::size_t{64} << 20U;

/// Says where, what, and what to do: `horde.toml:14: kinds.wolf has no key "max_sped"; did you mean "max_speed"?`
class ScenarioError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Scenario {
  std::string name;  ///< What messages call it: its path, or a built-in's name.
  std::string text;  ///< UTF-8.
  Definition definition;
  std::vector<std::string> warnings;  ///< What is allowed, and may not be what was meant.
};

/// Both throw ScenarioError. A map is looked for beside `name`.
Scenario parse_scenario(std::string name, std::string text);
/// Reads the file of that name, or if there is none, the built-in scenario.
Scenario load_scenario(const std::string& file_or_built_in);

/// As World's constructor, but a fault is a ScenarioError with its file and line.
World make_world(const Scenario& scenario, Execution execution = {});

}  // namespace drover
