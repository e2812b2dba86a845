// Scenario files: TOML in, a checked definition out.
#pragma once

#include <stdexcept>
#include <string>

#include "server/scenario/files.h"
#include "server/sim/definition/script_modules.h"
#include "server/sim/world.h"

namespace drover {

inline constexpr std::size_t kMaxScriptBytes = std::size_t{4} << 20U;
inline constexpr std::size_t kMaxScenarioBytes = std::size_t{64} << 20U;

/// Says where, what, and what to do: `horde.toml:14: kinds.wolf has no key "max_sped"; did you mean "max_speed"?`
class ScenarioError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What admins have changed in a scenario since it was loaded.
struct ScenarioTuning {
  std::shared_ptr<const Definition> original;
  std::uint64_t id = 0;  ///< Tells this tuning from any that another load, or another run of the server, has had.
  std::uint64_t original_digest = 0;
  std::uint64_t digest = 0;  ///< Of the tuned definition.

  [[nodiscard]] bool changes_anything() const { return digest != original_digest; }
};

struct Scenario {
  std::string name;  ///< The name in messages: the file's path, or a built-in's name.
  std::string text;  ///< UTF-8.
  bool is_file = false;
  Definition definition;
  std::string script;  ///< The text of the rules script, if the scenario has one.
  ScriptModules modules;
  Files::Bundle files;                ///< Every file that the scenario names, as it was read.
  std::vector<std::string> warnings;  ///< Settings that are allowed, but may be mistakes.
  ScenarioTuning tuning;              ///< Its `original` is null if the scenario has not been tuned.
};

/// The functions that load a scenario throw ScenarioError. They look for its map and script beside `name`.
Scenario parse_scenario(std::string name, std::string text, Files files = {});
/// Reads the file of that name, or if there is none, the built-in scenario.
Scenario load_scenario(const std::string& file_or_built_in, const Files::Observer& observer = {});

/// For a name that came over the network: a TOML file within `folder`, which may be empty, or else a built-in.
Scenario load_scenario_within(const std::filesystem::path& folder, const std::string& name,
                              const Files::Observer& observer = {});
/// The names that `load_scenario_within` accepts for `folder`.
std::vector<std::string> scenarios_within(const std::filesystem::path& folder);

/// The paths of the scenario's file and of the files that it names. A built-in scenario has none.
std::vector<std::string> source_files(const Scenario& scenario);

/// The name of the scenario's script in messages.
std::string script_name(const Scenario& scenario);

/// Like World's constructor, but throws a ScenarioError that gives the file and the line.
World make_world(const Scenario& scenario, Execution execution = {});

}  // namespace drover
