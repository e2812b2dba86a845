#include "server/storage/saved_messages.h"

#include "common/wire/messages.h"
#include "server/storage/tree.h"

namespace drover {
namespace {

void copy_list(const auto& items, auto* repeated) { repeated->Assign(items.begin(), items.end()); }

template <typename Repeated>
std::vector<typename Repeated::value_type> list_of(const Repeated& repeated) {
  return {repeated.begin(), repeated.end()};
}

void write_names(const SavedWorld& world, v1::SavedWorld& out) {
  for (const auto& [name, states, values] : world.kinds) {
    v1::SavedWorld::Kind& kind = *out.add_kinds();
    kind.set_name(name);
    copy_list(states, kind.mutable_states());
    copy_list(values, kind.mutable_values());
  }
  for (const auto& [name, digest] : world.paths) {
    v1::SavedWorld::Path& path = *out.add_paths();
    path.set_name(name);
    path.set_digest(digest);
  }
}

void write_agents(const SavedWorld& world, v1::SavedWorld& out) {
  copy_list(world.agents, out.mutable_agents());
  for (const auto& [name, numbers, wholes] : world.columns) {
    v1::SavedWorld::Column& column = *out.add_columns();
    column.set_name(name);
    copy_list(numbers, column.mutable_numbers());
    copy_list(wholes, column.mutable_wholes());
  }
  for (const auto& [id, name, touching, facing] : world.players) {
    v1::SavedWorld::Player& player = *out.add_players();
    player.set_id(id);
    player.set_name(name);
    copy_list(touching, player.mutable_touching());
    if (facing) to_wire(*facing, *player.mutable_facing());
  }
  for (const auto& [agent, other] : world.touching) {
    v1::SavedWorld::Touch& touch = *out.add_touching();
    touch.set_agent(agent);
    touch.set_other(other);
  }
}

void write_surroundings(const SavedWorld& world, v1::SavedWorld& out) {
  for (const auto& [name, number] : world.values) {
    v1::SavedWorld::Value& value = *out.add_values();
    value.set_name(name);
    value.set_value(number);
  }
  for (const auto& [name, members] : world.zones) {
    v1::SavedWorld::Zone& zone = *out.add_zones();
    zone.set_name(name);
    copy_list(members, zone.mutable_members());
  }
  out.set_last_obstacle_id(world.last_obstacle_id);
  for (const auto& [name, digest, id] : world.obstacles) {
    v1::SavedWorld::Obstacle& obstacle = *out.add_obstacles();
    obstacle.set_name(name);
    obstacle.set_digest(digest);
    obstacle.set_id(id);
  }
  for (const auto& [name, digest, open, moved_tick] : world.doors) {
    v1::SavedWorld::Door& door = *out.add_doors();
    door.set_name(name);
    door.set_digest(digest);
    door.set_open(open);
    door.set_moved_tick(moved_tick);
  }
}

}  // namespace

void to_message(const SavedWorld& world, v1::SavedWorld& out) {
  out.set_tick(world.tick);
  out.set_tick_rate(world.tick_rate);
  out.set_next_id(world.next_id);
  out.set_definition_digest(world.definition_digest);
  write_names(world, out);
  write_agents(world, out);
  write_surroundings(world, out);
}

SavedWorld from_message(const v1::SavedWorld& message) {
  SavedWorld world{message.tick(), message.tick_rate(), message.next_id(), message.definition_digest()};
  for (const auto& kind : message.kinds())
    world.kinds.push_back({kind.name(), list_of(kind.states()), list_of(kind.values())});
  for (const auto& path : message.paths()) world.paths.push_back({path.name(), path.digest()});
  world.agents = list_of(message.agents());
  for (const auto& column : message.columns())
    world.columns.push_back({column.name(), list_of(column.numbers()), list_of(column.wholes())});
  for (const auto& player : message.players()) {
    world.players.push_back({player.id(), player.name(), list_of(player.touching()),
                             player.has_facing() ? std::optional(from_wire(player.facing())) : std::nullopt});
  }
  for (const auto& value : message.values()) world.values[value.name()] = value.value();
  for (const auto& zone : message.zones()) world.zones.push_back({zone.name(), list_of(zone.members())});
  world.last_obstacle_id = message.last_obstacle_id();
  for (const auto& obstacle : message.obstacles())
    world.obstacles.push_back({obstacle.name(), obstacle.digest(), obstacle.id()});
  for (const auto& door : message.doors())
    world.doors.push_back({door.name(), door.digest(), door.open(), door.moved_tick()});
  for (const auto& touch : message.touching()) world.touching.emplace_back(touch.agent(), touch.other());
  return world;
}

void to_message(const SavedMatch& match, v1::Checkpoint& out) {
  out.set_scenario(match.scenario);
  to_tree(match.edits.original, *out.mutable_edits()->mutable_original());
  to_tree(match.edits.tuned, *out.mutable_edits()->mutable_tuned());
  to_tree(match.edits.world, *out.mutable_edits()->mutable_world());
  out.mutable_edits()->set_tuning_id(match.edits.tuning_id);
  to_message(match.world, *out.mutable_world());
  if (!match.script) return;
  out.mutable_script()->set_table(match.script->table);
  copy_list(match.script->random, out.mutable_script()->mutable_random());
  out.mutable_script()->set_draws(match.script->draws);
}

SavedMatch from_message(const v1::Checkpoint& message) {
  const v1::SavedEdits& edits = message.edits();
  SavedMatch match{message.scenario(),
                   {from_tree(edits.original()), from_tree(edits.tuned()), from_tree(edits.world()), edits.tuning_id()},
                   from_message(message.world())};
  if (!message.has_script()) return match;
  SavedScript& script =
      match.script.emplace(SavedScript{.table = message.script().table(), .draws = message.script().draws()});
  if (message.script().random_size() == std::ssize(script.random))
    std::ranges::copy(message.script().random(), script.random.begin());
  return match;
}

}  // namespace drover
