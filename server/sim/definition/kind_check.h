// The part of checking that is about kinds: their behaviours, states and values.
#pragma once

#include "server/sim/definition/names.h"

namespace drover {

void check_kind(KindDefinition& kind, const Names& names, const WorldSettings& world);

/// `owner` is the key of the table that declares the values.
void check_declared_values(std::vector<ValueDefinition>& values, const Names& names, const std::string& owner);

}  // namespace drover
