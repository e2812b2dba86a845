// The CSV trace of a simulation.
#pragma once

#include <string>
#include <string_view>

#include "server/sim/world.h"

namespace drover {

inline constexpr std::string_view kTraceHeader = "tick,id,kind,x,y,vx,vy,heading\n";

/// Passes `write` the rows for the world's present tick, in order of id, a block at a time.
void trace_tick(const World& world, const std::function<void(std::string_view)>& write);

/// Quoted as CSV needs, and never to be taken for a formula by a spreadsheet.
std::string csv_field(std::string_view text);

}  // namespace drover
