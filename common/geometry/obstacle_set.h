// An arena's obstacles and the indexes over them. Adding or removing one costs about as much as that one obstacle.
//
// The standing obstacles lie in a stack of *layers*, each with an index that never changes. A new obstacle is a new
// layer on top, and the top two layers are merged for as long as they are of like size. So there are few layers, and
// an obstacle is indexed again only when its layer has doubled. A removed obstacle stays in its layer, and is skipped,
// until that layer is merged. The moving circles have one layer, which is indexed again whenever they move.
#pragma once

#include <memory>

#include "common/geometry/contour.h"
#include "common/geometry/obstacle.h"

namespace drover {

/// Names an obstacle for as long as it is in the set. Those that a set is made with are numbered in order from 0.
using ObstacleKey = std::uint32_t;

class ObstacleSet {
 public:
  struct Layer {
    std::vector<Capsule> capsules;  ///< Each obstacle's are together. `Capsule::obstacle` is its key.
    BoxIndex capsule_index;
    std::vector<ObstacleKey> keys;
    BoxIndex key_index;
  };

  ObstacleSet() = default;
  /// `border` are capsules that belong to no obstacle. Their labels must be greater than any key.
  ObstacleSet(std::vector<Obstacle> obstacles, std::vector<Capsule> border);

  ObstacleKey add(Obstacle obstacle);
  /// The last of `all` takes the removed obstacle's place there.
  void remove(ObstacleKey key);
  void set_time(double seconds);

  [[nodiscard]] std::span<const Obstacle> all() const { return obstacles_; }
  [[nodiscard]] const Obstacle& operator[](ObstacleKey key) const { return obstacles_[entries_[key].position]; }
  [[nodiscard]] Contour contour(ObstacleKey key) const;
  [[nodiscard]] bool covers(ObstacleKey key, Vec2 point) const;
  /// The speed of the fastest moving obstacle, in m/s.
  [[nodiscard]] float fastest() const { return fastest_; }

  [[nodiscard]] std::span<const Layer> standing() const { return layers_; }
  [[nodiscard]] const Layer& moving() const { return moving_; }
  /// Whether something that a layer lists is to be skipped.
  [[nodiscard]] bool is_removed(ObstacleKey key) const {
    return has_removed_ && key < entries_.size() && entries_[key].position == kRemoved;
  }

 private:
  static constexpr std::uint32_t kRemoved = ~0U;

  struct Entry {
    std::uint32_t position = kRemoved;  ///< In `obstacles_`.
    std::uint32_t layer = 0;            ///< Means nothing for a moving circle.
    std::uint32_t first_capsule = 0;
    std::uint32_t capsules = 0;
    std::shared_ptr<const BoxIndex> index;  ///< Only for a long outline.
  };

  /// Makes the next layer, from obstacles that are all present.
  void push_layer(std::vector<ObstacleKey> keys);
  /// Takes off the top layer, and adds those of its obstacles that are present to `keys`.
  void pop_layer(std::vector<ObstacleKey>& keys);
  void add_outlines(Layer& layer);
  void index_moving();

  std::vector<Obstacle> obstacles_;
  std::vector<ObstacleKey> keys_;  ///< Beside `obstacles_`.
  std::vector<Entry> entries_;     ///< By key.
  std::vector<ObstacleKey> free_keys_;
  std::vector<Capsule> border_;  ///< Part of the bottom layer.
  std::vector<Layer> layers_;
  Layer moving_;
  double seconds_ = 0;
  float fastest_ = 0;
  bool has_removed_ = false;
};

}  // namespace drover
