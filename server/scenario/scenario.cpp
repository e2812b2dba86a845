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

}  // namespace

Scenario parse_scenario(std::string name, std::string text) {
  Scenario scenario{.name = std::move(name), .text = to_plain_utf8(std::move(text))};
  try {
    scenario.definition = read_definition(parse_toml(scenario.text));
    check(scenario.definition);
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
    const std::string hint = suggest(file_or_built_in, names);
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
