// What the viewer must ask the display itself, because SFML aborts or does not say.
#pragma once

#include <array>

namespace drover {

struct DisplayInfo {
  /// The characters of the keys that are W, A, S and D on a QWERTY keyboard. 0 for one that is not ASCII.
  std::array<char, 4> movement_keys{'w', 'a', 's', 'd'};
};

/// Throws std::runtime_error if no window can be opened.
DisplayInfo query_display();

}  // namespace drover
