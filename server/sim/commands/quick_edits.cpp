#include "server/sim/commands/quick_edits.h"

#include <utility>

#include "server/sim/commands/edits.h"
#include "server/sim/commands/redefine.h"

namespace drover {
namespace {

std::shared_ptr<Tables> edited_tables(const Definition& definition, const Command& command) {
  std::optional<Definition> next = edited(definition, command);
  if (!next) throw std::logic_error("the command does not change the definition");
  return std::make_shared<Tables>(std::move(*next));
}

/// Takes the obstacles out of the world's definition for as long as it lives, so that an edit which cannot affect them
/// neither copies nor checks them.
class ObstaclesSetAside {
 public:
  explicit ObstaclesSetAside(WorldState& state) : state_(state) { exchange(); }
  ObstaclesSetAside(const ObstaclesSetAside&) = delete;
  ObstaclesSetAside& operator=(const ObstaclesSetAside&) = delete;
  ~ObstaclesSetAside() { exchange(); }

 private:
  void exchange() {
    Tables& tables = state_.own_tables();
    tables.definition.obstacles.swap(obstacles_);
    tables.definition.map_shapes.swap(map_shapes_);
    tables.timed_doors.swap(timed_doors_);
  }

  WorldState& state_;
  std::vector<ObstacleDefinition> obstacles_;
  std::vector<Obstacle> map_shapes_;
  std::vector<std::size_t> timed_doors_;
};

bool may_affect_obstacles(const Command& command, const Definition& definition) {
  const bool edits_a_path = std::holds_alternative<DefinePath>(command) || std::holds_alternative<MovePath>(command) ||
                            std::holds_alternative<RemovePath>(command);
  const auto follows_a_path = [](const ObstacleDefinition& obstacle) { return !obstacle.path.name.empty(); };
  return std::holds_alternative<Retune>(command) ||
         (edits_a_path && std::ranges::any_of(definition.obstacles, follows_a_path));
}

}  // namespace

void edit_world(WorldState& state, const Command& command) {
  const Definition& definition = state.tables->definition;
  if (const auto* add = std::get_if<AddObstacle>(&command)) {
    add_obstacle(state, added_obstacle(*add, definition, state.tables->names));
  } else if (const auto* move = std::get_if<MoveObstacle>(&command)) {
    const std::size_t index = index_of(move->which, definition, MoveObstacle::kType);
    replace_obstacle(state, index, moved_obstacle(index, move->by, definition, state.tables->names));
  } else if (const auto* remove = std::get_if<RemoveObstacle>(&command)) {
    remove_obstacle(state, index_of(remove->which, definition, RemoveObstacle::kType));
  } else if (may_affect_obstacles(command, definition)) {
    redefine(state, edited_tables(definition, command));
  } else {
    const ObstaclesSetAside aside(state);
    redefine_all_but_obstacles(state, edited_tables(state.tables->definition, command));
  }
}

}  // namespace drover
