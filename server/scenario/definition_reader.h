// The layout of a scenario file: which table holds what.
#pragma once

#include "server/scenario/toml.h"
#include "server/sim/definition/definition.h"

namespace drover {

/// Throws LineError. The result has yet to be checked.
Definition read_definition(const toml::table& root);

}  // namespace drover
