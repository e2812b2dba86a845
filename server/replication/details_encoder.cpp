#include "server/replication/details_encoder.h"

#include "server/replication/interest_set.h"

namespace drover {

void DetailsEncoder::follow_view(const History& history, const View& view, v1::Details& out) {
  const Frame& frame = history.newest();
  const std::span<const FrameDetails::Agent> details = frame.details.agents;
  const SlotMarks listed = SlotMarks::for_slots(details.size());

  std::erase_if(told_, [&](const Told& told) {
    const bool stays =
        told.slot < details.size() && frame.agents[told.slot].id == told.id && details[told.slot].revision != 0 &&
        length_squared(frame.agents[told.slot].position() - view.center) <= square(view.radius * kLeavingRadius);
    if (stays) listed.add(told.slot);
    if (!stays && told.revision != 0) out.add_forget(told.id);
    return !stays;
  });
  if (details.empty()) return;
  history.for_each_in(
      view, [&](std::uint32_t slot) { return listed.has(slot) || details[slot].revision == 0; },
      [&](std::uint32_t slot, float /*squared*/) { told_.push_back({slot, frame.agents[slot].id}); });
}

bool DetailsEncoder::write(const History& history, const View& view, Time now, v1::Details& out) {
  const FrameDetails& details = history.newest().details;
  if (details.world_values != world_values_) {
    world_values_ = details.world_values;
    out.mutable_world_values()->Assign(world_values_.begin(), world_values_.end());
  }
  follow_view(history, view, out);

  const std::size_t first = next_;
  for (std::size_t i = 0; i < told_.size(); ++i) {
    const std::size_t index = (first + i) % told_.size();
    Told& told = told_[index];
    if (told.revision == details.agents[told.slot].revision) continue;
    const bool affordable = budget_.available(now) > 0;
    if (!affordable && told.id != view.player) continue;
    if (affordable) next_ = index + 1;

    const std::span<const float> values = details.values_of(told.slot);
    v1::AgentDetails& agent = *out.add_agents();
    agent.set_id(told.id);
    agent.set_state(details.agents[told.slot].state);
    agent.mutable_values()->Assign(values.begin(), values.end());
    told.revision = details.agents[told.slot].revision;
    constexpr std::size_t kBytesBesideValues = 12;  // with its being forgotten, one day
    budget_.spend(static_cast<double>(kBytesBesideValues + values.size_bytes()));
  }
  return out.agents_size() + out.forget_size() + out.world_values_size() > 0;
}

}  // namespace drover
