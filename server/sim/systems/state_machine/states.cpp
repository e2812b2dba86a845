#include "server/sim/systems/state_machine/states.h"

#include <utility>

namespace drover {

void enter_state(const Tables& tables, std::uint64_t tick, StateChange change, Agents& agents, Components& components,
                 StateHistory& history, std::vector<Event>& events) {
  Tag& tag = agents.tags[change.row];
  const Kind& kind = tables.kinds[tag.kind];
  const StateId from = std::exchange(tag.state, change.to);
  components.blackboards[tag.slot].start_state(tick);
  components.reset_course(agents, change.row);
  if (kind.programs[from].path != kind.programs[change.to].path) components.path_progress.reset(tag.slot);
  // The kind's own transitions come first in every state, so their sightings go on.
  const auto lasting_sightings = std::ranges::count_if(kind.definition.transitions, is_timed_sighting);
  std::ranges::fill(components.sightings.of(tag.slot).subspan(lasting_sightings), Sighting{});
  if (change.to == from) return;

  components.values.revise(tag.slot);
  StateChanged event{tag.id, kind.definition.states[from].name, kind.definition.states[change.to].name};
  history.add(tag.id, {tick,
                       change.transition
                           ? kind.programs[from].labels[*change.transition]
                           : std::make_shared<StateChangeLabel>(StateChangeLabel{event.from, event.to, "set_state"}),
                       change.evidence});
  events.emplace_back(std::move(event));
}

void set_focus(const Tag* target, Tag& tag, Blackboard& blackboard) {
  tag.set(Tag::Flag::kHasFocus, target != nullptr);
  blackboard.focus = target != nullptr ? target->id : kNoAgent;
  blackboard.focus_slot = target != nullptr ? target->slot : 0;
  blackboard.pinned = false;
}

}  // namespace drover
