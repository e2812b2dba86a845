// Writes a definition as a scenario's tables, which reader.h reads back to the same values. Defaults are left out.
#pragma once

#include "common/data/table_writer.h"
#include "server/sim/definition/definition.h"

namespace drover {

Data to_data(const PlayerSettings& player);
Data to_data(const KindDefinition& kind);
Data to_data(const Behavior& behavior);
Data to_data(const Transition& transition);
Data to_data(const SpawnDefinition& spawn);
Data to_data(const ObstacleDefinition& obstacle);
Data to_data(const PathDefinition& path);
Data to_data(const FieldDefinition& field);
Data to_data(const Definition& definition);

}  // namespace drover
