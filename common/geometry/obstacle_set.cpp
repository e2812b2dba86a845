#include "common/geometry/obstacle_set.h"

namespace drover {

ObstacleSet::ObstacleSet(std::vector<Obstacle> obstacles, std::vector<Capsule> border)
    : obstacles_(std::move(obstacles)), border_(std::move(border)) {
  std::vector<ObstacleKey> standing;
  for (ObstacleKey key = 0; key < obstacles_.size(); ++key) {
    keys_.push_back(key);
    entries_.push_back({.position = key});
    (obstacles_[key].moves() ? moving_.keys : standing).push_back(key);
  }
  push_layer(std::move(standing));
  index_moving();
}

ObstacleKey ObstacleSet::add(Obstacle obstacle) {
  if (free_keys_.empty()) {
    free_keys_.push_back(static_cast<ObstacleKey>(entries_.size()));
    entries_.emplace_back();
  }
  const ObstacleKey key = free_keys_.back();
  free_keys_.pop_back();
  entries_[key] = {.position = static_cast<std::uint32_t>(obstacles_.size())};
  keys_.push_back(key);
  const Obstacle& added = obstacles_.emplace_back(std::move(obstacle));
  if (added.moves()) {
    moving_.keys.push_back(key);
    index_moving();
    return key;
  }

  std::vector<ObstacleKey> keys{key};
  std::size_t capsules = added.points.size();
  while (!layers_.empty() && layers_.back().capsules.size() <= 2 * capsules) {
    capsules += layers_.back().capsules.size();
    pop_layer(keys);
  }
  push_layer(std::move(keys));
  return key;
}

void ObstacleSet::remove(ObstacleKey key) {
  const bool moves = (*this)[key].moves();
  const std::uint32_t position = entries_[key].position;
  std::swap(obstacles_[position], obstacles_.back());
  keys_[position] = keys_.back();
  entries_[keys_[position]].position = position;
  obstacles_.pop_back();
  keys_.pop_back();
  entries_[key] = {};
  has_removed_ = true;
  if (!moves) return;
  std::erase(moving_.keys, key);
  free_keys_.push_back(key);
  index_moving();
}

void ObstacleSet::add_outlines(Layer& layer) {
  for (const ObstacleKey key : layer.keys) {
    Entry& entry = entries_[key];
    entry.layer = static_cast<std::uint32_t>(layers_.size());
    entry.first_capsule = static_cast<std::uint32_t>(layer.capsules.size());
    (*this)[key].add_outline(key, layer.capsules);
    entry.capsules = static_cast<std::uint32_t>(layer.capsules.size()) - entry.first_capsule;
    if (entry.capsules > Contour::kMaxUnindexed && !entry.index)
      entry.index = std::make_shared<BoxIndex>(Contour::make_index(std::span(layer.capsules).last(entry.capsules)));
  }
}

void ObstacleSet::push_layer(std::vector<ObstacleKey> keys) {
  Layer layer{.keys = std::move(keys)};
  add_outlines(layer);
  if (layers_.empty()) layer.capsules.insert(layer.capsules.end(), border_.begin(), border_.end());
  layer.capsule_index = Contour::make_index(layer.capsules);
  std::vector<Box> bounds(layer.keys.size());
  std::ranges::transform(layer.keys, bounds.begin(), [this](ObstacleKey key) { return (*this)[key].bounds(); });
  layer.key_index = BoxIndex(bounds);
  layers_.push_back(std::move(layer));
}

void ObstacleSet::pop_layer(std::vector<ObstacleKey>& keys) {
  for (const ObstacleKey key : layers_.back().keys) (is_removed(key) ? free_keys_ : keys).push_back(key);
  layers_.pop_back();
}

void ObstacleSet::index_moving() {
  moving_.capsules.clear();
  add_outlines(moving_);
  fastest_ = 0;
  for (const ObstacleKey key : moving_.keys) fastest_ = std::max(fastest_, std::abs((*this)[key].track.speed));
  set_time(seconds_);
}

void ObstacleSet::set_time(double seconds) {
  seconds_ = seconds;
  for (Capsule& capsule : moving_.capsules) {
    Obstacle& obstacle = obstacles_[entries_[capsule.obstacle].position];
    const Track& track = obstacle.track;
    const Path::Place place = track.path.travel(track.start + track.speed * seconds);
    obstacle.points.front() = capsule.a = capsule.b = place.position;
    capsule.velocity = place.direction * track.speed;
  }
  moving_.capsule_index = Contour::make_index(moving_.capsules);
}

Contour ObstacleSet::contour(ObstacleKey key) const {
  const Entry& entry = entries_[key];
  const Layer& layer = (*this)[key].moves() ? moving_ : layers_[entry.layer];
  return {std::span(layer.capsules).subspan(entry.first_capsule, entry.capsules), entry.index.get()};
}

bool ObstacleSet::covers(ObstacleKey key, Vec2 point) const {
  const Obstacle& obstacle = (*this)[key];
  return obstacle.shape == Obstacle::Shape::kPolygon ? contour(key).encloses(point) : obstacle.covers(point);
}

}  // namespace drover
