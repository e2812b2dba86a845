// The agents that the user has placed by hand, which a save can turn into spawns.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "drover/v1/command.pb.h"
#include "drover/v1/reply.pb.h"

namespace drover {

class PlacedAgents {
 public:
  /// Follows a spawn, a despawn or a teleport that the user gave and the server has carried out.
  void on_applied(const v1::Command& command, const v1::Reply& reply);
  /// Call this when a world begins. The agents are no longer in it, but can still be saved.
  void forget_ids();

  [[nodiscard]] std::size_t count() const;
  /// As `[[spawns]]` tables, to follow a scenario's text.
  [[nodiscard]] std::string to_toml() const;

 private:
  /// The agents of one click.
  struct Group {
    std::string kind;
    std::vector<double> place;  ///< A point, or an area.
    std::size_t count = 0;
    std::set<std::uint32_t> ids;
  };

  void add(const google::protobuf::Struct& spawn, std::uint32_t first_id);
  void remove(std::uint32_t id);

  std::vector<Group> groups_;
};

}  // namespace drover
