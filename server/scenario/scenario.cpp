#include "server/scenario/scenario.h"

#include "server/scenario/built_in.h"
#include "server/scenario/lua_modules.h"
#include "server/scenario/maps/level.h"
#include "server/scenario/syntax.h"
#include "server/scenario/text_file.h"
#include "server/scenario/toml.h"
#include "server/sim/definition/check.h"
#include "server/sim/definition/reader.h"

namespace drover {
namespace {

[[noreturn]] void fail(const Scenario& scenario, std::uint32_t line, const char* message) {
  throw ScenarioError(scenario.name + ":" + std::to_string(std::max(line, 1U)) + ": " + message);
}

/// Parses the text again, which spares a good scenario from keeping the line of every key.
[[noreturn]] void fail(const Scenario& scenario, const DefinitionError& error) {
  fail(scenario, line_of(scenario.text, error.key()), error.what());
}

std::filesystem::path beside(const Scenario& scenario, const std::string& file) {
  return path_from(std::filesystem::path(scenario.name).parent_path(), file);
}

void load_map(Scenario& scenario, Files& files, Definition& definition) {
  const WorldSettings& world = definition.world;
  try {
    const LevelOptions options{world.cell_size, world.collision_layer, world.solid_layers, world.top_tile_decides,
                               world.level};
    Level level = load_level(beside(scenario, world.map), options, files);
    if (std::max(level.tiles.size().x, level.tiles.size().y) > kMaxWorldSide)
      throw ScenarioError("at this cell_size it is wider than the limit of 4096 m");
    for (const std::string& warning : level.warnings.lines()) scenario.warnings.push_back(world.map + ": " + warning);
    definition.tiles = std::make_shared<const TileMap>(std::move(level.tiles));
    definition.map_shapes = std::move(level.shapes);
    definition.places = std::make_shared<const Places>(std::move(level.places));
    definition.paths = std::move(level.paths);
  } catch (const ScenarioError& error) {
    throw DefinitionError("world.map", std::string("cannot be used: ") + error.what());
  }
}

void load_script(Scenario& scenario, Files& files) {
  try {
    scenario.script = to_lua_source(files.read(script_name(scenario), kMaxScriptBytes));
    scenario.modules =
        read_modules(scenario.script, script_name(scenario), std::filesystem::path(scenario.name).parent_path(), files);
  } catch (const ScenarioError& error) {
    throw DefinitionError("rules", std::string("cannot be used: ") + error.what(),
                          parse_toml(scenario.text).find("rules") != nullptr ? "rules" : "world.rules");
  }
}

bool is_toml(const std::filesystem::path& file) { return same_word(file.extension().string(), ".toml"); }

const BuiltIn* find_built_in(const std::string& name) {
  const std::span<const BuiltIn> all = built_in_scenarios();
  const auto found = std::ranges::find_if(all, [&](const BuiltIn& one) { return same_word(one.name, name); });
  return found != all.end() ? &*found : nullptr;
}

Scenario parse_file(std::string name, std::string text, Files files) {
  Scenario scenario = parse_scenario(std::move(name), std::move(text), std::move(files));
  scenario.is_file = true;
  return scenario;
}

/// It uses the built-in map and script, whatever files of those names lie about.
Scenario parse_built_in(const BuiltIn& built_in) {
  return parse_scenario(std::string(built_in.name), std::string(built_in.text), Files::from({}));
}

[[noreturn]] void fail_to_find(const std::string& name, const std::vector<std::string>& known) {
  const std::vector<std::string_view> names(known.begin(), known.end());
  const std::string in_gallery = "behaviors/" + name;
  const std::string hint = suggest(std::ranges::count(names, in_gallery) > 0 ? in_gallery : name, names);
  throw ScenarioError(name + ": no such file or built-in scenario; " +
                      (hint.ends_with('?') ? hint : "`drover-server scenarios` lists the built-in ones"));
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

Scenario parse_scenario(std::string name, std::string text, Files files) {
  Scenario scenario{.name = std::move(name), .text = with_plain_spaces(to_plain_utf8(std::move(text)), Syntax::kToml)};
  try {
    scenario.definition = read_definition(parse_toml(scenario.text),
                                          [&](Definition& definition) { load_map(scenario, files, definition); });
    check(scenario.definition);
    if (scenario.definition.world.rules.empty()) {
      warn_of_missing_goals(scenario);  // a script can give goals
    } else {
      load_script(scenario, files);
    }
    scenario.files = files.take_bundle();
  } catch (const LineError& error) {
    fail(scenario, error.line(), error.what());
  } catch (const DefinitionError& error) {
    fail(scenario, error);
  }
  return scenario;
}

Scenario load_scenario(const std::string& file_or_built_in, const Files::Observer& observer) {
  if (observer) observer(file_or_built_in);
  std::error_code ignored;
  const std::filesystem::file_type type = std::filesystem::status(file_or_built_in, ignored).type();
  const bool missing = type == std::filesystem::file_type::not_found;
  const BuiltIn* built_in = find_built_in(file_or_built_in);
  if (built_in != nullptr && (missing || type == std::filesystem::file_type::directory))
    return parse_built_in(*built_in);
  if (missing) fail_to_find(file_or_built_in, scenarios_within({}));
  return parse_file(file_or_built_in, read_file(file_or_built_in, kMaxScenarioBytes), Files(observer));
}

Scenario load_scenario_within(const std::filesystem::path& folder, const std::string& name,
                              const Files::Observer& observer) {
  const std::filesystem::path file = path_from(folder, name);
  Files files = Files::confined_to(folder, observer);
  if (const std::string* text = is_toml(file) ? files.find(file, kMaxScenarioBytes) : nullptr)
    return parse_file(file.string(), *text, Files::confined_to(folder, observer));
  if (const BuiltIn* built_in = find_built_in(name)) return parse_built_in(*built_in);
  fail_to_find(name, scenarios_within(folder));
}

std::vector<std::string> scenarios_within(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder, error), end; !error && file != end; file.increment(error)) {
    if (is_toml(file->path())) names.push_back(file->path().filename().string());
  }
  std::ranges::sort(names);
  for (const bool nested : {false, true}) {
    for (const BuiltIn& built_in : built_in_scenarios()) {
      if (nested == (built_in.name.find('/') != std::string_view::npos)) names.emplace_back(built_in.name);
    }
  }
  return names;
}

std::vector<std::string> source_files(const Scenario& scenario) {
  if (!scenario.is_file) return {};
  std::vector<std::string> files{scenario.name};
  for (const auto& [file, bytes] : scenario.files) files.push_back(file);
  return files;
}

std::string script_name(const Scenario& scenario) { return beside(scenario, scenario.definition.world.rules).string(); }

World make_world(const Scenario& scenario, Execution execution) {
  try {
    return World(scenario.definition, std::move(execution));
  } catch (const DefinitionError& error) {
    fail(scenario, error);
  }
}

}  // namespace drover
