// Keeps a slot in a formation round a leader, and moves with that slot.
#pragma once

#include <numbers>

#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/basic.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct FollowLeader : Targeted {
  static constexpr std::string_view kType = "follow_leader";
  static constexpr BehaviorTraits kTraits{
      .destination = Destination::kOngoing, .memory = Memory::kLeader, .brakes = false};

  enum class Formation : std::uint8_t { kLine, kWedge, kRing, kColumn };

  Formation formation = Formation::kWedge;
  float spacing = 2;

  Parameters parameters() {
    return target_parameters(
        "The leader's kind",
        {{"formation", Choice::of(formation, {"line", "wedge", "ring", "column"}), "How the followers stand"},
         {"spacing", &spacing, "The distance between neighbouring slots", "m", {0.01, 1000}}});
  }

  void check(const std::string& /*kind*/, const std::string& key) const { require_agent_target(key); }

  /// Where a slot is, with x ahead of the leader and y to the leader's right.
  [[nodiscard]] Vec2 offset_of(const FormationSlot& slot) const {
    const std::uint32_t pair = slot.rank / 2 + 1;
    const float out = static_cast<float>(pair) * spacing;
    const float side = slot.rank % 2 == 0 ? 1 : -1;
    switch (formation) {
      case Formation::kLine: return {0, side * out};
      case Formation::kWedge: return Vec2{-out, side * out} / std::numbers::sqrt2_v<float>;
      case Formation::kColumn: return {-static_cast<float>(slot.rank + 1) * spacing, 0};
      case Formation::kRing: break;
    }
    const float step = kFullTurn / static_cast<float>(slot.followers);
    const float radius = slot.followers > 6 ? spacing / (2 * direction_of(step / 2).y) : spacing;
    return direction_of(step * static_cast<float>(slot.rank)) * radius;
  }

  void steer(SteeringBatch& batch) const {
    const std::span<const FormationSlot> slots = batch.input().formation_slots;
    batch.blend([&](std::size_t i, const Self& self) {
      const auto slot = std::ranges::lower_bound(slots, batch.row(i), {}, &FormationSlot::follower);
      if (slot == slots.end() || slot->follower != batch.row(i)) return Steering{};
      const Body leader = batch.world().agents.body(slot->leader);
      // A ring does not turn with its leader.
      const Vec2 offset = formation == Formation::kRing ? offset_of(*slot) : rotate(offset_of(*slot), leader.heading);
      return arrive(self, leader.position + offset, 0, leader.velocity);
    });
  }

  static void explain(Annotator& annotator) {
    const WorldView& world = annotator.world();
    const AgentId leader = world.components.relations[world.slot_of(annotator.row())].leader;
    if (leader != kNoAgent) annotator.add_seen(leader);
    annotator.add_aim("slot");
  }
};

}  // namespace drover
