#include "server/replication/details_encoder.h"

#include "server/replication/interest_set.h"

namespace drover {

void DetailsEncoder::update_tracked(const History& history, const View& view, v1::Details& out) {
  const Frame& frame = history.newest();
  const std::span<const FrameDetails::Agent> details = frame.details.agents;
  const RowMarks listed = RowMarks::for_rows(history.places().size());

  std::size_t kept = 0;
  for (const Tracked& tracked : tracked_) {
    const std::uint32_t slot = tracked.slot;
    const bool stays =
        slot < details.size() && frame.agents[slot].id == tracked.id && details[slot].revision != 0 &&
        length_squared(frame.agents[slot].position() - view.center) <= square(view.radius * kLeavingRadius);
    if (stays) {
      listed.add(history.rows()[slot]);
      tracked_[kept] = tracked;
      ++kept;
    } else if (tracked.revision != 0) {
      out.add_forget(tracked.id);
    }
  }
  tracked_.resize(kept);
  if (details.empty()) return;
  for (const std::uint32_t row : history.find_unknown(view, listed)) {
    const std::uint32_t slot = history.places()[row].slot;
    if (details[slot].revision != 0) tracked_.push_back({slot, frame.agents[slot].id});
  }
}

bool DetailsEncoder::write(const History& history, const View& view, Time now, v1::Details& out) {
  const FrameDetails& details = history.newest().details;
  if (details.world_values != world_values_) {
    world_values_ = details.world_values;
    out.mutable_world_values()->Assign(world_values_.begin(), world_values_.end());
  }
  update_tracked(history, view, out);

  const std::size_t first = next_;
  for (std::size_t i = 0; i < tracked_.size(); ++i) {
    const std::size_t index = (first + i) % tracked_.size();
    Tracked& tracked = tracked_[index];
    if (tracked.revision == details.agents[tracked.slot].revision) continue;
    const bool affordable = budget_.available(now) > 0;
    if (!affordable && tracked.id != view.player) continue;
    if (affordable) next_ = index + 1;

    const std::span<const float> values = details.values_of(tracked.slot);
    v1::AgentDetails& agent = *out.add_agents();
    agent.set_id(tracked.id);
    agent.set_state(details.agents[tracked.slot].state);
    agent.mutable_values()->Assign(values.begin(), values.end());
    tracked.revision = details.agents[tracked.slot].revision;
    constexpr std::size_t kBytesBesideValues = 12;  // includes the agent's later entry in `forget`
    budget_.spend(static_cast<double>(kBytesBesideValues + values.size_bytes()));
  }
  return out.agents_size() + out.forget_size() + out.world_values_size() > 0;
}

}  // namespace drover
