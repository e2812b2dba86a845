// The nodes at which a search for a destination ends.
#pragma once

#include "server/sim/systems/navigation/nav_grid.h"

namespace drover {

/// The open node for a destination. A destination inside a solid has none.
std::optional<Node> goal_node(const NavGrid& grid, const Arena& arena, Vec2 destination);

/// For a destination that has no node: open nodes round it, on each side where the solid is not much thicker than at
/// its thinnest. So the middle of a house is met at any wall, and a place just inside one wall only at that wall.
std::vector<Node> stand_ins(const NavGrid& grid, const Arena& arena, Vec2 destination);

}  // namespace drover
