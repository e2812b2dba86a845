#include "server/sim/core/components.h"

namespace drover {
namespace {

struct SlotResetter {
  Slot slot;

  void saved(auto&... columns) const { (columns.reset(slot), ...); }
};

}  // namespace

void Components::reset(Slot slot) {
  const SlotResetter resetter{slot};
  visit_fields(resetter);
}

void Components::enable_blackboards(const Agents& agents, std::uint64_t tick) {
  if (blackboards.is_on()) return;
  blackboards = SlotColumn<Blackboard>(1, agents.slots());
  for (Row row = 0; row < agents.size(); ++row)
    blackboards[agents.slot_of(row)] = {.home = agents.now.position(row), .entered_tick = tick};
}

void Components::set_allegiance(const Agents& agents, Slot slot, Allegiance changed) {
  if (changed == allegiance(slot)) return;
  if (!allegiances.is_on()) allegiances = SlotColumn<Allegiance>(1, agents.slots());
  allegiances[slot] = changed;
  values.enable_revisions(agents.slots());
  values.revise(slot);
}

void Components::reset_course(const Agents& agents, Row row) {
  const Slot slot = agents.slot_of(row);
  relations[slot] = {};
  stuck_checks[slot] = {.anchor = agents.now.position(row)};
  if (crowd_memories.is_on()) {
    CrowdMemory& memory = crowd_memories[slot];
    memory.waited_s = memory.shortfall = memory.rested = 0;
    memory.settled = false;
  }
  navigators.reset(slot);
}

}  // namespace drover
