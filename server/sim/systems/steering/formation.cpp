#include "server/sim/systems/steering/formation.h"

#include "server/sim/systems/steering/basic.h"

namespace drover {

Vec2 slot_offset(FollowLeader::Formation formation, float spacing, std::uint32_t rank, std::uint32_t followers) {
  const std::uint32_t pair = rank / 2 + 1;
  const float out = static_cast<float>(pair) * spacing;
  const float side = rank % 2 == 0 ? 1 : -1;
  switch (formation) {
    case FollowLeader::Formation::kLine: return {0, side * out};
    case FollowLeader::Formation::kWedge: return Vec2{-out, side * out} / std::numbers::sqrt2_v<float>;
    case FollowLeader::Formation::kColumn: return {-static_cast<float>(rank + 1) * spacing, 0};
    case FollowLeader::Formation::kRing: break;
  }
  const float step = kFullTurn / static_cast<float>(followers);
  const float radius = followers > 6 ? spacing / (2 * direction_of(step / 2).y) : spacing;
  return direction_of(step * static_cast<float>(rank)) * radius;
}

Steering follow_leader(const Self& self, const Body& leader, const Station& station, const FollowLeader& rule) {
  const Vec2 offset = slot_offset(rule.formation, rule.spacing, station.rank, station.followers);
  const Vec2 turned = rule.formation == FollowLeader::Formation::kRing ? offset : rotate(offset, leader.heading);
  return arrive(self, leader.position + turned, 0, leader.velocity);
}

}  // namespace drover
