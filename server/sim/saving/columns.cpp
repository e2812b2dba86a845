#include "server/sim/saving/columns.h"

#include "server/sim/state/definition_hash.h"
#include "server/sim/state/hasher.h"

namespace drover {

std::uint64_t digest_of(const Path& path) {
  Hasher hasher;
  hasher.hashed(path.points(), path.loops());
  return hasher.value();
}

std::uint64_t digest_of(const ObstacleDefinition& obstacle) {
  if (!obstacle.name.empty()) return 0;
  const CircleDefinition circle = obstacle.circle.value_or(CircleDefinition{});
  Hasher hasher;
  hasher.hashed(circle.center, circle.radius, obstacle.polygon, obstacle.wall);
  return hasher.value();
}

std::uint64_t digest_of(const Definition& definition) { return hash_settings(definition) ^ hash_map(definition); }

}  // namespace drover
