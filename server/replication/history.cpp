#include "server/replication/history.h"

#include "common/wire/compact.h"

namespace drover {

void History::push(const std::function<void(Frame&)>& fill) {
  Frame frame;
  if (!frames_.empty()) {
    const std::size_t affordable = max_bytes_ / (newest().agents.size() * sizeof(AgentState) + 1);
    const std::size_t kept = std::clamp<std::size_t>(affordable, 2, kMaxBaselineAge + 1);
    while (frames_.size() >= kept) {
      frame = std::move(frames_.back());
      frames_.pop_back();
    }
    // These columns are read only in the newest frame, so their memory passes from frame to frame.
    frame.hunting = std::move(frames_.front().hunting);
    frame.details = std::move(frames_.front().details);
  }
  fill(frame);
  frames_.push_front(std::move(frame));
  ++next_number_;
  index_newest();
}

void History::skip() {
  clear();
  ++next_number_;
}

std::vector<History::PastPosition> History::rewind(Time moment, const Box& area) const {
  std::vector<PastPosition> seen;
  if (frames_.empty()) return seen;
  std::size_t age = 0;
  while (age + 1 < frames_.size() && frames_[age].due > moment) ++age;
  const Frame& before = frames_[age];
  const Frame& after = frames_[age > 0 ? age - 1 : 0];
  const auto share = static_cast<float>(
      std::clamp(to_seconds(moment - before.due) / std::max(to_seconds(after.due - before.due), 1e-6), 0., 1.));
  for (std::size_t slot = 0; slot < std::min(before.agents.size(), newest().agents.size()); ++slot) {
    const AgentState& from = before.agents[slot];
    const AgentState& to = after.agents[slot];
    const Vec2 position = lerp(from.position(), to.position(), to.jumps == from.jumps ? share : 0);
    if (area.contains(position) && from.id != 0 && from.id == newest().agents[slot].id)
      seen.push_back({from.id, position});
  }
  return seen;
}

void History::index_newest() {
  const std::vector<AgentState>& agents = newest().agents;
  x_.resize(agents.size());
  y_.resize(agents.size());
  slots_.resize(agents.size());
  std::size_t count = 0;
  std::uint32_t highest_id = 0;
  // Packs the live agents with no branch: a free slot is written too, and then overwritten.
  for (std::uint32_t slot = 0; const AgentState& agent : agents) {
    highest_id = std::max(highest_id, agent.id);
    x_[count] = agent.position().x;
    y_[count] = agent.position().y;
    slots_[count] = slot++;
    count += agent.id != 0 ? 1 : 0;
  }
  highest_id_ = highest_id;
  constexpr float kStripHeight = 8;  // metres: a fraction of a usual view, so that few agents outside a view are tested
  grid_.build(std::span(x_).first(count), std::span(y_).first(count), kStripHeight);
  places_.resize(count);
  std::ranges::transform(grid_.order(), places_.begin(),
                         [&](std::uint32_t i) { return Place{{x_[i], y_[i]}, slots_[i]}; });
}

}  // namespace drover
