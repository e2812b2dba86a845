#include "server/sim/saving/save.h"

#include <limits>

#include "server/sim/saving/columns.h"

namespace drover {
namespace {

using Column = SavedWorld::Column;

void append(Column& column, float number) { column.numbers.push_back(number); }
void append(Column& column, Vec2 point) { column.numbers.insert(column.numbers.end(), {point.x, point.y}); }

template <typename Whole>
  requires std::is_integral_v<Whole> || std::is_enum_v<Whole>
void append(Column& column, Whole whole) {
  column.wholes.push_back(static_cast<std::uint64_t>(whole));
}

/// An absent point is infinite.
void append(Column& column, const std::optional<Vec2>& point) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  append(column, point.value_or(Vec2{kInfinity, kInfinity}));
}

/// An index counts from 1, and an absent one is 0.
void append(Column& column, const std::optional<std::uint32_t>& index) { append(column, index ? *index + 1 : 0); }

/// Whether `column` is `pattern` over and over.
bool only_repeats(const Column& column, const Column& pattern) {
  const auto repeats = [](const auto& entries, const auto& unit) {
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (entries[i] != unit[i % unit.size()]) return false;
    }
    return true;
  };
  return repeats(column.numbers, pattern.numbers) && repeats(column.wholes, pattern.wholes);
}

template <typename Part>
std::vector<std::string> list_names(const std::vector<Part>& parts) {
  std::vector<std::string> names(parts.size());
  std::ranges::transform(parts, names.begin(), &Part::name);
  return names;
}

class Saver {
 public:
  explicit Saver(const StateCopy& copy) : copy_(copy), tables_(*copy.tables) {
    copy.agents.for_each_in_id_order([this](Row row) { rows_.push_back(row); });
  }

  SavedWorld save() && {
    saved_.tick = copy_.tick;
    saved_.tick_rate = static_cast<std::uint32_t>(tables_.definition.world.tick_rate);
    saved_.definition_digest = digest_of(tables_.definition);
    save_names();
    save_agents();
    save_values();
    for_each_saved_component(copy_.components, [this](const auto& component, SwitchedOnBy /*by*/, const auto& names) {
      this->save_component(component, names);
    });
    save_expiries();
    save_players();
    save_scenery();
    return std::move(saved_);
  }

 private:
  /// `value_of` is given each agent's row.
  void add_column(const char* name, const auto& value_of) {
    Column& column = saved_.columns.emplace_back(Column{name});
    for (const Row row : rows_) append(column, value_of(row));
  }

  [[nodiscard]] bool is_alive(AgentId id) const { return copy_.agents.find(id).has_value(); }

  [[nodiscard]] std::vector<AgentId> living(std::vector<AgentId> ids) const {
    std::erase_if(ids, [this](AgentId id) { return !is_alive(id); });
    return ids;
  }

  void save_names() {
    for (const Kind& kind : tables_.kinds)
      saved_.kinds.push_back(
          {kind.definition.name, list_names(kind.definition.states), list_names(kind.definition.values)});
    for (std::size_t i = 0; i < tables_.paths.size(); ++i)
      saved_.paths.push_back({tables_.definition.paths[i].name, digest_of(tables_.paths[i])});
  }

  void save_agents() {
    visit_saved(copy_.agents, [this](const Kinematics& now, const std::vector<Tag>& tags, AgentId next_id) {
      saved_.next_id = next_id;
      for (const Row row : rows_)
        visit_saved(tags[row], [this](AgentId id, KindId /*kind*/, StateId /*state*/) { saved_.agents.push_back(id); });
      add_column(SavedWorld::kKindColumn, [&](Row row) { return tags[row].kind; });
      add_column(kStateColumn, [&](Row row) { return tags[row].state; });
      add_column(kPositionColumn, [&](Row row) { return now.position(row); });
      add_column(kVelocityColumn, [&](Row row) { return now.velocity(row); });
      add_column(kHeadingColumn, [&](Row row) { return now.heading(row); });
      if (tables_.has_path_followers)
        add_column(kPathColumn, [&](Row row) { return followed_path(tables_, copy_.components, tags[row]); });
    });
  }

  void save_values() {
    Column& column = saved_.columns.emplace_back(Column{kValuesColumn});
    for (const Row row : rows_) {
      for (const float value : copy_.components.values.of(copy_.agents.slot_of(row))) append(column, value);
    }
    const std::vector<ValueDefinition>& declared = tables_.definition.world.values;
    for (std::size_t i = 0; i < declared.size(); ++i) saved_.values[declared[i].name] = copy_.world_values[i];
  }

  /// A component in which every agent has the defaults is left out, just as one that is off.
  template <typename Component, std::size_t Count>
  void save_component(const SlotColumn<Component>& component, const std::array<const char*, Count>& names) {
    const auto append_to = [](std::array<Column, Count>& columns, const Component& one) {
      for_each_saved_member<Count>(one, [&](std::size_t i, const auto& member) { append(columns.at(i), member); });
    };
    std::array<Column, Count> defaults;
    append_to(defaults, Component{});
    std::array<Column, Count> columns;
    for (const Row row : rows_) {
      for (const Component& one : component.of(copy_.agents.slot_of(row))) append_to(columns, one);
    }
    if (std::ranges::equal(columns, defaults, only_repeats)) return;
    for (std::size_t i = 0; i < Count; ++i) saved_.columns.emplace_back(std::move(columns.at(i))).name = names.at(i);
  }

  void save_expiries() {
    std::vector<std::uint64_t> by_row(rows_.size());
    for (const auto& [tick, id] : copy_.expiries) {
      if (const std::optional<Row> row = copy_.agents.find(id)) by_row[*row] = tick;
    }
    if (std::ranges::any_of(by_row, std::identity())) add_column(kExpiryColumn, [&](Row row) { return by_row[row]; });
  }

  void save_players() {
    for (const Player& player : copy_.players) {
      visit_saved(player, [this](AgentId id, const std::string& name, const std::vector<AgentId>& touching,
                                 const std::optional<Vec2>& facing) {
        saved_.players.push_back({id, name, living(touching), facing});
      });
    }
  }

  void save_scenery() {
    const Definition& definition = tables_.definition;
    for (std::size_t i = 0; i < copy_.zones.size(); ++i) {
      visit_saved(copy_.zones[i], [&](const std::vector<AgentId>& members) {
        saved_.zones.push_back({definition.zones[i].name, living(members)});
      });
    }
    saved_.last_obstacle_id = definition.last_obstacle_id;
    for (std::size_t i = 0; i < copy_.doors.size(); ++i) {
      const ObstacleDefinition& obstacle = definition.obstacles[i];
      saved_.obstacles.push_back({obstacle.name, digest_of(obstacle), obstacle.id});
      visit_saved(copy_.doors[i], [&](bool open, std::uint64_t moved_tick) {
        if (open != obstacle.open || moved_tick != 0)
          saved_.doors.push_back({obstacle.name, digest_of(obstacle), open, moved_tick});
      });
    }
    std::ranges::copy_if(copy_.touching, std::back_inserter(saved_.touching), [this](const auto& pair) {
      return is_alive(pair.first) && (pair.second == kNoAgent || is_alive(pair.second));
    });
  }

  const StateCopy& copy_;
  const Tables& tables_;
  std::vector<Row> rows_;  ///< By rising id.
  SavedWorld saved_;
};

}  // namespace

void copy_state(const WorldState& state, StateCopy& copy) {
  copy.tables = state.tables;
  visit_saved(state.lasting, [&](std::uint64_t tick, const Agents& agents, const Components& components,
                                 const auto& players, const auto& world_values, const auto& zones, const auto& doors,
                                 const Touching& touching, const auto& expiries) {
    copy.tick = tick;
    copy.agents = agents;
    copy.components = components;
    copy.players = players;
    copy.world_values = world_values;
    copy.zones = zones;
    copy.doors = doors;
    copy.touching = touching;
    copy.expiries.assign(expiries.begin(), expiries.end());
  });
}

SavedWorld to_saved(const StateCopy& copy) { return Saver(copy).save(); }

}  // namespace drover
