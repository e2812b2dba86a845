// The state of doors, and the system that works their timers.
#pragma once

#include "server/sim/core/declared_fields.h"
#include "server/sim/core/tables.h"

namespace drover {

/// Every obstacle has a door state, although only a named or timed obstacle can change it.
struct DoorState {
  bool open = false;
  std::uint64_t moved_tick = 0;  ///< When the obstacle last opened, closed or was edited. Its timer runs from then.

  DROVER_FIELDS(saved(open, moved_tick))
};

/// The indices of the obstacles whose timers have run out, and which must now open or close.
std::vector<std::size_t> find_due_doors(const Tables& tables, std::span<const DoorState> doors, std::uint64_t tick);

}  // namespace drover
