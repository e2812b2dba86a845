#include "server/sim/state/hash.h"

#include "server/sim/state/definition_hash.h"
#include "server/sim/state/hasher.h"

namespace drover {

std::uint64_t hash_of(const WorldState& state) {
  Caches& caches = state.caches;
  if (!caches.definition_hash) caches.definition_hash = hash_settings(state.tables->definition);
  if (!caches.map_hash) caches.map_hash = hash_map(state.tables->definition);
  Hasher hasher;
  hasher.hashed(caches.definition_hash, caches.map_hash, state.lasting);
  return hasher.value();
}

}  // namespace drover
