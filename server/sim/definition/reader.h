// Reads a scenario's tables into definitions. Every function throws DefinitionError, and its result still needs
// `check`.
#pragma once

#include <functional>

#include "common/data/table_reader.h"
#include "server/sim/definition/definition.h"

namespace drover {

void read(const TableReader& table, PlayerSettings& player);
void read(const TableReader& table, KindDefinition& kind);
void read(const TableReader& table, Behavior& behavior);
void read(const TableReader& table, Transition& transition);
void read(const TableReader& table, SpawnDefinition& spawn);
void read(const TableReader& table, ObstacleDefinition& obstacle);
void read(const TableReader& table, PathDefinition& path);
void read(const TableReader& table, FieldDefinition& field);

/// Is given a definition in which only `world` is set and names a map. Fills in that map's tiles, shapes, places and
/// paths.
using MapLoader = std::function<void(Definition&)>;

/// Takes the map from a definition that has loaded it, and which must outlive the loader.
MapLoader map_of(const Definition& loaded);

Definition read_definition(const Data& scenario, const MapLoader& load_map);

}  // namespace drover
