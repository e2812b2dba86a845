#include "client/viewer/inspector/placed_agents.h"

#include <fmt/ranges.h>

#include <cmath>
#include <iomanip>
#include <sstream>

namespace drover {

void PlacedAgents::on_applied(const v1::Command& command, const v1::Reply& reply) {
  if (command.has_spawn()) add(command.spawn(), reply.agent());
  if (command.has_despawn()) {
    remove(command.despawn().agent());
    for (const std::uint32_t id : command.despawn().agents()) remove(id);
  }
  if (!command.has_teleport()) return;
  const auto to_thousandths = [](double number) { return std::round(number * 1000) / 1000; };
  const v1::Teleport& teleport = command.teleport();
  for (Group& group : groups_) {
    if (group.count == 1 && group.ids.contains(teleport.agent()))
      group.place = {to_thousandths(teleport.to().x()), to_thousandths(teleport.to().y())};
  }
}

void PlacedAgents::add(const google::protobuf::Struct& spawn, std::uint32_t first_id) {
  const auto& keys = spawn.fields();
  Group& group = groups_.emplace_back();
  group.kind = keys.at("kind").string_value();
  group.count = static_cast<std::size_t>(keys.at("count").number_value());
  for (const auto& number : keys.at(keys.contains("at") ? "at" : "area").list_value().values())
    group.place.push_back(number.number_value());
  for (std::uint32_t i = 0; i < group.count; ++i) group.ids.insert(first_id + i);
}

void PlacedAgents::remove(std::uint32_t id) {
  for (Group& group : groups_) group.count -= group.ids.erase(id);
  std::erase_if(groups_, [](const Group& group) { return group.count == 0; });
}

void PlacedAgents::forget_ids() {
  for (Group& group : groups_) group.ids.clear();
}

std::size_t PlacedAgents::count() const {
  std::size_t total = 0;
  for (const Group& group : groups_) total += group.count;
  return total;
}

std::string PlacedAgents::to_toml() const {
  std::ostringstream toml;
  for (const Group& group : groups_) {
    // A name has no control characters, so std::quoted escapes all that TOML needs.
    toml << "\n[[spawns]]\nkind = " << std::quoted(group.kind) << "\ncount = " << group.count << '\n'
         << fmt::format("{} = [{}]\n", group.place.size() == 2 ? "at" : "area", fmt::join(group.place, ", "));
  }
  return toml.str();
}

}  // namespace drover
