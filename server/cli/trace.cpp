#include "server/cli/trace.h"

#include <fmt/format.h>

#include "common/geometry/trigonometry.h"

namespace drover {

std::string csv_field(std::string_view text) {
  std::string field = text.find_first_of("=+-@") == 0 ? "'" : "";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field.find_first_of(",;\"") == std::string::npos ? field : fmt::format("\"{}\"", field);
}

void trace_tick(const World& world, const std::function<void(std::string_view)>& write) {
  constexpr std::size_t kBlock = 65536;
  std::vector<std::string> kinds(world.kind_count());
  for (std::size_t id = 0; id < kinds.size(); ++id) kinds[id] = csv_field(world.kind(static_cast<KindId>(id)).name);

  std::string rows;
  world.for_each_agent([&](const AgentInfo& agent) {
    const Body& body = agent.body;
    fmt::format_to(std::back_inserter(rows), "{},{},{},{},{},{},{},{}\n", world.tick(), body.id, kinds[agent.kind],
                   body.position.x, body.position.y, body.velocity.x, body.velocity.y, angle_of(body.heading));
    if (rows.size() < kBlock) return;
    write(rows);
    rows.clear();
  });
  write(rows);
}

}  // namespace drover
