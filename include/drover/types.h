// The values that both of Drover's libraries speak in. Units are metres, seconds and radians; y grows downward.
#pragma once

#include <cstdint>
#include <stdexcept>

namespace drover {

struct Point {
  float x = 0;
  float y = 0;
};

/// An NPC or a player at one moment.
struct Agent {
  std::uint32_t id = 0;    ///< Counts from 1, and is never reused.
  std::uint32_t kind = 0;  ///< An index into `kinds()`. Players are 0.
  Point position;
  Point velocity;
  float heading = 0;  ///< 0 points along +x, and it grows toward +y.
};

/// Names the file and line, or the field, that is at fault. The call that threw it has changed nothing.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace drover
