#include "client/viewer/inspector/selection.h"

#include "common/geometry/trigonometry.h"
#include "common/wire/messages.h"

namespace drover {
namespace {

/// The force that should set the arrows' scale: the largest of the net force and the behaviours' forces. If the sum was
/// cut to `max_force`, only the net force counts, since the parts may be far larger.
float effective_force(const v1::Explanation& explanation) {
  float force = length(from_wire(explanation.force()));
  if (force < 0.999F * length(from_wire(explanation.wanted_force()))) return force;
  for (const v1::BehaviorPart& part : explanation.behaviors()) force = std::max(force, length(from_wire(part.force())));
  return force;
}

}  // namespace

const AgentView* pick(std::span<const AgentView> agents, const WorldInfo& world, const Camera& camera, Vec2 place) {
  constexpr float kSlackPixels = 12;
  const float slack = kSlackPixels * camera.metres_per_pixel();
  const AgentView* nearest = nullptr;
  float least = kUnlimited;
  for (const AgentView& agent : agents) {
    const float squared = length_squared(agent.position - place);
    if (squared >= least || squared > square(world.kinds[agent.kind].radius + slack)) continue;
    nearest = &agent;
    least = squared;
  }
  return nearest;
}

std::uint32_t next_agent(std::span<const AgentView> agents, std::uint32_t id, bool forward) {
  // Unsigned differences wrap, which takes the search round from the last id to the first. `id` itself comes last.
  const auto steps_to = [&](std::uint32_t other) { return (forward ? other - id : id - other) - 1; };
  std::uint32_t next = 0;
  for (const AgentView& agent : agents) {
    if (agent.kind != 0 && (next == 0 || steps_to(agent.id) < steps_to(next))) next = agent.id;
  }
  return next;
}

void AgentSelection::select(std::uint32_t id) {
  if (id == id_) return;
  *this = {};
  id_ = id;
}

void AgentSelection::add(std::uint64_t tick, const v1::Explanation& explanation) {
  constexpr std::size_t kMaxKept = 32;
  constexpr float kHalfLifeTicks = 90;
  if (id_ == 0 || explanation.agent().id() != id_) return;
  while (!explanations_.empty() && explanations_.back().first >= tick) explanations_.pop_back();
  if (explanations_.size() == kMaxKept) explanations_.pop_front();
  if (!explanations_.empty())
    force_scale_ *= std::exp2(-static_cast<float>(tick - explanations_.back().first) / kHalfLifeTicks);
  force_scale_ = std::max(force_scale_, effective_force(explanation));
  explanations_.emplace_back(tick, explanation);
}

void AgentSelection::show(double tick, std::span<const AgentView> agents, const WorldInfo& world) {
  if (id_ == 0) return;
  const auto gap = [&](std::size_t i) { return std::abs(static_cast<double>(explanations_[i].first) - tick); };
  while (explanations_.size() > 1 && gap(1) <= gap(0)) explanations_.pop_front();

  const auto drawn = std::ranges::find(agents, id_, &AgentView::id);
  in_view_ = drawn != agents.end();
  agent_ = in_view_ ? std::optional(*drawn) : std::nullopt;
  if (in_view_ || explanations_.empty()) return;
  const v1::Agent& told = explanations_.front().second.agent();
  const auto kind = std::ranges::find(world.kinds, told.kind(), &KindInfo::name);
  if (kind == world.kinds.end()) return;
  agent_ = {id_, static_cast<std::uint16_t>(kind - world.kinds.begin()), from_wire(told.position()),
            from_wire(told.velocity()), direction_of(told.heading())};
}

}  // namespace drover
