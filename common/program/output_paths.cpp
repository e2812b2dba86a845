#include "server/cli/output_paths.h"

#include <fmt/format.h>

#include <filesystem>

#include "common/program/exit_status.h"

namespace drover {

void check_distinct(const std::string& output, const std::string& other, std::string_view names) {
  std::error_code ignored;
  if (!output.empty() && (output == other || std::filesystem::equivalent(output, other, ignored)))
    throw UsageError(fmt::format("{} are the same file, {}; one would overwrite the other", names, output));
}

void check_plot_name(const std::string& plot, const std::string& input) {
  check_distinct(plot, input, "the input and --plot");
  for (const std::string_view ending : {".png", ".jpg", ".pdf"}) {
    if (plot.ends_with(ending)) throw UsageError("--plot writes SVG; name the file .svg");
  }
}

}  // namespace drover
