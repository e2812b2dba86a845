#include "server/sim/systems/steering/annotator.h"

#include "server/sim/spatial/targets.h"

namespace drover {

void Annotator::add_aim(std::string_view name) {
  if (aim_) add_mark({name, {*aim_}});
}

void Annotator::add_target(const Target& target, const Sight& sight) {
  part_.sight = sight;
  const AgentId except = part_.seen.empty() ? kNoAgent : part_.seen.front();
  const std::optional<Body> found = find_target(world_, row_, self_, target, ViewCone::of(sight), except);
  if (!found) return;
  if (found->id != kNoAgent) add_seen(found->id);
  add_mark({"target", {found->position}});
}

std::optional<Vec2> Annotator::add_neighbors(const NeighborRule& rule, NeighborSum sum) {
  constexpr std::size_t kMaxListed = 256;
  const Agents& agents = world_.agents;
  const ViewCone cone = ViewCone::of(rule.sight);
  const auto counts = [&](KindId kind) {
    if (rule.of.empty()) return sum == NeighborSum::kAway || kind == agents.tags[row_].kind;
    return std::ranges::count(rule.of, kind, &Reference::index) > 0;
  };
  part_.sight = rule.sight;
  Vec2 total;
  float count = 0;
  world_.grid.for_each_run(cone.bounds(self_.position, self_.heading), [&](PointGrid::Run run) {
    for (Row other = run.begin; other < run.end; ++other) {
      const Vec2 offset = agents.now.position(other) - self_.position;
      if (other == row_ || !counts(agents.tags[other].kind) || !cone.sees(self_.heading, offset)) continue;
      total += offset;
      ++count;
      if (part_.seen.size() < kMaxListed) add_seen(agents.tags[other].id);
    }
  });
  return count > 0 ? std::optional(self_.position + total / count) : std::nullopt;
}

}  // namespace drover
