#include "server/sim/inspect/sampling.h"

#include "server/sim/inspect/dry_run.h"
#include "server/sim/systems/steering/fields.h"

namespace drover {
namespace {

std::uint32_t flow_field_for(const LastingState& lasting, AgentId id) {
  const SlotColumn<Navigator>& navigators = lasting.components.navigators;
  if (const std::optional<Row> row = lasting.agents.find(id); row && navigators.is_on()) {
    const Navigator& navigator = navigators[lasting.agents.slot_of(*row)];
    if (navigator.plan == Navigator::Plan::kField) return navigator.field;
  }
  return lasting.planner.busiest_field();
}

}  // namespace

std::vector<Vec2> sample_fields(WorldState& state, std::span<const std::uint32_t> fields,
                                std::span<const Vec2> points) {
  const DryRun dry_run(state);
  const WorldView world = state.view();
  std::vector<Vec2> values;
  while (values.size() < points.size()) {
    const Batch batch(points.subspan(values.size(), std::min(kBatchSize, points.size() - values.size())));
    NeighborSensor sensor(world, std::nullopt, batch);
    FieldSamples samples{};
    for (const std::uint32_t field : fields) add_field(world, field, batch, sensor, samples);
    for (const FieldSample& sample : std::span(samples).first(batch.size())) values.push_back(sample.value);
  }
  return values;
}

std::vector<Vec2> sample_flow(const WorldState& state, AgentId id, std::span<const Vec2> points) {
  const Planner& planner = state.lasting.planner;
  const std::uint32_t chosen = flow_field_for(state.lasting, id);
  std::vector<Vec2> directions(points.size());
  const FlowField* field = planner.field(chosen);
  if (field == nullptr) return directions;
  const NavGrid& grid = planner.grid_of_field(chosen);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Node node = grid.node_at(points[i]);
    const Flow flow = field->get(node);
    if (grid.covers(points[i]) && flow.is_known() && !flow.is_end())
      directions[i] = normalize(grid.position(grid.step(node, flow.direction())) - grid.position(node));
  }
  return directions;
}

}  // namespace drover
