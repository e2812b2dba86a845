// Checks settings against their declarations.
#pragma once

#include "server/sim/definition/names.h"

namespace drover {

/// Checks each value's range and resolves its references. `parent` is the key of the table that holds the settings.
void check_values(const Parameters& declared, const Names& names, const std::string& parent);

}  // namespace drover
