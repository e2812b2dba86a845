// Options that several subcommands declare alike.
#pragma once

#include <cstdint>
#include <string>

#include "common/program/command_line.h"
#include "server/scenario/maps/level.h"

namespace drover {

/// The positional argument `scenario`. It is required unless `scenario` already holds a default.
void declare_scenario_argument(CommandLine& command, std::string& scenario);
/// The positional argument `map`, and the options that say how to read it.
void declare_map_options(CommandLine& command, std::string& map, LevelOptions& level);
/// Throws UsageError if the name of a `--plot` promises another format than SVG.
void check_plot_name(const std::string& plot);
/// `--threads`, whose default is the number of cores that the process may use.
void declare_threads_option(CommandLine& command, std::int64_t& threads);

}  // namespace drover
