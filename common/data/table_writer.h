// Writes declared parameters as a table, which `TableReader` reads back.
#pragma once

#include "common/data/parameter.h"

namespace drover {

/// Null if the setting is unset.
Data to_data(const Parameter::Value& value);

/// A table of the parameters that are required, or that differ from their counterparts in `defaults`.
Data changed_values(const Parameters& given, const Parameters& defaults);

/// The same for any struct that has a function `parameters`.
template <typename Part>
Data changed_settings(Part part, Part defaults = {}) {
  return changed_values(parameters(part), parameters(defaults));
}

/// The width that is written for a box from `min` to `max`. Added to `min` it gives `max` back, if any float does, and
/// it has as few digits as possible.
float span_between(float min, float max);

}  // namespace drover
