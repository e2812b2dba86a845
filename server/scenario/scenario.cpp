#include "server/scenario/scenario.h"

#include "server/scenario/built_in.h"
#include "server/scenario/definition_reader.h"
#include "server/scenario/text_file.h"
#include "server/sim/definition/check.h"

namespace drover {
namespace {

[[noreturn]] void fail(const Scenario& scenario, std::uint32_t line, const char* message) {
  throw ScenarioError(scenario.name + ":" + std::to_string(std::max(line, 1U)) + ": " + message);
}

/// Parses the text again, which spares a good scenario from keeping the line of every key.
[[noreturn]] void fail(const Scenario& scenario, const DefinitionError& error) {
  fail(scenario, line_of(parse_toml(scenario.text), error.key()), error.what());
}

void warn_of_missing_goals(Scenario& scenario) {
  std::vector<bool> has_goal(scenario.definition.kinds.size() + 1, false);
  std::vector<bool> spawned = has_goal;
  for (const SpawnDefinition& spawn : scenario.definition.spawns) {
    spawned[spawn.kind.index] = true;
    if (spawn.goal) has_goal[spawn.kind.index] = true;
  }
  for (std::size_t i = 0; i < scenario.definition.kinds.size(); ++i) {
    KindDefinition& kind = scenario.definition.kinds[i];
    const auto wants_goal = [](Behavior& behavior) {
      return std::ranges::any_of(parameters(behavior), [](const Parameter& parameter) {
        return std::holds_alternative<Target*>(parameter.value) &&
               std::get<Target*>(parameter.value)->is == Target::Is::kGoal;
      });
    };
    if (spawned[i + 1] && !has_goal[i + 1] && std::ranges::any_of(kind.behaviors, wants_goal)) {
      scenario.warnings.push_back("kinds." + kind.name +
                                  R"( has the target "goal", and none of its spawns has a goal)");
    }
  }
}

}  // namespace

Scenario parse_scenario(std::string name, std::string text) {
  Scenario scenario{.name = std::move(name), .text = to_plain_utf8(std::move(text))};
  try {
    scenario.definition = read_definition(parse_toml(scenario.text), std::filesystem::path(scenario.name).parent_path(),
                                          scenario.warnings);
    check(scenario.definition);
    warn_of_missing_goals(scenario);
  } catch (const LineError& error) {
    fail(scenario, error.line(), error.what());
  } catch (const DefinitionError& error) {
    fail(scenario, error);
  }
  return scenario;
}

Scenario load_scenario(const std::string& file_or_built_in) {
  std::error_code ignored;
  const std::filesystem::file_type type = std::filesystem::status(file_or_built_in, ignored).type();
  const bool missing = type == std::filesystem::file_type::not_found;
  std::vector<std::string_view> names;
  for (const BuiltIn& built_in : built_in_scenarios()) {
    if (same_word(built_in.name, file_or_built_in) && (missing || type == std::filesystem::file_type::directory)) {
      return parse_scenario(std::string(built_in.name), std::string(built_in.text));
    }
    names.push_back(built_in.name);
  }
  if (missing) {
    const std::string in_gallery = "behaviors/" + file_or_built_in;
    const std::string hint = suggest(std::ranges::count(names, in_gallery) > 0 ? in_gallery : file_or_built_in, names);
    throw ScenarioError(file_or_built_in + ": no such file or built-in scenario; " +
                        (hint.ends_with('?') ? hint : "`drover-server scenarios` lists the built-in ones"));
  }
  return parse_scenario(file_or_built_in, read_file(file_or_built_in, kLargestScenario));
}

World make_world(const Scenario& scenario, Execution execution) {
  try {
    return World(scenario.definition, std::move(execution));
  } catch (const DefinitionError& error) {
    fail(scenario, error);
  }
}

}  // namespace drover
