// Checks of the files that a subcommand is asked to write. Both throw UsageError, and accept an empty name.
#pragma once

#include <string>
#include <string_view>

namespace drover {

/// Refuses an `output` that is the same file as `other`. `names` is what the error calls the two.
void check_distinct(const std::string& output, const std::string& other, std::string_view names);
/// Refuses a `plot` that would overwrite `input`, or whose name promises another format than SVG.
void check_plot_name(const std::string& plot, const std::string& input);

}  // namespace drover
