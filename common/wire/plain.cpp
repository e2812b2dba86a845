#include "common/wire/plain.h"

#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

template <typename Value, typename Read>
void fill(google::protobuf::RepeatedField<Value>* column, std::span<const AgentState> agents, const Read& read) {
  column->Resize(static_cast<int>(agents.size()), {});
  std::ranges::transform(agents, column->begin(), read);
}

}  // namespace

void write_plain(std::span<const AgentState> agents, v1::AgentColumns& columns) {
  fill(columns.mutable_id(), agents, &AgentState::id);
  fill(columns.mutable_kind(), agents, &AgentState::kind);
  fill(columns.mutable_x(), agents, [](const AgentState& agent) { return agent.position().x; });
  fill(columns.mutable_y(), agents, [](const AgentState& agent) { return agent.position().y; });
  fill(columns.mutable_vx(), agents, [](const AgentState& agent) { return agent.velocity().x; });
  fill(columns.mutable_vy(), agents, [](const AgentState& agent) { return agent.velocity().y; });
  fill(columns.mutable_heading(), agents, &AgentState::heading_radians);
  fill(columns.mutable_jumps(), agents, &AgentState::jumps);
}

bool read_plain(const v1::AgentColumns& columns, std::size_t kinds, std::vector<AgentState>& agents) {
  const int count = columns.id_size();
  for (const int size : {columns.kind_size(), columns.x_size(), columns.y_size(), columns.vx_size(), columns.vy_size(),
                         columns.heading_size(), columns.jumps_size()}) {
    if (size != count) return false;
  }
  agents.resize(count);
  for (int i = 0; i < count; ++i) {
    const Vec2 position{columns.x(i), columns.y(i)};
    const Vec2 velocity{columns.vx(i), columns.vy(i)};
    const bool in_order = columns.id(i) > (i > 0 ? columns.id(i - 1) : 0);
    const bool is_angle = std::abs(columns.heading(i)) <= kFullTurn;
    if (!in_order || !is_angle || columns.kind(i) >= kinds || !is_finite(position) || !is_finite(velocity))
      return false;
    agents[i] = {.id = columns.id(i),
                 .kind = static_cast<std::uint16_t>(columns.kind(i)),
                 .jumps = static_cast<std::uint8_t>(columns.jumps(i) % AgentState::kJumpsModulus)};
    agents[i].quantize(position, velocity, direction_of(columns.heading(i)));
  }
  return true;
}

}  // namespace drover
