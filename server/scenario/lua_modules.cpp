#include "server/scenario/lua_modules.h"

#include <algorithm>

#include "server/scenario/syntax.h"
#include "server/scenario/text_file.h"

namespace drover {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxModules = 1024;

/// From `require "a"`, `require("a")` and `pcall(require, "a")`.
std::vector<std::string> required_names(std::string_view source) {
  constexpr std::string_view kWord = "require";
  std::vector<std::string> names;
  for (std::size_t at = 0; at < source.size();) {
    if (!source.substr(at).starts_with(kWord)) {
      at = std::max(skip_string_or_comment(source, at, Syntax::kLua), at + 1);
      continue;
    }
    at = source.find_first_not_of("(, \t\n", at + kWord.size());
    if (at == std::string_view::npos || (source[at] != '"' && source[at] != '\'')) continue;
    const std::size_t end = skip_string_or_comment(source, at, Syntax::kLua);
    if (end >= at + 2) names.emplace_back(source.substr(at + 1, end - at - 2));
  }
  return names;
}

/// Dots part folders, so a name cannot climb out of one.
std::optional<fs::path> relative_path_of(std::string name) {
  constexpr std::size_t kMaxNameBytes = 200;
  std::ranges::replace(name, '.', '/');
  const bool is_usable = !name.empty() && name.size() <= kMaxNameBytes && !name.starts_with('/') &&
                         !name.ends_with('/') && name.find("//") == std::string::npos &&
                         name.find('\\') == std::string::npos;
  return is_usable ? std::optional<fs::path>(name) : std::nullopt;
}

std::optional<ScriptModule> read_module(const fs::path& relative, const fs::path& script_file, const fs::path& folder,
                                        Files& files) {
  for (const fs::path& base : {folder, script_file.parent_path()}) {
    for (const fs::path& file : {base / (relative.string() + ".lua"), base / relative / "init.lua"}) {
      if (const std::string* bytes = files.find_within(folder, file, kMaxScriptBytes))
        return ScriptModule{file.string(), to_lua_source(*bytes)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::string to_lua_source(std::string bytes) {
  return with_plain_spaces(to_plain_utf8(std::move(bytes)), Syntax::kLua);
}

ScriptModules read_modules(std::string_view script, const fs::path& script_file, const fs::path& folder, Files& files) {
  ScriptModules modules;
  std::set<std::string> seen;
  std::vector<std::string> wanted = required_names(script);
  while (!wanted.empty()) {
    const std::string name = std::move(wanted.back());
    wanted.pop_back();
    const std::optional<fs::path> relative = relative_path_of(name);
    if (!relative || !seen.insert(name).second) continue;
    if (seen.size() > kMaxModules) throw ScenarioError("it requires more than the limit of 1024 modules");
    std::optional<ScriptModule> found = read_module(*relative, script_file, folder, files);
    if (!found) continue;
    std::ranges::move(required_names(found->text), std::back_inserter(wanted));
    modules.emplace(name, std::move(*found));
  }
  return modules;
}

}  // namespace drover
