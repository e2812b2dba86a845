#include "server/sim/commands/edits.h"

#include "server/sim/definition/check.h"
#include "server/sim/definition/reader.h"
#include "server/sim/definition/writer.h"

namespace drover {
namespace {

/// `part` with `settings` merged into it. A change of `type` or `when` starts afresh, since the old keys would mean
/// nothing.
template <typename Part>
Part patched(const Data& old, const Data& settings, const std::string& key, const Definition& definition,
             Part part = {}) {
  const char* type_key = std::is_same_v<Part, Transition> ? "when" : "type";
  const Data* type = settings.find(type_key);
  Data table = type != nullptr && old.find(type_key) != nullptr && *type != *old.find(type_key) ? Data{} : old;
  if (!settings.is_null()) merge(table, settings);
  read(TableReader(table, key, definition.places.get()), part);
  return part;
}

template <typename Part>
void define(std::vector<Part>& parts, const std::string& name, const Data& settings, std::string_view table,
            const Definition& definition, const Part* like = nullptr) {
  const auto found = std::ranges::find(parts, name, &Part::name);
  if (like == nullptr && found != parts.end()) like = &*found;
  Part part =
      patched(like != nullptr ? to_data(*like) : Data{}, settings, key_in(table, name), definition, Part{.name = name});
  if (found != parts.end()) {
    *found = std::move(part);
  } else {
    parts.push_back(std::move(part));
  }
}

template <typename Part>
void erase_at(std::vector<Part>& parts, std::size_t index) {
  parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(index));
}

std::size_t checked_index(std::int64_t index, std::size_t count, std::string_view command) {
  if (index >= 0 && std::cmp_less(index, count)) return static_cast<std::size_t>(index);
  throw DefinitionError(key_in(command, "index"), "is " + std::to_string(index) + ", and there are " +
                                                      std::to_string(count) + ", counted from 0");
}

void shift(std::vector<Vec2>& points, Vec2 by) {
  for (Vec2& point : points) point += by;
}

struct FieldMover {
  Vec2 by;

  bool operator()(UniformField& /*field*/) const { return false; }
  bool operator()(VortexField& field) const {
    field.at += by;
    return true;
  }
  bool operator()(GridField& field) const {
    if (field.area) field.area = field.area->moved(by);
    return true;
  }
  bool operator()(RepelField& field) const {
    if (field.at) *field.at += by;
    return field.at.has_value();
  }
};

void number_obstacles(std::span<const ObstacleId> ids, ObstacleId last_id, Definition& next) {
  const bool are_given = !ids.empty();
  require(!are_given || (ids.size() == next.obstacles.size() && std::set(ids.begin(), ids.end()).size() == ids.size()),
          "retune.obstacle_ids", "must have a different id for each obstacle");
  for (std::size_t i = 0; i < next.obstacles.size(); ++i) {
    next.obstacles[i].id = are_given ? ids[i] : last_id + 1;
    last_id = std::max(last_id, next.obstacles[i].id);
  }
  next.last_obstacle_id = last_id;
}

class Editor {
 public:
  explicit Editor(Definition& definition) : definition_(definition) {}

  void edit(const DefineKind& command) {
    std::vector<KindDefinition>& kinds = definition_.kinds;
    if (same_word(command.name, kPlayerKindName)) {
      require(command.like.empty(), "define_kind.like", "cannot be given for the player");
      definition_.player =
          patched<PlayerSettings>(to_data(definition_.player), command.settings, "player", definition_);
      return;
    }
    const KindDefinition* like =
        command.like.empty() ? nullptr : &kinds[index_named(kinds, command.like, "kind", "define_kind.like")];
    define(kinds, command.name, command.settings, "kinds", definition_, like);
  }

  template <typename Rule>
  void edit(const AddRule<Rule>& command) {
    constexpr std::string_view kType = AddRule<Rule>::kType;
    std::vector<Rule>& rules = rules_of<Rule>(command.list, kType);
    const std::int64_t index = command.index.value_or(std::ssize(rules));
    if (index != std::ssize(rules)) checked_index(index, rules.size(), kType);
    rules.insert(rules.begin() + index, patched<Rule>({}, command.settings, key_in(kType, "settings"), definition_));
  }

  template <typename Rule>
  void edit(const ChangeRule<Rule>& command) {
    constexpr std::string_view kType = ChangeRule<Rule>::kType;
    std::vector<Rule>& rules = rules_of<Rule>(command.list, kType);
    Rule& rule = rules[checked_index(command.index, rules.size(), kType)];
    rule = patched<Rule>(to_data(rule), command.settings, key_in(kType, "settings"), definition_);
  }

  template <typename Rule>
  void edit(const RemoveRule<Rule>& command) {
    std::vector<Rule>& rules = rules_of<Rule>(command.list, RemoveRule<Rule>::kType);
    erase_at(rules, checked_index(command.index, rules.size(), RemoveRule<Rule>::kType));
  }

  void edit(const SetDoor& command) {
    definition_.obstacles[index_of({command.name}, definition_, SetDoor::kType)].open = command.open;
  }

  void edit(const AddObstacle& command) {
    definition_.obstacles.push_back(added_obstacle(command, definition_, Names(definition_)));
    definition_.last_obstacle_id = definition_.obstacles.back().id;
  }

  void edit(const MoveObstacle& command) {
    const std::size_t index = index_of(command.which, definition_, MoveObstacle::kType);
    definition_.obstacles[index] = moved_obstacle(index, command.by, definition_, Names(definition_));
  }

  void edit(const RemoveObstacle& command) {
    erase_at(definition_.obstacles, index_of(command.which, definition_, RemoveObstacle::kType));
  }

  void edit(const DefinePath& command) {
    define(definition_.paths, command.name, command.settings, "paths", definition_);
  }

  void edit(const MovePath& command) {
    PathDefinition& path = definition_.paths[index_named(definition_.paths, command.name, "path", "move_path.name")];
    shift(path.points, command.by);
    path.from_map = false;
    check_after("move_path.by", "takes it too far");
  }

  void edit(const RemovePath& command) {
    erase_at(definition_.paths, index_named(definition_.paths, command.name, "path", "remove_path.name"));
    check_after("remove_path.name", "is still in use");
  }

  void edit(const DefineField& command) {
    define(definition_.fields, command.name, command.settings, "fields", definition_);
  }

  void edit(const MoveField& command) {
    FieldDefinition& field =
        definition_.fields[index_named(definition_.fields, command.name, "field", "move_field.name")];
    require(std::visit(FieldMover{command.by}, field.rule), "move_field.name",
            "names a field that has no place to move");
    check_after("move_field.by", "takes it too far");
  }

  void edit(const RemoveField& command) {
    erase_at(definition_.fields, index_named(definition_.fields, command.name, "field", "remove_field.name"));
    check_after("remove_field.name", "is still in use");
  }

  void edit(const Retune& command) {
    constexpr const char* kFixed = "cannot change while the world runs";
    Definition next = read_definition(command.scenario, map_of(definition_));
    check(next);
    require(next.world == definition_.world, "world", kFixed);
    require(next.spawns == definition_.spawns, "spawns", kFixed);
    require(next.zones == definition_.zones, "zones", kFixed);
    require(next.actions == definition_.actions, "actions", kFixed);
    number_obstacles(command.obstacle_ids, definition_.last_obstacle_id, next);
    const auto difference =
        std::ranges::mismatch(definition_.kinds, next.kinds, {}, &KindDefinition::name, &KindDefinition::name);
    require(difference.in1 == definition_.kinds.end(), "kinds", "can only be added to while the world runs");
    definition_ = std::move(next);
  }

 private:
  template <typename Rule>
  std::vector<Rule>& rules_of(const RuleList& list, std::string_view command) {
    const auto list_in = [](auto& owner) -> std::vector<Rule>& {
      return std::get<std::vector<Rule>&>(std::tie(owner.behaviors, owner.transitions));
    };
    KindDefinition& kind =
        definition_.kinds[index_named(definition_.kinds, list.kind, "kind", key_in(command, "kind"))];
    if (list.state.empty()) return list_in(kind);
    return list_in(kind.states[index_named(kind.states, list.state, "state", key_in(command, "state"))]);
  }

  /// Checks the definition, and blames any fault on the command's own `key`, wherever in the definition the fault
  /// shows.
  void check_after(const std::string& key, const std::string& complaint) {
    try {
      check(definition_);
    } catch (const DefinitionError& error) {
      throw DefinitionError(key, complaint + ": " + error.what());
    }
  }

  Definition& definition_;
};

template <typename Edit>
std::optional<Definition> edited_by([[maybe_unused]] const Definition& definition,
                                    [[maybe_unused]] const Edit& command) {
  if constexpr (Edit::kTraits.changes != Changes::kState) {
    Definition copy = definition;
    Editor(copy).edit(command);
    check(copy);
    return copy;
  } else {
    return std::nullopt;
  }
}

}  // namespace

std::optional<Definition> edited(const Definition& definition, const Command& command) {
  return std::visit([&](const auto& which) { return edited_by(definition, which); }, command);
}

ObstacleDefinition added_obstacle(const AddObstacle& command, const Definition& definition, const Names& names) {
  ObstacleDefinition obstacle = command.obstacle;
  require(
      obstacle.name.empty() || std::ranges::count(definition.obstacles, obstacle.name, &ObstacleDefinition::name) == 0,
      "add_obstacle.name", "is another obstacle's");
  obstacle.id = definition.last_obstacle_id + 1;
  check(obstacle, names, "add_obstacle");
  return obstacle;
}

ObstacleDefinition moved_obstacle(std::size_t index, Vec2 by, const Definition& definition, const Names& names) {
  ObstacleDefinition obstacle = definition.obstacles[index];
  require(obstacle.path.name.empty(), "move_obstacle", "cannot move one that follows a path; move the path");
  if (obstacle.circle) obstacle.circle->center += by;
  shift(obstacle.polygon, by);
  shift(obstacle.wall, by);
  try {
    check(obstacle, names, key_at("obstacles", index));
  } catch (const DefinitionError& error) {
    throw DefinitionError("move_obstacle.by", std::string("takes it too far: ") + error.what());
  }
  return obstacle;
}

std::size_t index_of(const WhichObstacle& which, const Definition& definition, std::string_view command) {
  const int ways = (which.name.empty() ? 0 : 1) + (which.index ? 1 : 0) + (which.id != 0 ? 1 : 0);
  require(ways == 1, std::string(command), "needs exactly one of name, index and id");
  if (which.id != 0) {
    const auto found = std::ranges::find(definition.obstacles, which.id, &ObstacleDefinition::id);
    require(found != definition.obstacles.end(), key_in(command, "id"), "is no obstacle's");
    return static_cast<std::size_t>(found - definition.obstacles.begin());
  }
  return which.index ? checked_index(*which.index, definition.obstacles.size(), command)
                     : index_named(definition.obstacles, which.name, "obstacle", key_in(command, "name"));
}

}  // namespace drover
