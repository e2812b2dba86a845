// The layout of a scenario file: which table holds what.
#pragma once

#include <filesystem>

#include "server/scenario/toml.h"
#include "server/sim/definition/definition.h"

namespace drover {

/// Throws LineError. The result has yet to be checked.
/// A map is looked for from `folder`, and what is doubtful about it goes in `warnings`.
Definition read_definition(const toml::table& root, const std::filesystem::path& folder,
                           std::vector<std::string>& warnings);

}  // namespace drover
