// The reverse of reader.h. Defaults are left out, and what is written reads back to the same bits.
#pragma once

#include "server/sim/definition/definition.h"

namespace drover {

/// Null if it is not set.
Data to_data(const Parameter::Value& value);

/// A table of the parameters that are required, or differ from those of `plain`.
template <typename Part>
Data changed_settings(Part part, Part plain = {}) {
  const Parameters given = parameters(part);
  const Parameters defaults = parameters(plain);
  Data table{Data::Table{}};
  for (std::size_t i = 0; i < given.size(); ++i) {
    Data value = to_data(given[i].value);
    if (!value.is_null() && (given[i].required || value != to_data(defaults[i].value)))
      table.add(given[i].key, std::move(value));
  }
  return table;
}

Data to_data(const PlayerSettings& player);
Data to_data(const KindDefinition& kind);
Data to_data(const Behavior& behavior);
Data to_data(const SpawnDefinition& spawn);
Data to_data(const ObstacleDefinition& obstacle);
Data to_data(const PathDefinition& path);
Data to_data(const FieldDefinition& field);
Data to_data(const Definition& definition);

}  // namespace drover
