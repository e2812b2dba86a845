// Goes to the target by a planned way round the obstacles.
#pragma once

#include "common/data/error.h"
#include "server/sim/systems/navigation/navigate.h"
#include "server/sim/systems/steering/annotator.h"
#include "server/sim/systems/steering/steering_batch.h"

namespace drover {

struct Navigate : Navigation {
  static constexpr std::string_view kType = "navigate";
  static constexpr BehaviorTraits kTraits{
      .destination = Destination::kTarget, .memory = Memory::kNavigator, .brakes = true};

  Parameters parameters() {
    return target_parameters("Where to go", {stop_distance_parameter(stop_distance),
                                             {"crowd_cost",
                                              &crowd_cost,
                                              "What a metre through a packed, halted crowd costs, in metres of detour",
                                              "m",
                                              {0, 60}}});
  }

  void check(const std::string& kind, const std::string& key) const {
    require(target.is != Target::Is::kKind || target.kind.name != kind, key_in(key, "target"),
            "cannot be its own kind, since each would already be there; use arrive");
  }

  void steer(SteeringBatch& batch) const {
    Components& components = batch.output().components;
    // Navigators are stored by slot, so those of a batch are scattered. Each spans up to two lines of the cache.
    for (std::size_t i = 0; i < batch.agents().size(); ++i) {
      __builtin_prefetch(&components.navigators[batch.slot(i)]);
      __builtin_prefetch(&components.navigators[batch.slot(i)].off_field);
    }
    const auto go = [&](std::size_t i, const Self& self, const Body& goal) {
      return navigate({batch.world(), batch.input().planner, batch.row(i), self}, *this, goal,
                      components.navigators[batch.slot(i)], batch.events());
    };
    batch.blend_with_or_without_target(*this, go, [&](std::size_t i) {
      components.navigators[batch.slot(i)] = {};
      return batch.rest(i);
    });
  }

  /// A planned way is clear of everything that stands still, so no such obstacle needs avoiding.
  static std::optional<float> distance_to_stop(const WorldView& /*world*/, Row /*row*/) { return 0; }

  void explain(Annotator& annotator) const {
    annotator.add_target(target, sight);
    std::vector<Vec2> way = planned_way(annotator.world(), annotator.planner(), annotator.row());
    if (way.empty()) return;
    const WorldView& world = annotator.world();
    annotator.add_mark({"waypoint", {world.components.navigators[world.slot_of(annotator.row())].waypoint}});
    annotator.add_mark({"route", std::move(way)});
  }
};

}  // namespace drover
