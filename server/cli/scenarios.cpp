#include "server/cli/scenarios.h"

#include <fmt/format.h>

#include "common/program/exit_status.h"
#include "server/scenario/built_in.h"
#include "server/scenario/scenario.h"

namespace drover {
namespace {

int show_scenarios(const std::string& name) {
  if (!name.empty()) {
    fmt::print("{}", load_scenario(name).text);
    return kExitSuccess;
  }
  // Top-level scenarios are listed first, and then those in folders.
  for (const bool nested : {false, true}) {
    for (const BuiltIn& scenario : built_in_scenarios()) {
      if (nested == (scenario.name.find('/') != std::string_view::npos))
        fmt::print("{:<27}{}\n", scenario.name, scenario.summary());
    }
  }
  return kExitSuccess;
}

}  // namespace

Subcommand::Action declare_scenarios(CommandLine& command) {
  const auto name = std::make_shared<std::string>();
  command.text("name", *name, "", "The one to print");
  return [name] { return show_scenarios(*name); };
}

}  // namespace drover
