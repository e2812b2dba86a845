// The layout of a scenario: which table holds what. These throw DefinitionError, and their results have yet to be
// checked.
#pragma once

#include <functional>

#include "common/data/table_reader.h"
#include "server/sim/definition/definition.h"

namespace drover {

void read(const TableReader& table, PlayerSettings& player);
void read(const TableReader& table, KindDefinition& kind);
void read(const TableReader& table, Behavior& behavior);
void read(const TableReader& table, SpawnDefinition& spawn);
void read(const TableReader& table, ObstacleDefinition& obstacle);
void read(const TableReader& table, PathDefinition& path);
void read(const TableReader& table, FieldDefinition& field);

/// Given a definition with only its `world`, which names a map, fills in the tiles, shapes, places and paths of that.
using MapLoader = std::function<void(Definition&)>;

Definition read_definition(const Data& scenario, const MapLoader& load_map);

}  // namespace drover
